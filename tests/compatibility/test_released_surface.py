"""A snapshot of the names that programs are offered, so that none changes by accident.

`surface.txt` has a line for each owner: its flags, arguments or JSON fields. `WAYPOST_SNAPSHOT=1`
writes it anew. A name that leaves it needs an upgrade step in `CHANGELOG.md`.
"""

import dataclasses
import inspect
import os
from pathlib import Path

import pytest

import waypost
from support.attempts import CACHED, PLAIN, REASON, TITLE
from support.lsp import Editor, span
from waypost.settings import SETTINGS
from waypost.values.record import record_json
from waypost_server.cli import app, menu
from waypost_server.lsp.features.execute import COMMANDS
from waypost_server.mcp.tools import TOOLS

PAY = "src/pay.py"
COUNTS_BY_NAME = ("kinds", "statuses")


def assert_kept(prefix, today):
    file = Path(__file__).with_name("surface.txt")
    lines = file.read_text(encoding="utf-8").splitlines()
    now = [" ".join([f"{prefix} {owner}:", *sorted(set(names))]) for owner, names in today.items()]
    if os.environ.get("WAYPOST_SNAPSHOT"):
        lines = [*(line for line in lines if not line.startswith(prefix)), *now]
        file.write_text("".join(f"{line}\n" for line in sorted(lines)), encoding="utf-8")
    assert sorted(now) == sorted(line for line in lines if line.startswith(prefix))


def fields(value, record_keys, at=""):
    """The dotted path of each field. A whole record counts as one, `<record>`."""
    if isinstance(value, list | tuple):
        return {path for item in value for path in fields(item, record_keys, at)} or {at}
    if not isinstance(value, dict) or at.endswith(COUNTS_BY_NAME):
        return {at} - {""}
    if record_keys and record_keys <= value.keys():
        value = {"<record>": None} | {key: value[key] for key in value.keys() - record_keys}
    inner = (fields(item, record_keys, f"{at}.{key}".lstrip(".")) for key, item in value.items())
    return set().union(*inner) or {at}


@pytest.fixture
def story(shop):
    """A flagged decision with a link, a dead end that is back, a broken card and a task."""
    shop.write("auth.py", PLAIN)
    shop.write("AGENTS.md", "Be brief.")
    shop.commit()
    shop.card("dedupes", "kind: knowledge\ntitle: The gateway dedupes")
    shop.card("retry", f"kind: decision\ntitle: Retry\nat: [{PAY}:2-8]\ndepends-on: [dedupes]")
    shop.card("broken", "kind: decision")
    shop.run("verify", "retry")
    shop.run("checkpoint", "Other work", "--context", "other")
    shop.run("checkpoint", "Fix the retries")
    shop.run("note", "Keys are reused", "--kind", "decision")
    shop.commit()
    shop.replace(PAY, "range(3)", "range(9)")
    shop.write("auth.py", CACHED)
    return shop


@pytest.fixture
def record_keys(story):
    project = story.open()
    return set(record_json(project.views.one(project.catalog.find("retry"))))


def test_commands_flags_and_settings():
    arguments = {name: app.command_named(name).arguments for name in menu.COMMANDS}
    flags = {
        name: [flag for argument in given for flag in argument.names if flag.startswith("--")]
        for name, given in arguments.items()
    }
    assert_kept("flags", flags)
    assert_kept("settings", {"all": SETTINGS})


def test_the_json_of_commands(story, record_keys):
    story.write("../new.jsonl", '{"kind": "risk", "title": "Refunds can repeat"}\n{}')
    runs = {
        "abandon": (TITLE, "--reason", REASON, "--verified"),
        "check": (),
        "impact": (),
        "add": ("risk", "A candidate"),
        "why": (PAY,),
        "search": ("retry",),
        "show": ("retry", "--history"),
        "list": (),
        "graph": (),
        "compile": ("retry", "--limit", "knowledge=0"),
        "review": (),
        "resume": (),
        "note": (),
        "activity": (),
        "status": (),
        "doctor": (),
        "distill": (),
        "checkpoint": ("--progress", "Half"),
        "config": ("hooks.deadends",),
        "init": (),
        "mine": (),
        "import": ("../new.jsonl",),
        "integrate": ("codex",),
        "backup": ("../backup.zip",),
        "restore": ("../backup.zip",),
        "migrate": (),
        "verify": ("retry",),
        "retire": ("retry",),
        "forget": ("retry",),
    }
    today = {"record": fields(story.json("show", "retry"), set())}
    for name, args in runs.items():
        answer = story.json(name, *args, status=int(name in ("check", "doctor")))
        today[name] = fields(answer, record_keys) - {"warnings"}
    assert_kept("json", today | {"refusal": story.error("show", "nothing")})


def test_language_server_commands(story, record_keys):
    runs = {
        "abandon": {"path": "auth.py", "title": TITLE, "reason": REASON},
        "check": {"path": "auth.py"},
        "add": {"path": PAY, "kind": "risk", "title": "Refunds can repeat"},
        "propose": {"kind": "risk", "title": "A candidate"},
        "compileContext": {"query": "retry", "maxChars": 200},
        "why": {"path": PAY},
        "search": {"query": "retry"},
        "list": {},
        "show": {"id": "retry"},
        "review": {},
        "graph": {},
        "resume": {},
        "status": {},
        "checkpoint": {"progress": "Half"},
        "open": {"ids": ["dedupes"]},
        "movePin": {"id": "retry", "path": PAY, "range": span(10, 11)},
        "verify": {"id": "retry"},
        "retire": {"id": "retry"},
        "reject": {"id": "candidate"},
    }
    assert runs.keys() == {name for name in COMMANDS if not name.startswith("internal.")}
    editor = Editor(story.root)
    try:
        answers = {name: editor.command(name, **given) for name, given in runs.items()}
    finally:
        editor.quit()
    assert_kept("lsp", {name: fields(answer, record_keys) for name, answer in answers.items()})


def test_mcp_tools():
    assert_kept("mcp", {tool.name: tool.parameters for tool in TOOLS})


def test_the_python_api(repo):
    today = {"waypost": waypost.__all__}
    for name in waypost.__all__:
        offered = getattr(waypost, name)
        if dataclasses.is_dataclass(offered):
            today[name] = [field.name for field in dataclasses.fields(offered)]
    project = waypost.open_project(repo.root)
    members = {name: getattr(project, name) for name in dir(project)}
    for name, member in (members | {"open_project": waypost.open_project}).items():
        if not name.startswith("_"):
            today[name] = inspect.signature(member).parameters if callable(member) else ()
    assert_kept("python", today)
