"""Only what git tracks or would take reaches other people."""

import random
from contextlib import redirect_stderr, redirect_stdout
from io import BytesIO, TextIOWrapper

import pytest

from waypost.values.record import RELATIONS
from waypost_server.cli import app

CHARGE = "src/pay.py::Gateway.charge"
ADR = "# {}\n\n## Status\n\n{}\n\n## Decision\n\nWe do it.\n"


def run_here(repo, *words):
    """In this process, which makes a long series of commands quick. Refusals are fine."""
    output = TextIOWrapper(BytesIO(), encoding="utf-8")
    with redirect_stdout(output), redirect_stderr(TextIOWrapper(BytesIO())):
        assert app.run([str(word) for word in words], str(repo.root)) in (0, 1, 2)
    output.flush()
    return output.buffer.getvalue().decode()


def all_that_leaves(repo):
    site = repo.root.parent / "site"
    run_here(repo, "site", site)
    taken = repo.git("ls-files", "--cached", "--others", "--exclude-standard").split("\n")
    files = [*(repo.root / path for path in taken), *site.rglob("*")]
    texts = [f"{file.name} {file.read_text(encoding='utf-8')}" for file in files if file.is_file()]
    for format in ("sarif", "github"):
        texts += [run_here(repo, "check", *what, "--format", format) for what in ([], ["--all"])]
    texts += [run_here(repo, "impact", "--format", "markdown"), run_here(repo, "export")]
    return "\n".join(texts).lower()


@pytest.mark.parametrize("seed", range(4))
def test_no_marked_word_leaves_whatever_is_done(shop, seed, rounds):
    chance = random.Random(seed)
    shop.write(".gitignore", "*.local.*\nlocal.*\n")
    shop.write("docs/adr/0001-ours.md", ADR.format("1. Ours", "Accepted"))
    shop.write("docs/adr/0002-marked.local.md", ADR.format("2. Marked", "Supersedes ADR-1"))
    shop.card("local.marked-k3f9x2", "kind: risk\ntitle: Marked by hand")
    shop.write("db.local.py", 'def connect():\n    return dial("marked0")\n')
    shop.run("config", "adr.folders", "docs/adr")
    shop.add("decision", "Ours from the start", "--at", CHARGE)
    shop.commit()
    for step in range(rounds(45)):
        ids = shop.open().catalog.ids()
        one, other = chance.choice(ids), chance.choice(ids)
        place = chance.choice([CHARGE, "db.local.py::connect"])
        ours = [id for id in ids if "marked" not in id]
        kind, pattern = chance.choice([("risk", []), ("deadend", ["--pattern", "range($N)"])])
        hidden = ["add", kind, f"Marked {step}", "--body", "Marked", "--at", place, *pattern]
        words = chance.choice(
            [
                ["add", kind, f"Ours {step}", "--at", place, *pattern, "--verified"],
                ["add", "risk", f"Ours {step}", "--body", f"See {one}."],
                [*hidden, "--private", "--verified"],
                [*hidden, "--private"],
                *[["link", one, chance.choice(RELATIONS), other]] * 3,
                ["supersede", one, "--by", other],
                ["verify", chance.choice(ours)],
                ["verify", "--low"],
                ["retire", one, "--reason", f"See {other}"],
                ["revive", chance.choice(ours)],
                ["pin", one, place],
                ["edit", one, "--body", f"As in {other}"],
                ["forget", chance.choice([id for id in ids if id != ours[0]])],
            ]
        )
        # Once forgotten, an id is only text that a person typed.
        if words[0] != "forget" or "marked" not in words[1]:
            run_here(shop, *words)
        shop.replace("db.local.py", f"marked{step}", f"marked{step + 1}")
        shop.replace("src/pay.py", f"range({step + 3})", f"range({step + 4})")
        if step % 15 == 14:
            left = all_that_leaves(shop)
            assert "ours" in left
            assert "marked" not in left
            shop.commit()


def test_a_shared_record_does_not_give_way_to_one_that_the_team_lacks(repo):
    ours, mine = repo.add("risk", "Ours"), repo.add("risk", "Mine", "--private")
    for command in (["supersede", ours, "--by", mine], ["link", ours, "depends-on", mine]):
        assert f"waypost share {mine}" in repo.error(*command)["message"]
    other = repo.add("risk", "Rests on mine", "--private")
    repo.run("link", other, "depends-on", mine)
    assert f"waypost share {mine}" in repo.error("share", other)["message"]


def test_a_tie_to_a_private_record_works_here_and_joins_the_card_when_it_is_shared(repo):
    mine, ours = repo.add("risk", "Mine", "--private"), repo.json("add", "risk", "Ours")["id"]
    repo.run("link", ours, "contradicts", mine)
    assert "not on the card" in repo.run("verify", ours).stderr
    shown = repo.json("show", ours)
    assert (shown["links"][0]["target"], shown["needs_review"]) == (mine, [])
    assert "mine" not in repo.read(shown["file"])
    assert repo.json("doctor")["healthy"]
    repo.run("share", mine)
    assert f"contradicts: [{mine}]" in repo.read(shown["file"])


def test_a_private_record_can_give_way_to_a_shared_one_without_a_trace(repo):
    ours, mine = repo.add("risk", "Ours"), repo.add("risk", "Mine", "--private")
    repo.commit()
    repo.run("supersede", mine, "--by", ours)
    assert repo.json("show", ours)["links"] == [{"relation": "supersedes", "target": mine}]
    assert repo.git("status", "--porcelain") == ""


def test_an_export_holds_the_teams_records_unless_asked_for_more(repo):
    repo.add("risk", "Ours")
    repo.add("risk", "Mine", "--private")
    repo.run("add", "risk", "Waiting")
    assert [len(repo.run("export", *more).stdout.splitlines()) for more in ([], ["--private"])] == [
        1,
        3,
    ]


def test_a_file_that_git_comes_to_ignore_is_quoted_nowhere(shop):
    shop.write("local.py", 'def db():\n    return connect("old-host")\n')
    id = shop.add("decision", "Connect to the host", "--at", "local.py::db")
    shop.write(".gitignore", "local.py\n")
    shop.commit()
    shop.replace("local.py", "old-host", "new-host")
    assert "Git ignores local.py" in shop.run("verify", id).stderr
    assert "-host" not in all_that_leaves(shop).replace("to-host", "")
    [pin] = shop.clone("mate").json("show", id)["pins"]
    assert (pin["state"], pin["cause"]) == (
        "unavailable",
        "ignored by git, and not in this checkout",
    )


def test_a_secret_is_known_by_the_lines_above_a_pin(repo):
    key = "-----BEGIN RSA PRIVATE KEY-----\nMIIEowIBAAKCAQEAfake\n-----END RSA PRIVATE KEY-----"
    repo.write(
        "deploy.yml", f'# a\n{key}\nenv:\n- name: DB_PASSWORD\n  value: "Plum4821"\nsize: 12\n'
    )
    repo.add("decision", "The key", "--at", "deploy.yml:3-5")
    id = repo.add("decision", "The value and size", "--at", "deploy.yml:7-8")
    repo.write(".gitignore", "")
    repo.commit()
    repo.replace("deploy.yml", "Plum4821", "Pear4821")
    shown = repo.run("review").stdout + repo.run("verify", id).stdout
    repo.run("site", "../site")
    pages = "".join(page.read_text() for page in (repo.root.parent / "site").rglob("*.html"))
    everything = shown + pages + repo.read(f".waypost/cards/{id}.md")
    assert ("4821" in everything, "MIIEow" in everything, "size" in pages) == (False, False, True)
