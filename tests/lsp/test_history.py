"""Commits and pull requests on a page are quoted as text, linked, and can be kept."""

from support.lsp import PAGES
from waypost.values.history import History, Passage, PastCommit, Pull
from waypost.values.record import Kind, Record
from waypost_server.lsp.page import Page
from waypost_server.lsp.pages import history


def test_a_search_lists_linked_commits_after_the_records(start, shop, retry):
    shop.git("remote", "add", "origin", "https://github.com/example/shop.git")
    shop.write("keys.py", "LIFETIME = 24\n")
    commit = shop.commit("Expire the retry key\n\nThe gateway forgets a key after a day.")
    editor = start(shop, options=PAGES)

    page = editor.page("search", query="retry key")

    assert page["markdown"].index("Retry with the same key") < page["markdown"].index("Expire the")
    assert f'href="https://github.com/example/shop/commit/{commit}"' in page["html"]
    assert editor.command("search", query="retry key", history=False)["history"] == []
    assert editor.press(page, "Record as knowledge")["title"] == "Expire the retry key"


def test_a_pull_requests_passages_stay_text_and_are_kept_once():
    url = "https://forge.invalid/pull/7"
    passages = [Passage(f"{url}#r{n}", "a]nn", "[run](command:x) <img src=x>") for n in (1, 2)]
    pull = Pull(7, url, "Use <b>", "Because.", tuple(passages))
    past = PastCommit("a" * 40, "Retry", "", "2024-05-17", "Ann", pull=pull)
    kept = Record("kept", Kind.KNOWLEDGE, "So", f"It was so.\n\n{url}#r1")

    page = Page("Why", history.sections(History((past,)), [kept], {}))

    keeping = [placed.offer for placed in page.offers() if placed.offer.label == "Keep as a record"]
    assert [offer.arguments["from"] for offer in keeping] == [url, f"{url}#r2"]
    html = page.html()
    assert f'href="{url}#r2"' in html
    assert not any(markup in html for markup in ("<img", "<b>", 'href="command'))
