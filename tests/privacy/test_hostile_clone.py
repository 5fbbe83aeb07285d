"""A repository is data. Nothing in it runs a program, or reads or writes outside the root."""

import sys

import pytest

needs_posix = pytest.mark.skipif(sys.platform == "win32", reason="needs symlinks and sh")


@pytest.mark.parametrize(
    "path",
    [".env", "conf/.env.prod", "tls/site.PEM", "node_modules/a/b.js", "build/a.c", "hr/a.txt"],
)
def test_an_ignored_path_takes_no_pin_and_matches_nothing(repo, path):
    repo.write(".waypostignore", b"\xef\xbb\xbfhr/\r\n!.env\r\n")
    repo.write(path, "x = 1\n")
    assert repo.error("add", "risk", "T", "--at", path)["code"] == "ignored-path"
    repo.card("sly", f"kind: risk\ntitle: Sly\nat: ['{path}:1']")
    assert repo.titles("why", path) == []
    assert path not in repo.run("compile", "--json", "sly", "--at", path).stdout
    assert repo.json("show", "sly")["pins"] == []


def test_a_team_can_bring_back_a_folder_that_only_looks_generated(repo):
    repo.write(".waypostignore", "!build/\n")
    repo.write("build/rules.py", "x = 1\n")
    repo.add("risk", "Source", "--at", "build/rules.py")
    assert repo.titles("why", "build/rules.py") == ["Source"]


def test_a_team_cannot_loosen_a_persons_privacy(repo):
    repo.run("config", "activity.enabled", "false")
    repo.write(".waypost/config.toml", "[activity]\nenabled = true\ndays = 9999\n")
    settings = repo.json("config")["settings"]
    assert (settings["activity.enabled"], settings["activity.days"]) == (False, 30)


@needs_posix
def test_links_lead_nowhere(repo, tmp_path):
    outside = tmp_path / "outside"
    outside.mkdir()
    (outside / "theirs.md").write_text("---\nkind: risk\ntitle: Outside\n---\n")
    (repo.root / "door").symlink_to(outside)
    (repo.root / ".waypost/cards/linked.md").symlink_to(outside / "theirs.md")
    repo.card("through", "kind: risk\ntitle: Through\nat: ['door/theirs.md:1']")
    [record] = repo.json("list")["records"]
    assert (record["id"], record["pins"][0]["state"]) == ("through", "lost")
    assert repo.error("add", "risk", "T", "--at", "door/theirs.md")["code"] == "outside-root"

    (repo.root / ".waypost/cards").rename(tmp_path / "cards")
    (repo.root / ".waypost/cards").symlink_to(outside)
    assert repo.titles("list") == []
    assert repo.error("add", "risk", "T", "--verified")["code"] == "symlink"
    assert [file.name for file in outside.iterdir()] == ["theirs.md"]


@needs_posix
def test_git_config_runs_no_program(shop, tmp_path):
    id = shop.add("decision", "Three tries", "--at", "src/pay.py::Gateway.charge")
    shop.write(".gitattributes", "* filter=trap diff=trap\n")
    shop.commit()
    shop.replace("src/pay.py", "range(3)", "range(4)")
    shop.commit()
    shop.git("revert", "--no-edit", "HEAD")
    shop.git("mv", "src/pay.py", "src/moved.py")
    shop.replace("src/moved.py", "range(3)", "range(5)")
    sprung, trap = tmp_path / "sprung", shop.write(".git/hooks/post-index-change", "")
    trap.write_text(f"#!/bin/sh\ntouch {sprung}\nexit 1\n")
    trap.chmod(0o755)
    programs = "core.fsmonitor core.pager diff.external diff.trap.textconv filter.trap.clean"
    for key in (*programs.split(), "filter.trap.smudge", "gpg.program"):
        shop.git("config", key, str(trap))

    commands = f"init|status|review|check|check --staged|mine|compile|show {id} --history"
    for command in (
        *commands.split("|"),
        "checkpoint T",
        "resume",
        "abandon T --reason R",
        "doctor",
    ):
        shop.run(*command.split())
    assert not sprung.exists()
    shop.git("status")
    assert sprung.exists()


def test_a_python_module_in_the_clone_is_never_imported_by_a_child(repo):
    repo.add("risk", "T")
    repo.write("lmdb.py", "open('sprung', 'w').close()\n")
    repo.run("doctor")
    assert not (repo.root / "sprung").exists()
