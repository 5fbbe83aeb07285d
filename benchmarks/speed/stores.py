"""The repositories that are measured. Each is built once, and kept in the work folder."""

import json
import shutil
import sys
from collections.abc import Callable
from pathlib import Path

import corpus
from measure import run

from waypost.project import Project
from waypost.repo.blobs import FileEdit
from waypost.text.source import SourceText
from waypost.tripwires.fingerprint import encode
from waypost.tripwires.sketching import sketch
from waypost.values.pin import Place
from waypost.values.record import Record

WAYPOST = Path(sys.executable).with_name("waypost")

_OLD = "        for key in dir(obj):\n"
_NEW = (
    "        names = sorted(name for name in dir(obj) if not name.startswith('_'))\n"
    "        if not names:\n"
    "            raise ValueError(f'{obj!r} has no settings')\n"
    "        for key in names:\n"
)


def once(folder: Path, build: Callable[[Path], object]) -> Path:
    done = folder.with_name(f"{folder.name}.done")
    if not done.exists():
        print(f"Building {folder.name}", file=sys.stderr)
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        build(folder)
        done.touch()
    return folder


def flask(work: Path) -> Path:
    def install(folder: Path) -> None:
        pip = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-compile"]
        run([*pip, "--target", folder / "src", "flask==3.1.3"], folder)

    return once(work / "flask", install)


def commit(folder: Path) -> None:
    git = ["git", "-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com"]
    for words in (["init"], ["add", "--all"], ["-c", "gc.auto=0", "commit", "-m", "Benchmark"]):
        run([*git, *words], folder)


def check_out_flask(work: Path, folder: Path) -> None:
    shutil.copytree(flask(work) / "src/flask", folder / "src/flask")
    commit(folder)


def waypost_store(
    work: Path, size: int, other_files: int = 0, dead_ends: int | None = None
) -> Path:
    """One record in ten is a dead end, up to `dead_ends`."""

    def build(folder: Path) -> None:
        for number in range(other_files):
            file = folder / f"lib/p{number % 50}/m{number % 2500}/f{number}.py"
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(f"def value_{number}():\n    return {number}\n")
        check_out_flask(work, folder)
        run([WAYPOST, "init", "--no-mine"], folder)
        project = Project.open(folder)
        notes = corpus.notes(flask(work), size)
        surplus = set([note.id for note in notes if note.kind == "deadend"][dead_ends or size :])
        notes = [note._replace(kind="risk") if note.id in surplus else note for note in notes]
        by_file = sorted(notes, key=lambda note: note.path)
        records = [_record(note, project) for note in by_file]  # capturing is quickest that way
        project.editor.add_many(records, "added", project.progress)
        commit(folder)

    return once(work / f"waypost-{size}-{other_files}-{dead_ends}", build)


def _record(note: corpus.Note, project: Project) -> Record:
    pin = project.locator.capture(Place(note.path, None, note.start, note.end))
    record = Record(note.id, note.kind, note.title, note.body, created="2026-01-01", pins=(pin,))
    if note.kind != "deadend":
        return record
    sources = corpus.library()[1]
    source = sources[int(note.id[-6:]) // 10 % len(sources)]
    attempt = FileEdit(SourceText("attempt.py", ""), SourceText("attempt.py", source))
    return record._replace(fingerprint=encode(found.part for found in sketch([attempt])))


def edit_event(
    root: Path, conversation: str, path: str = corpus.HOT_FILE, old: str = _OLD, new: str = _NEW
) -> str:
    """Claude Code's payload for an edit. By default, of four lines in a file that has records."""
    edit = {"file_path": str(root / path), "old_string": old, "new_string": new}
    event = {"session_id": conversation, "hook_event_name": "PreToolUse", "cwd": str(root)}
    return json.dumps({**event, "tool_name": "Edit", "tool_input": edit, "tool_use_id": "t1"})


def tool_event(root: Path, conversation: str, tool: str, **given: str) -> str:
    """Claude Code's payload after a tool has run."""
    event = {"session_id": conversation, "hook_event_name": "PostToolUse", "cwd": str(root)}
    result = {"stdout": "12 passed in 0.4s", "stderr": "", "interrupted": False}
    call = {"tool_name": tool, "tool_input": given, "tool_response": result, "tool_use_id": "t1"}
    return json.dumps(event | call)
