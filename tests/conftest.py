import os
import sys

import pytest

from support.repo import Repo
from waypost.layout import find_layout
from waypost.sources.init.first_run import set_up

PAY = """
    class Gateway:
        def charge(self, card, amount):
            key = card.idempotency_key
            for attempt in range(3):
                reply = self.post("/charges", card=card, amount=amount, key=key)
                if reply.ok:
                    return reply
            raise TimeoutError("the gateway did not answer")

        def refund(self, charge_id):
            return self.post("/refunds", charge=charge_id)
"""


@pytest.fixture(autouse=True)
def own_environment(monkeypatch, tmp_path_factory):
    """Tests see nobody's git settings, stores or editor."""
    for name in ("WAYPOST_HOME", "GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "VISUAL", "EDITOR"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("HOME", str(tmp_path_factory.mktemp("home")))
    monkeypatch.setenv("PATH", f"{os.path.dirname(sys.executable)}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("WAYPOST_DEBUG", "1")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    for role in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{role}_NAME", "Tester")
        monkeypatch.setenv(f"GIT_{role}_EMAIL", "tester@example.com")


@pytest.fixture
def plain_repo(tmp_path):
    """An empty git repository that Waypost has never seen."""
    repo = Repo(tmp_path / "repo")
    repo.git("init", "--quiet", "--initial-branch=main")
    return repo


@pytest.fixture
def repo(plain_repo):
    """A Waypost project with one commit and no code."""
    set_up(find_layout(plain_repo.root))
    plain_repo.commit("Set up Waypost")
    return plain_repo


@pytest.fixture
def shop(repo):
    """A project with `src/pay.py`: `Gateway.charge` is lines 2-8, and `refund` 10-11."""
    repo.write("src/pay.py", PAY)
    repo.commit("Add payments")
    return repo


@pytest.fixture
def rounds():
    """Scales a seeded property test. `WAYPOST_FUZZ=100 pytest` runs them all at length."""
    return lambda usual: usual * int(os.environ.get("WAYPOST_FUZZ", "1"))
