"""The first minute in a repository."""

import pytest

from support.repo import Repo
from waypost.sources.init.answers import read_answers

ADR = "# 1. Use a queue\n\n## Status\n\nAccepted\n\n## Decision\n\nOne queue.\n"
MANIFEST = '[project]\nname = "shop"\ndescription = "Sells tickets. Since 2020."\n'


@pytest.fixture
def newcomer(plain_repo):
    plain_repo.write("pyproject.toml", MANIFEST)
    plain_repo.write("docs/adr/0001-queue.md", ADR)
    for folder in ("src/shop/pay", "src/shop/seats", "src/shop/utils", "tests/unit"):
        for name in "abc":
            plain_repo.write(f"{folder}/{name}.py", "x = 1\n")
    plain_repo.write("src/shop/pay/__init__.py", '"""Charges cards and refunds them."""\n')
    plain_repo.write("src/shop/tiny/a.py", "x = 1\n")
    plain_repo.commit()
    return plain_repo


def test_init_says_what_it_found_and_ends_with_one_next_step(newcomer):
    said = newcomer.run("init").stdout
    assert "`waypost config activity.enabled false`" in said
    assert "1 in docs/adr" in said
    assert "1 module with no description" in said
    assert said.splitlines()[-1] == "Next: `waypost review` goes through the candidates."
    candidates = newcomer.json("list", "--status", "candidate")["records"]
    assert sorted((r["kind"], r["title"], r["scope"]) for r in candidates) == [
        ("module", "src/shop/pay: Charges cards and refunds them", ["src/shop/pay/**"]),
        ("project", "shop: Sells tickets", []),
    ]


def test_a_second_init_changes_nothing(newcomer):
    newcomer.run("init")
    newcomer.commit()
    before = newcomer.run("export").stdout
    again = newcomer.json("init")
    assert (again["created"], again["proposed"], again["adrs"]) == ([], [], 1)
    assert (newcomer.run("export").stdout, newcomer.git("status", "--porcelain")) == (before, "")


def test_a_teammate_is_offered_the_same_candidates_less_the_rejected(newcomer):
    first, *others = [record["id"] for record in newcomer.json("init")["proposed"]]
    newcomer.run("reject", first)
    newcomer.commit()
    assert [r["id"] for r in newcomer.clone("teammate").json("init")["proposed"]] == others


def test_a_monorepo_s_packages_are_its_modules_and_a_broken_manifest_is_passed_over(plain_repo):
    plain_repo.write("pyproject.toml", "[project\n")
    plain_repo.write("package.json", '{"name": "mono"}')
    plain_repo.write(
        "README.md",
        "# Mono\n\n![badge](x.svg)\n\nNote: needs Node.\n\nA kit for selling **tickets**.\n",
    )
    plain_repo.write("packages/web/package.json", '{"name": "web", "description": "The site"}')
    plain_repo.write("packages/web/index.ts", "export {}\n")
    plain_repo.write("core/Cargo.toml", '[package]\nname = "core"\ndescription.workspace = true\n')
    plain_repo.write("core/src/lib.rs", "fn a() {}\n")
    assert sorted(record["title"] for record in plain_repo.json("init")["proposed"]) == [
        *("mono: A kit for selling tickets", "web: The site")
    ]


def test_the_team_s_choice_of_folders_stands_until_adr_adds_to_it(newcomer):
    newcomer.write("notes/queue.md", "# Use a queue\n\nBursts are common.\n")
    assert newcomer.json("init", "--adr", "notes")["adrs"] == 1
    assert "`waypost init --adr docs/adr` adds it" in newcomer.run("init").stdout
    assert newcomer.json("init", "--adr", "adr", cwd="docs")["adr_folders"] == ["notes", "docs/adr"]


def test_guided_answers_become_the_project_record_and_later_ones_supersede_it(newcomer):
    newcomer.run("init", "--guided", stdin="A ticket shop\nBeta\nRefunds\n")
    [project] = newcomer.json("list", "--kind", "project")["records"]
    assert (project["title"], project["status"]) == ("A ticket shop", "verified")
    assert project["body"] == "## Stage\n\nBeta\n\n## Next\n\nRefunds"
    assert "incomplete" not in newcomer.run("status").stdout

    newcomer.write("answers", "what: A ticket shop\nstage: Live\n")
    later = newcomer.json("init", "--answers", "answers")["project"]
    assert newcomer.json("show", later)["links"] == [
        {"relation": "supersedes", "target": project["id"]}
    ]
    assert newcomer.json("init", "--answers", "answers")["project"] == later


@pytest.mark.parametrize(
    "data",
    [
        b'{"What": "Caf\\u00e9: a shop", "stage": 2, "next": null,}',
        "what: Café: a shop\r\nSTAGE: 2\r\n".encode("utf-16"),
        'description = "Café: a shop"\nstage = 2\n'.encode("utf-8-sig"),
    ],
)
def test_answers_may_be_json_yaml_or_toml(tmp_path, data):
    (tmp_path / "answers").write_bytes(data)
    assert read_answers(tmp_path / "answers") == ("Café: a shop", "2", "")


@pytest.mark.parametrize(
    ("args", "said"),
    [
        (["--adr", "docs/adrs"], 'Did you mean "docs/adr"?'),
        (["--adr", ".."], "outside the project"),
        (["--answers", "missing.json"], "No such file"),
        (["--answers", "typo.json"], 'Did you mean "stage"?'),
        (["--guided"], "--answers FILE"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(newcomer, args, said):
    newcomer.write("typo.json", '{"what": "A shop", "stag": "Beta"}')
    assert said in newcomer.error("init", *args)["message"]
    assert not (newcomer.root / ".waypost").exists()


def test_another_tool_s_store_is_the_next_step_until_it_is_imported(plain_repo):
    plain_repo.write(".tours/a.tour", '{"title": "A", "steps": []}')
    assert plain_repo.json("init")["next"] == "waypost import .tours"
    plain_repo.run("import", ".tours")
    assert plain_repo.json("init")["next"] == "waypost review"


def test_a_folder_without_git_can_be_set_up(tmp_path):
    folder = Repo(tmp_path / "folder")
    folder.write("docs/adr/0001-queue.md", ADR)
    assert folder.json("init")["adrs"] == 1
