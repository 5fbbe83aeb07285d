import re

import pytest

from support.attempts import CACHED, PLAIN, REASON, TITLE
from support.lsp import LENSES, PAGES, at, becomes, span

PAY = "src/pay.py"
RETRY = "Retry with the same key"


@pytest.fixture
def rich(start, shop, retry):
    editor = start(shop, options=PAGES)
    editor.open(PAY)
    return editor


@pytest.fixture
def adrs(shop):
    for number, title in ((7, "Use Postgres"), (38, "Bill monthly"), (138, "Queue refunds")):
        text = (
            f"# {number}. {title}\n\n## Status\n\nAccepted\n\n## Decision\n\nWe will, in `{PAY}`.\n"
        )
        shop.write(f"docs/adr/{number:04}-{title.lower().replace(' ', '-')}.md", text)
    shop.commit("Decide more")
    shop.run("init", "--no-mine")


def labels(page):
    return [offer["label"] for offer in page["offers"] if not offer["isLink"]]


def test_a_lens_opens_its_record_with_its_links_and_history_and_no_hashes(rich, shop, retry):
    other = shop.add("knowledge", "Keys last a <day>")
    shop.run("link", other, "depends-on", retry)

    rich.click(PAY, 2)

    [page] = rich.all("waypost/page")
    assert page == rich.command("internal.page", **page["address"])
    assert labels(page) == ["Edit", "Graph", "Retire"]
    for part in (
        "<p>A new key charged twice.</p>",
        "Needed by",
        "&lt;day&gt;",
        "committed: Decide",
    ):
        assert part in page["html"]
    assert not re.search(r"anchors|x[0-9a-f]{8}", page["markdown"])
    numbered = re.findall(r'data-offer="(\d+)"', page["html"])
    assert numbered == [str(number) for number in range(len(page["offers"]))]
    rich.press(page, "Go to")
    assert rich.all("window/showDocument")[-1]["selection"]["start"] == at(2)


def test_a_plain_editors_page_stays_current_and_has_its_actions_as_lenses(editor, shop, retry):
    editor.click(PAY, 2)
    page = editor.shown()
    editor.open(page)
    assert editor.lenses(page) == ["1 Edit", "1 Retire"]

    shop.run("edit", retry, "--body", "It charged thrice.")

    becomes(lambda: "It charged thrice." in page.read_text(), True)


def test_why_shows_a_warning_dead_end_then_records_then_history(rich, shop):
    shop.write("auth.py", PLAIN)
    shop.commit("Issue a token for each call\n\nTenants share threads, so nothing may be kept.")
    shop.write("auth.py", CACHED)
    shop.run("abandon", TITLE, "--reason", REASON, "--verified")
    shop.git("checkout", "auth.py")
    rich.open("other.py", CACHED)

    assert "brings a dead end back" in rich.page("why", "other.py")["markdown"]
    page = rich.page("why", "auth.py", range=span(1, PLAIN.count("\n")))
    assert page["markdown"].index(TITLE) < page["markdown"].index("Tenants share threads")


def test_compiled_context_is_rendered_and_never_left_stale(rich):
    page = rich.page("context", PAY, query="retry")
    assert page["copy"] == rich.command("compileContext", PAY, query="retry")["text"]
    assert "<p>A new key charged twice.</p>" in page["html"]
    assert "waypost-context" not in page["html"]

    assert rich.page("context", query="zebra")["copy"] == ""
    refused = rich.page("context", query="retry", at="../elsewhere")
    assert (refused["copy"], "outside the project" in refused["markdown"]) == ("", True)


def test_records_are_grouped_and_filtered(rich, shop, adrs):
    shop.json("add", "risk", "Keys may collide", "--tag", "Billing")

    def groups(by, **only):
        found = rich.command("internal.groups", groupBy=by, **only)
        return [(group["label"], group["count"]) for group in found]

    assert groups("kind") == [("Decision", 4), ("Risk", 1)]
    assert groups("status") == [("Verified", 4), ("Candidate", 1)]
    assert groups("tag") == [("billing", 1), ("(none)", 4)]
    assert groups("folder", kind="decision") == [("src", 4)]
    text = rich.page("browse", groupBy="status", kind="risk")["markdown"]
    assert "## Candidate (1)\n\n- Keys may collide (risk · candidate)" in text


def test_search_starts_with_everything_and_takes_parts_and_numbers(rich, adrs):
    def found(query, **more):
        return [
            row["title"] for row in rich.command("internal.browse", query=query, **more)["rows"]
        ]

    assert found("") == ["Use Postgres", "Bill monthly", "Queue refunds", RETRY]
    assert found("postg") == found("gres") == found("7")[:1] == ["Use Postgres"]
    assert found("38")[0] == found("ADR-0038")[0] == found("adr 38")[0] == "Bill monthly"
    assert found("retries") == found("charg twi") == [RETRY]
    assert rich.command("internal.browse", limit=2)["total"] == 4
    assert rich.request("workspace/symbol", query="38")[0]["name"] == "Decision: Bill monthly"


def test_an_open_card_or_adr_offers_only_what_would_work_on_it(rich, shop, retry, adrs):
    adr, card = "docs/adr/0007-use-postgres.md", f".waypost/cards/{retry}.md"
    shop.run("link", retry, "depends-on", shop.json("show", "Use Postgres")["id"])
    rich.open(adr)
    rich.open(card)

    becomes(lambda: rich.lenses(adr), ["1 Waypost: Decision", "1 Graph"])
    assert rich.lenses(card) == ["1 Waypost: Decision", "1 Graph", "1 Retire"]
    rich.act(adr, span(3), "Show the links")
    assert "- Depends on: Use Postgres" in rich.all("waypost/page")[-1]["markdown"]


def test_with_several_folders_pages_and_questions_name_their_project(start, shop, retry):
    other = shop.clone("other")
    editor = start(shop, other, capabilities=LENSES, options=PAGES)

    page = editor.page("record", id=retry, root=str(other.root))
    editor.press(page, "Retire")

    assert page["title"] == f"other: {RETRY}"
    assert editor.asked == [[f'other: Why does "{RETRY}" no longer apply?']]


def test_a_mined_candidate_shows_what_was_tried_and_when_it_was_reverted(rich, shop):
    shop.write("src/auth.py", PLAIN)
    shop.commit()
    shop.write("src/auth.py", CACHED)
    shop.commit(TITLE)
    shop.git("revert", "--no-edit", "HEAD")
    [mined] = shop.json("mine")["records"]

    rich.command("show", id=mined["id"], show=True)
    rich.command("review", show=True)

    own, inbox = (page["html"] for page in rich.all("waypost/page"))
    assert "+++ b/src/auth.py" in own
    assert "+++ b/src/auth.py" in inbox
    assert f"reverted on {mined['created']}" in inbox
