#!/usr/bin/env python3
"""Print cases for pins.py from any repository, by stepping through its commits one at a time.

Within one commit a definition is easy to follow, by its name or by its lines. A case is dropped at
the first step that is in doubt. Waypost's parser lists the definitions; its pins play no part.
"""

from __future__ import annotations

import argparse
import json
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz import fuzz

from harness import Row, Source, open_sources
from waypost.text.source import SourceText
from waypost.text.symbols import symbols_of

EACH_CLASS = 25  # of functions, and of blocks
LINES = range(5, 80)
SAME, OTHER = 80, 60  # percent alike: between the two, a step is in doubt
TELLING = 20  # characters in a line
NOT_OWN = re.compile(r"(?i)test|bench|example|vendor|\.pb\.|generated")


class Definition(NamedTuple):
    path: str
    name: str
    start: int
    lines: tuple[str, ...]  # stripped

    @property
    def text(self) -> str:
        return "".join("".join(self.lines).split())


class Trail(NamedTuple):
    """A definition today, and the offset in it of each of its first lines that is still known."""

    now: Definition | None  # None once it is deleted
    offsets: dict[int, int | None]


class Step(NamedTuple):
    """Some files on one side of a commit."""

    definitions: dict[tuple[str, str], Definition]  # by path and name
    texts: dict[str, str]

    @classmethod
    def of(cls, source: Source, commit: str, paths: list[str]) -> Step:
        step = cls({}, {})
        for path, data in source.files(commit, paths).items():
            text = SourceText(path, (data or b"").decode(errors="replace"))
            step.texts[path], symbols = text.text, symbols_of(text)
            names = Counter(symbol.name for symbol in symbols)
            for number, (name, start, end) in enumerate(symbols):
                lines = tuple(line.strip() for line in text.lines[start - 1 : end])
                key = name if names[name] == 1 else f"{name}#{number}"
                step.definitions[path, key] = Definition(path, key, start, lines)
        return step

    def lines(self) -> Counter[str]:
        return Counter(line.strip() for text in self.texts.values() for line in text.split("\n"))


def successor(
    old: Definition, before: Step, after: Step, added: list[str]
) -> tuple[Definition | None, bool]:
    """What became of a definition in one commit, and whether that is certain."""
    if same := after.definitions.get(old[:2]):
        return same, True
    short, known = old.name.rpartition(".")[2], before.definitions
    scores = {
        new: fuzz.ratio(old.text, new.text) + 20 * (new.name.rpartition(".")[2] == short)
        for key, new in after.definitions.items()
        if key not in known or known[key].lines != new.lines
    }
    near = sorted((new for new in scores if scores[new] >= OTHER), key=scores.get, reverse=True)
    if not near:
        # It may have been inlined, or have gone where the parser does not look, as into a macro.
        rest = "\n".join([after.texts[old.path], *added])
        traces = (line in rest for line in old.lines if len(line) > TELLING)
        return None, not re.search(rf"\b{re.escape(short)}\b", rest) and sum(traces) < 2
    best, rival = scores[near[0]], scores[near[1]] if len(near) > 1 else 0
    is_new = near[0][:2] not in known and "#" not in near[0].name
    return near[0], is_new and best >= SAME and best - rival >= 10


def line_moves(old: Definition, new: Definition | None, added: list[str]) -> dict[int, int | None]:
    """A line that was neither kept, plainly edited nor plainly deleted is left out."""
    lines = new.lines if new else ()
    moves: dict[int, int | None] = {}
    for tag, a, a_end, b, b_end in SequenceMatcher(None, old.lines, lines, False).get_opcodes():
        for at in range(a, a_end):
            to, line = b + at - a, old.lines[at]
            if tag == "equal" or (a_end - a == b_end - b and fuzz.ratio(line, lines[to]) >= SAME):
                moves[at] = to
            elif b == b_end and all(fuzz.ratio(line, other) < SAME for other in (*added, *lines)):
                moves[at] = None
    return moves


def follow(source: Source, commits: list[str], suffix: str) -> dict[Definition, Trail]:
    paths = [p for p in source.paths(commits[0]) if p.endswith(suffix) and not NOT_OWN.search(p)]
    first = Step.of(source, commits[0], paths).definitions.values()
    outer = {(found.path, found.name.rpartition(".")[0]) for found in first}
    trails = {
        start: Trail(start, {at: at for at in range(len(start.lines))})
        for start in first
        if len(start.lines) in LINES and "#" not in start.name and start[:2] not in outer
    }
    for parent, commit in pairwise(commits):
        touched = [path for path in source.changed(commit) if path.endswith(suffix)]
        before, after = Step.of(source, parent, touched), Step.of(source, commit, touched)
        added = list(after.lines() - before.lines())
        for start, (old, offsets) in list(trails.items()):
            if old is None or old.path not in touched:
                continue
            new, is_certain = successor(old, before, after, added)
            if not is_certain:
                del trails[start]
                continue
            if new is None or new.lines != old.lines:
                moves = {None: None} | line_moves(old, new, added)
                offsets = {first: moves[at] for first, at in offsets.items() if at in moves}
            trails[start] = Trail(new, offsets)
    return trails


def function_case(start: Definition, trail: Trail) -> Row:
    now = trail.now
    truth = now and {
        "path": now.path,
        "start": now.start,
        "end": now.start + len(now.lines) - 1,
        "same_text": now.lines == start.lines,
    }
    end = start.start + len(start.lines) - 1
    return {"kind": "function", "start": start.start, "end": end, "truth": truth}


def block_case(start: Definition, trail: Trail, chance: random.Random) -> Row | None:
    """One to four lines inside it, which begin with a statement of some length."""
    first = chance.randrange(1, len(start.lines) - 1)
    lines = range(first, min(first + chance.choice((1, 1, 2, 3, 4)), len(start.lines) - 1))
    is_code = start.lines[first][:1].isalpha() and len(start.lines[first]) > TELLING
    if not is_code or not start.lines[lines[-1]] or not trail.offsets.keys() >= set(lines):
        return None
    kept = [trail.offsets[at] for at in lines if trail.offsets[at] is not None]
    if 0 < len(kept) < len(lines) or (kept and kept[-1] - kept[0] > 2 * len(lines)):
        return None
    now = trail.now if kept else None
    truth = now and {
        "path": now.path,
        "start": now.start + kept[0],
        "end": now.start + kept[-1],
        "same_text": now.lines[kept[0] : kept[-1] + 1] == start.lines[first : lines.stop],
    }
    end = start.start + lines[-1]
    return {"kind": "block", "start": start.start + first, "end": end, "truth": truth}


def class_of(start: Definition, now: Definition | None, truth: Row | None) -> str:
    if not (now and truth):
        return "deleted"
    if now.path != start.path:
        return "moved"
    return "renamed" if now.name != start.name else "unchanged" if truth["same_text"] else "edited"


def cases(name: str, source: Source, head: str, steps: int, suffix: str) -> Iterator[Row]:
    """Balanced among the classes. A weight restores the real mix."""
    commits = source.git("rev-list", "--first-parent", f"-{steps + 1}", head).decode().split()[::-1]
    chance, groups = random.Random(0), defaultdict(list)
    for start, trail in follow(source, commits, suffix).items():
        for case in filter(None, (function_case(start, trail), block_case(start, trail, chance))):
            case |= {"path": start.path, "class": class_of(start, trail.now, case["truth"])}
            groups[case["kind"], case["class"]].append(case | {"symbol": start.name})
    for _, group in sorted(groups.items()):
        chosen = chance.sample(group, min(EACH_CLASS, len(group)))
        pair = {"repo": name, "old": commits[0], "new": commits[-1]}
        yield from (pair | case | {"weight": len(group) / len(chosen)} for case in chosen)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repo", metavar="OWNER/NAME=GIT_DIR")
    parser.add_argument("commit", help="the last commit")
    parser.add_argument("suffix", help="of the files to pin, such as .rs")
    parser.add_argument("--steps", type=int, default=1000, help="commits to go back")
    args = parser.parse_args()
    [(name, source)] = open_sources([args.repo]).items()
    for case in cases(name, source, args.commit, args.steps, args.suffix):
        print(json.dumps(case))
