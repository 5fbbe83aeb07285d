import pytest

from support.attempts import CACHED, PLAIN, REASON, TITLE


@pytest.fixture
def auth(repo):
    repo.write("src/auth.py", PLAIN)
    repo.commit("Issue tokens")
    return repo


@pytest.fixture
def warned(auth):
    """Caching tokens was tried, abandoned and undone. `warned.id` is the dead end."""
    auth.write("src/auth.py", CACHED)
    auth.id = auth.open().abandoner.abandon(TITLE, REASON, verified=True).added.entry.record.id
    auth.write("src/auth.py", PLAIN)
    auth.commit("Record a dead end")
    return auth
