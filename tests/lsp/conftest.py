import pytest

from support.lsp import Editor


@pytest.fixture
def start():
    """Starts editors, and quits them at the end."""
    editors = []

    def started(*repos, **options):
        editors.append(Editor(*(repo.root for repo in repos), **options))
        return editors[-1]

    yield started
    for editor in editors:
        if not editor.process.stdin.closed:
            editor.quit()


@pytest.fixture
def retry(shop):
    """The id of a decision about `Gateway.charge`."""
    at = ("--at", "src/pay.py::Gateway.charge")
    id = shop.add("decision", "Retry with the same key", "--body", "A new key charged twice.", *at)
    shop.commit("Decide")
    return id


@pytest.fixture
def editor(start, shop, retry):
    """A plain LSP client with `src/pay.py` open."""
    editor = start(shop)
    editor.open("src/pay.py")
    return editor
