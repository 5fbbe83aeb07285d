"""The manual is run: its `sh` and `python` blocks, its links, and its tables of names."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import waypost
from waypost.settings import SETTINGS
from waypost_server.cli import app, menu

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
RUN_IN_ORDER = ["getting-started", "concepts", "context", "privacy", "care", "dead-ends", "agents"]
RUN_IN_ORDER += ["history", "pull-requests"]


def blocks(page, language):
    text = (ROOT / "docs" / f"{page}.md").read_text(encoding="utf-8")
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", text)


@pytest.mark.skipif(sys.platform == "win32", reason="the examples are for a POSIX shell")
@pytest.mark.parametrize("page", RUN_IN_ORDER)
def test_the_commands_of_a_page_succeed_in_order(shop, page):
    run_script(shop, "\n".join(blocks(page, "sh")))


def run_script(shop, script):
    assert "waypost " in script
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        ["sh", "-ec", script],
        cwd=shop.root,
        env=os.environ | {"PATH": path},
        input="",
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr


def test_the_python_example_runs(shop):
    shop.add("decision", "Retry with one key", "--at", "src/pay.py::Gateway.charge")
    [example] = blocks("reference", "python")
    printed = subprocess.check_output([sys.executable, "-c", example], cwd=shop.root, text=True)
    assert printed.startswith("Retry with one key intact\n<waypost-context>")


def test_the_reference_names_every_flag_setting_and_public_name():
    text = (ROOT / "docs/reference.md").read_text(encoding="utf-8")
    for name in menu.COMMANDS:
        usage = re.search(rf"(?:\| |<br>)`({name}\b[^`]*)`", text)[1]
        flags = {flag for argument in app.command_named(name).arguments for flag in argument.names}
        assert set(re.findall(r"--[\w-]+", usage)) == {f for f in flags if f.startswith("--")}
    assert [name for name in (*SETTINGS, *waypost.__all__) if name not in text] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"(?s)```.*?```|`[^`]*`", "", page.read_text(encoding="utf-8"))
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.skipif(sys.platform == "win32", reason="the examples are for a POSIX shell")
def test_the_way_to_remove_waypost_leaves_no_trace(shop):
    shop.run("checkpoint", "Some work")
    shop.run("integrate", "claude", "--apply")
    run_script(shop, blocks("care", "sh")[-1])
    assert [path for path in shop.root.rglob("*") if "waypost" in path.name] == []
    assert "waypost" not in shop.read(".git/config")
    assert {path.name for path in shop.root.iterdir()} == {".git", "src"}
