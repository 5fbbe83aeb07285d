"""What a team meets after some months: long branches, lost pins, large files and denials."""

import json
import os
import shutil
import statistics
import sysconfig
import textwrap
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import corpus
from measure import Footprint, beside_python, footprint, run
from stores import WAYPOST, commit, edit_event, flask, once, waypost_store

from waypost.project import Project
from waypost.values.pin import Place
from waypost.values.record import Record
from waypost.values.work import TaskUpdate

LARGE_FILE, LARGE_FILE_LINES, LARGE_FILE_PINS = "large.py", 5_000, 50
EVENTS = 20_000

ATTEMPT = """\
def cached_token(tenant):
    cached = getattr(_local, "token", None)
    if cached is None or cached.expires_in() < 30:
        cached = tenant.issuer.mint(scope="payments")
        _local.token = cached
    return cached
"""


def long_branch(work: Path) -> Any:
    """Each command on a branch with 20,000 events, over its cost on a new branch."""

    def build(events: int, folder: Path) -> None:
        project = _new_project(folder)
        with project.journal.writing():
            for number in range(events):
                if number % 10:
                    project.tasks.note(f"Step {number} went as planned")
                else:
                    project.tasks.checkpoint(TaskUpdate("Fix the retries", f"At step {number}"))
        project.tasks.checkpoint(TaskUpdate("Fix the retries", "Nearly done"))

    def start(root: Path) -> Footprint:
        event = {"session_id": os.urandom(8).hex(), "hook_event_name": "SessionStart"}
        cost = footprint([WAYPOST, "hook", "claude"], root, json.dumps(event | {"cwd": str(root)}))
        return _expecting("Fix the retries", cost)

    commands: dict[str, Callable[[Path], Footprint]] = {
        "session start": start,
        "note": lambda root: footprint([WAYPOST, "note", os.urandom(8).hex()], root),
        "checkpoint": lambda root: footprint(
            [WAYPOST, "checkpoint", "--progress", os.urandom(8).hex()], root
        ),
        "resume": partial(footprint, [WAYPOST, "resume"]),
        "status": partial(footprint, [WAYPOST, "status"]),
    }
    roots = [once(work / f"branch-{events}", partial(build, events)) for events in (0, EVENTS)]
    figures = {}
    for name, command in commands.items():
        rounds = [[command(root) for root in roots] for _ in range(9)]
        figures[name] = {
            "times_new_branch": _median(long.ms / new.ms for new, long in rounds),
            "memory_times_new_branch": _median(b.megabytes / a.megabytes for a, b in rounds),
        }
    return figures


def distill(work: Path) -> Any:
    def build(amount: int, folder: Path) -> None:
        project = _new_project(folder)
        with project.journal.writing():
            for note in corpus.notes(flask(work), amount):
                project.tasks.note(f"{note.title}. {note.body}")

    figures = {}
    for amount in (1_000, 2_000):
        with _copy(once(work / f"notes-{amount}", partial(build, amount))) as root:
            cost = _expecting("Proposed", footprint([WAYPOST, "distill"], root))
        figures[f"{amount} notes"] = {"seconds": round(cost.ms / 1000, 2)}
    return figures


def lost_pins(work: Path) -> Any:
    """`status` with 500 lost pins after an unrelated commit, over `status` with no change."""
    with _copy(_pinned_library(work)) as root:
        for file in sorted((root / "src").iterdir())[:25]:
            file.unlink()
        commit(root)
        ratios = []
        for number in range(7):
            _status(root)
            unchanged = _status(root)
            (root / f"unrelated{number}.py").write_text(f"def other():\n    return {number}\n")
            commit(root)
            ratios.append(_status(root).ms / unchanged.ms)
    return {"status after a commit": {"times_unchanged": _median(ratios)}}


def renamed_folder(work: Path) -> Any:
    with _copy(_pinned_library(work)) as root:
        _status(root)
        (root / "src").rename(root / "lib")
        commit(root)
        cost = _expecting('"needs_review": 0', _status(root))
    return {"status, 2000 pins": {"seconds": round(cost.ms / 1000, 2)}}


def slow_hooks(work: Path) -> Any:
    """At 10,000 records: a denial, and an edit to a large file that someone else has changed."""
    with _copy(waypost_store(work, 10_000)) as root:
        prepare_hooks(root)
        jobs = {"a hook that denies": deny, "a hook after an outside change": after_a_change}
        return beside_python({name: partial(job, root) for name, job in jobs.items()})


def prepare_hooks(root: Path) -> None:
    source = Path(sysconfig.get_path("stdlib"), "_pydecimal.py").read_text(encoding="utf-8")
    source = "\n".join(source.split("\n")[:LARGE_FILE_LINES]) + "\n"
    (root / LARGE_FILE).write_text(source, encoding="utf-8")
    spans = corpus.function_spans(source)
    spans = [spans[number * len(spans) // LARGE_FILE_PINS] for number in range(LARGE_FILE_PINS)]
    _pin(Project.open(root), [Place(LARGE_FILE, None, *span) for span in spans])
    commit(root)
    (root / "attempt.py").write_text(ATTEMPT)
    run([WAYPOST, "abandon", "Cache tokens", "--reason", "They leak.", "--verified"], root)
    (root / "attempt.py").unlink()
    commit(root)
    _status(root)


def deny(root: Path, round: int) -> float:
    line = "        for key in dir(obj):\n"
    new = textwrap.indent(ATTEMPT, " " * 8) + line
    event = edit_event(root, os.urandom(8).hex(), corpus.HOT_FILE, line, new)
    return _hook_cost(root, event, '"deny"', round)


def after_a_change(root: Path, round: int) -> float:
    """Someone has added a line at the top, and changed one inside a pin."""
    file = root / LARGE_FILE
    pins = Project.open(root).views.in_file(LARGE_FILE)
    ends = sorted(view.placements[0].end for view in pins)
    lines = file.read_text(encoding="utf-8").split("\n")
    edited = "\n".join(lines[ends[30] - 6 : ends[30]])
    lines.insert(ends[round] - 1, f"        attempts = {round}")
    file.write_text("\n".join([f"LIMIT = {round}", *lines]), encoding="utf-8")
    time.sleep(0.1)
    event = edit_event(root, os.urandom(8).hex(), LARGE_FILE, edited, f"{edited}  # checked")
    return _hook_cost(root, event, "Rule", round)


def _hook_cost(root: Path, event: str, expected: str, round: int) -> float:
    """A round that warms the caches may miss the hook's deadline."""
    cost = footprint([WAYPOST, "hook", "claude"], root, event)
    return _expecting(expected if round >= 0 else "", cost).ms


def _pinned_library(work: Path) -> Path:
    """100 files of Python's library in `src/`, each with 20 pinned functions."""

    def build(folder: Path) -> None:
        project, places = _new_project(folder), []
        (folder / "src").mkdir()
        library = Path(sysconfig.get_path("stdlib"))
        for file in sorted([*library.glob("*.py"), *library.glob("*/*.py")]):
            source = file.read_text(encoding="utf-8", errors="replace")
            spans = [] if "test" in file.parent.name else corpus.function_spans(source)
            if len(spans) >= 20 and len(places) < 2_000:
                path = f"src/{file.parent.name}_{file.name}"
                (folder / path).write_text(source, encoding="utf-8")
                places += [Place(path, None, *span) for span in spans[:20]]
        assert len(places) == 2_000
        _pin(project, places)
        commit(folder)

    return once(work / "pinned-library", build)


def _pin(project: Project, places: list[Place]) -> None:
    records = [
        Record(f"rule-{n}", "decision", f"Rule {n}", "It keeps sums exact.", pins=(pin,))
        for n, pin in enumerate(map(project.editor.capture, places))
    ]
    project.editor.add_many(records, "added", project.progress)


def _new_project(folder: Path) -> Project:
    (folder / "README").write_text("A benchmark.\n")
    commit(folder)
    run([WAYPOST, "init", "--no-mine"], folder)
    commit(folder)
    return Project.open(folder)


@contextmanager
def _copy(root: Path) -> Iterator[Path]:
    copy = shutil.copytree(root, root.with_name("scratch"))
    try:
        yield copy
    finally:
        shutil.rmtree(copy)


def _status(root: Path) -> Footprint:
    return footprint([WAYPOST, "status", "--json"], root)


def _expecting(text: str, cost: Footprint) -> Footprint:
    if text not in cost.output:
        raise SystemExit(f"Expected {text} in: {cost.output[:300]}")
    return cost


def _median(ratios: Any) -> float:
    return round(statistics.median(ratios), 2)


CASES = {
    case.__name__: case for case in (long_branch, distill, lost_pins, renamed_folder, slow_hooks)
}
