"""`site`: what it publishes, what it never does, and which folders it writes to."""

import itertools
import random
import re
from html.parser import HTMLParser

import pytest

from waypost.values.graph import Edge
from waypost.values.record import RELATIONS
from waypost_server.site.picture import BOX_HEIGHT, BOX_WIDTH, lay_out, stack

PAY = "src/pay.py"


def built(repo, name="../site"):
    repo.run("site", name)
    folder = repo.root / name
    files = (file for file in folder.rglob("*") if file.is_file())
    return {f.relative_to(folder).as_posix(): f.read_text("utf-8", "replace") for f in files}


def elements(html):
    found = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.append((tag, dict(attributes)))
    parser.feed(html)
    return found


def text_of(html):
    found = []
    parser = HTMLParser()
    parser.handle_data = found.append
    parser.feed(html)
    return " ".join("".join(found).split())


def test_a_records_page_has_its_text_code_flag_links_and_history(shop):
    shop.card("old", "kind: decision\ntitle: Never retry")
    shop.card(
        "retry", f"kind: decision\ntitle: Retry\nat: [{PAY}::Gateway.charge]", "Use **one** key."
    )
    shop.run("verify", "retry")
    shop.run("supersede", "old", "--by", "retry")
    shop.commit("Decide on retries")
    shop.replace(PAY, "range(3)", "range(9)")

    site = built(shop)
    page = site["records/retry.html"]
    assert "<strong>one</strong>" in page and "<foreignObject" in page
    for said in ("range(9)", "src/pay.py:2-8", "Supersedes Never retry", "Decide on retries"):
        assert said in text_of(page)
    [flag] = shop.json("show", "retry")["needs_review"]
    assert flag["message"] in text_of(page)
    assert "It was replaced by Retry." in text_of(site["records/old.html"])
    assert "src/" in text_of(site["index.html"]) and "Never retry" not in site["index.html"]


def test_nothing_personal_is_published(shop):
    shared = shop.add("decision", "Retry with one key", "--at", PAY)
    private = shop.add("risk", "Zanzibar merger", "--private", "--at", PAY)
    shop.card("old", f"kind: risk\ntitle: Linked by hand\nrelated: [{private}]", f"See {private}")
    shop.run("link", private, "contradicts", shared)
    shop.run("add", "risk", "Zanzibar candidate")
    shop.card("waiting", "kind: risk\ntitle: Zanzibar in a card\nstatus: candidate")
    shop.run("checkpoint", "Zanzibar task")
    shop.run("note", "Zanzibar note")
    shop.write(".gitignore", "mine.py\n")
    shop.write("mine.py", "zanzibar = 1\n")
    shop.card("local", "kind: risk\ntitle: Pinned to an ignored file\nat: [mine.py:1]")
    shop.write("keys.py", f"KEY = 'ghp_{'Zanzibar9x' * 3}aB3dE6'\n")
    shop.card("keys", "kind: risk\ntitle: Pinned to a secret\nat: [keys.py:1]")

    site = built(shop)
    assert [name for name, text in site.items() if "zanzibar" in (name + text).lower()] == []
    assert sorted(name for name in site if name.startswith("records/")) == sorted(
        f"records/{id}.html" for id in (shared, "local", "keys", "old")
    )


def test_users_text_stays_text_and_nothing_is_loaded(shop):
    title = '<script>alert(1)</script> & "x"'
    body = (
        "<img src=x onerror=alert(1)> handlers[kind](session)\n\n"
        "![plot](https://example.com/a.png) [run](javascript:alert(1)) [web](https://example.com)"
    )
    shop.write("a.py", "x = '</pre><iframe>'\n")
    shop.add("risk", title, "--body", body, "--tag", '"><b>', "--scope", "*.py", "--at", "a.py:1")

    for name, html in built(shop).items():
        if name.endswith(".html"):
            assert title in text_of(html)
            for tag, attributes in elements(html):
                assert tag not in ("iframe", "b") or name == "index.html"
                assert not any(key.startswith("on") for key in attributes)
                assert re.match(r"(\.\./)?assets/", attributes.get("src", "assets/"))
                assert not re.match(r"(?!https://example.com$)(\w+:|/)", attributes.get("href", ""))
        if name.startswith("records/"):
            assert "<img src=x onerror=alert(1)> handlers[kind](session)" in text_of(html)


def test_adrs_are_included_and_link_to_each_other(shop):
    adr = "# {}\n\n## Status\n\n{}\n\n## Decision\n\n{}\n"
    shop.write(
        "docs/adr/0001-queue.md",
        adr.format("1. Use a queue", "Accepted", "So.\n\n" * 4000 + "End."),
    )
    shop.write("docs/adr/0002-ack.md", adr.format("2. Ack", "Accepted", "See [it](0001-queue.md)."))
    shop.write("docs/adr/0003-idea.md", adr.format("3. An idea", "Proposed", "Perhaps."))
    shop.run("init", "--adr", "docs/adr")

    pages = {name: html for name, html in built(shop).items() if name.startswith("records/")}
    [queue, ack] = sorted(pages)
    assert f'href="{queue.removeprefix("records/")}"' in pages[ack]
    assert "<p>End.</p>" in pages[queue]


def test_building_again_removes_only_its_own_stale_pages(shop):
    shop.card("gone", "kind: risk\ntitle: Soon gone")
    first = built(shop)
    assert built(shop) == first
    shop.write("../site/CNAME", "memory.example.com")
    (shop.root / ".waypost/cards/gone.md").unlink()
    assert first.keys() ^ built(shop).keys() == {"records/gone.html", "CNAME"}

    shop.write("../site/records/new.html", "Someone's own")
    shop.card("new", "kind: risk\ntitle: New")
    assert shop.error("site", "../site")["code"] == "file-exists"
    assert shop.read("../site/records/new.html") == "Someone's own"


@pytest.mark.parametrize("target", [".", "src", PAY])
def test_a_folder_that_it_did_not_make_is_refused(shop, target):
    assert shop.error("site", target)["code"] == "not-empty"
    assert shop.git("status", "--porcelain") == ""


def test_a_cloned_listing_cannot_name_other_files(shop):
    shop.write("site/.waypost-site", f"../{PAY}\nrecords/../../{PAY}\nnotes.txt\n")
    shop.write("site/notes.txt", "Kept")
    shop.run("site", "site")
    assert shop.read("site/notes.txt") == "Kept" and "Gateway" in shop.read(PAY)


def test_history_follows_a_folder_that_moved(shop):
    for name in ("queue", "ack", "log"):
        shop.write(f"old/{name}.md", f"---\nkind: risk\ntitle: About the {name}\n---\n")
    shop.commit("Write them down")
    for name in ("queue", "ack", "log"):
        shop.git("mv", f"old/{name}.md", ".waypost/cards")
    shop.commit("Move them")
    page = text_of(built(shop)["records/ack.html"])
    assert re.search(r"Move them \w+Changed by Tester.* Write them down \w+Added by Tester", page)


def test_only_what_the_team_may_see_of_a_document_is_published(shop):
    private = shop.add("risk", "Zanzibar merger", "--private")
    png = b"\x89PNG\r\n\x1a\n"
    for name, data in {"a b": b"shown", "mine": b"Zanzibar", "unused": b"Zanzibar"}.items():
        shop.write(f"docs/adr/{name}.png", png + data)
    shop.write("../outside.png", png + b"Zanzibar")
    shop.write("notes.txt", "Zanzibar")
    (shop.root / "docs/adr/link.png").symlink_to("../../notes.txt")
    shop.write(".gitignore", "mine.png\n")
    images = " ".join(f"![](<{n}.png>)" for n in ("a b", "mine", "link", "../../../outside"))
    text = f"See [the plan](0002-zanzibar.md), {private} and `unused.png`.\n\n{images}"
    shop.write(
        "docs/adr/0001-queue.md",
        f"# 1. Queue\n\n<!-- Zanzibar -->\n\n## Status\n\nAccepted\n\n{text}",
    )
    shop.write("docs/adr/0002-zanzibar.md", "# 2. Zanzibar\n\nStatus: proposed\n")
    log = "## D-1: Ack late\n\nAs [agreed].\n\n## D-2: Zanzibar\n\nStatus: draft\n\n"
    shop.write(
        "DECISIONS.md", f"{log}[agreed]: https://example.com/a\n[z]: https://zanzibar.example"
    )
    shop.card("no", "kind: risk\ntitle: Zanzibar was turned down\nstatus: rejected")
    shop.run("init", "--no-mine")

    site = built(shop)

    assert [name for name, text in site.items() if "zanzibar" in (name + text).lower()] == []
    [image] = (name for name in site if name.endswith(".png"))
    pages = "".join(text for name, text in site.items() if name.startswith("records/"))
    assert site[image].endswith("shown") and f'src="../{image}"' in pages
    assert 'href="https://example.com/a"' in pages


def test_a_page_has_its_phrases_its_proposal_true_line_numbers_and_links_to_the_forge(shop):
    key = "-----BEGIN RSA PRIVATE KEY-----\n" + "MIIEowIBAAKCAQEA7bq9\n" * 3
    shop.write(
        "keys.py", f"KEY = '''\n{key}-----END RSA PRIVATE KEY-----\n'''\nlast = 1\n".encode()
    )
    card = "kind: risk\ntitle: Keys\nat: [keys.py:1-8]\nwhen: [a key is rotated]"
    shop.card("keys", card)
    shop.commit("Keep <keys>, for #3 (#12)")
    shop.git("remote", "add", "origin", "https://kim:secret@github.com/acme/shop.git")
    shop.git("update-ref", "refs/remotes/origin/main", "HEAD")
    shop.card("keys", f"{card}\non-merge: retired")
    shop.write(".mailmap", f"Present Name <{shop.git('log', '-1', '--format=%ae')}>")

    page = built(shop)["records/keys.html"]

    for said in ("a key is rotated", "Merging retires it.", "by Present Name", "Keep <keys>"):
        assert said in text_of(page)
    assert re.search(r'data-line="8"></span><span class="n">last<', page)
    links = [given["href"] for _, given in elements(page) if "github" in given.get("href", "")]
    ends = ("issues/3", "pull/12", f"commit/{shop.git('rev-parse', 'HEAD')}")
    assert links == [f"https://github.com/acme/shop/{end}" for end in ends]


def test_the_columns_of_a_picture_have_no_needless_crossing():
    picture = lay_out(
        [Edge("a", "related", "x"), Edge("b", "related", "x"), Edge("a", "related", "y")]
    )
    to_x, _, to_y = (arrow.label_at[1] for arrow in picture.arrows)
    a, b, x, y = (picture.boxes[id][1] for id in "abxy")
    assert (to_x < to_y) == (x < y) == (b < a)


@pytest.mark.parametrize("seed", range(40))
@pytest.mark.parametrize("arranged", [lay_out, stack])
def test_no_box_or_label_of_a_picture_covers_another(arranged, seed):
    chance = random.Random(seed)
    pairs = (chance.sample("abcdefg", 2) for _ in range(chance.randint(1, 12)))
    edges = [Edge(source, chance.choice(RELATIONS), target) for source, target in pairs]
    picture = arranged(edges)
    assert len(picture.boxes) == len({id for edge in edges for id in (edge.source, edge.target)})
    assert arranged is lay_out or picture.width <= 300
    areas = [(x, y, x + BOX_WIDTH, y + BOX_HEIGHT) for x, y in picture.boxes.values()]
    areas += [(x - 25, y - 8, x + 25, y + 8) for x, y in (a.label_at for a in picture.arrows)]
    for one, other in itertools.combinations(areas, 2):
        assert one[2] < other[0] or other[2] < one[0] or one[3] < other[1] or other[3] < one[1]
    assert all(min(a) >= 0 and a[2] <= picture.width and a[3] <= picture.height for a in areas)
