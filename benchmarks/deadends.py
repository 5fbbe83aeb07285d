#!/usr/bin/env python3
"""Score dead-end warnings on real reverts. Each revert is replayed and mined in its own repository.

relanded   the project's own later re-land of the reverted change: should warn
verbatim   the reverted change applied again: should warn
renamed    the same, with its new local variables renamed: should warn
elsewhere  its largest file's added lines, pasted into a new file: should warn
ordinary   the next ordinary commits to the same files: should not warn
at_once    the files as the revert left them: should not warn
noise      reverts of dependencies, docs, tests or configuration: should not be mined
"""

from __future__ import annotations

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness import (
    Files,
    Row,
    Scratch,
    Source,
    open_sources,
    percent,
    read_rows,
    scorer_parser,
    scratch,
)

MAX_FILES = 40
SOURCE = re.compile(r"\.(py|pyi|[cm]?[jt]sx?|go|rs|c|h|cc|cpp|java)$")
ASSIGNED = re.compile(rb"(?<![\w.>$-])([a-z_]\w*)\s*:?=(?![=>])")
TRAILER = re.compile(r"(This reverts commit\s+)[0-9a-f]{7,40}")
MAINLINE = re.compile(r"(changes\s+made\s+to\s+)[0-9a-f]{7,40}")


def added_lines(before: bytes | None, after: bytes | None) -> bytes:
    old = Counter((before or b"").splitlines(keepends=True))
    new = []
    for line in (after or b"").splitlines(keepends=True):
        old[line] -= 1
        if old[line] < 0:
            new.append(line)
    return b"".join(new)


def rename_locals(before: bytes | None, after: bytes | None) -> bytes | None:
    """Rename each variable that the change assigns and that the old file never mentions."""
    known = set(re.findall(rb"\w+", before or b""))
    names = sorted(set(ASSIGNED.findall(added_lines(before, after))) - known)
    if not after or not names:
        return after
    fresh = {name: b"value%d" % n for n, name in enumerate(names)}
    return re.sub(rb"(?<![\w.])\w+", lambda word: fresh.get(word[0], word[0]), after)


def warns(repo: Scratch, *args: str) -> bool:
    return any(found["rule"] == "deadend" for found in repo.waypost("check", *args)["findings"])


def edit_warns(repo: Scratch, before: Files, after: Files) -> bool:
    repo.commit(dict.fromkeys(after) | dict(before))
    repo.write(after)
    repo.git("add", "--all")
    return warns(repo, "--staged")


def trials(source: Source, case: Row, negatives: int) -> Iterator[tuple[str, bool]]:
    revert = case["revert"]
    paths = sorted(source.changed(revert), key=lambda path: not SOURCE.search(path))[:MAX_FILES]
    base, attempt = source.files(revert, paths), source.files(f"{revert}^", paths)
    message = source.git("log", "-1", "--format=%B", revert).decode(errors="replace")[:4000]
    with scratch() as repo:
        message = MAINLINE.sub(rf"\g<1>{repo.commit(base)}", message)
        tried = repo.commit(attempt, "Try another way")
        repo.commit(base, TRAILER.sub(rf"\g<1>{tried}", message))
        repo.waypost("init", "--no-mine")
        mined = [r["id"] for r in repo.waypost("mine")["records"] if r["kind"] == "deadend"]
        if case["kind"] != "code":
            yield "noise", bool(mined)
            return
        if mined:
            repo.waypost("verify", *mined)

        def fires(before: Files, after: Files) -> bool:
            return bool(mined) and edit_warns(repo, before, after)

        def replay(commit: str) -> bool:
            return fires(source.files(f"{commit}^", paths), source.files(commit, paths))

        yield "at_once", bool(mined) and warns(repo, "--all")
        yield "verbatim", fires(base, attempt)
        code = [path for path in paths if SOURCE.search(path)]
        renamed = attempt | {path: rename_locals(base[path], attempt[path]) for path in code}
        if renamed != attempt:
            yield "renamed", fires(base, renamed)
        if case["reland"]:
            yield "relanded", replay(case["reland"]["commit"])
        for commit in case["negatives"][:negatives]:
            yield "ordinary", replay(commit)
        if code:
            added = {path: added_lines(base[path], attempt[path]) for path in code}
            largest = max(code, key=lambda path: len(added[path]))
            yield "elsewhere", fires(base, {f"src/pasted{Path(largest).suffix}": added[largest]})


def score(cases: list[Row], sources: dict[str, Source], negatives: int = 5) -> Row:
    kinds = ("code", "dependency", "docs", "tests", "config")
    chosen = [
        c for c in cases if c["repo"] in sources and c["kind"] in kinds and not c["of_revert"]
    ]
    outcomes: dict[str, list[bool]] = defaultdict(list)
    with ThreadPoolExecutor(2) as pool:
        for results in pool.map(lambda c: list(trials(sources[c["repo"]], c, negatives)), chosen):
            for trial, fired in results:
                outcomes[trial].append(fired)
    return {
        trial: {"fired": sum(fired), "of": len(fired), "percent": percent(sum(fired), len(fired))}
        for trial, fired in sorted(outcomes.items())
    }


if __name__ == "__main__":
    parser = scorer_parser(__doc__)
    parser.add_argument("--negatives", type=int, default=5, help="ordinary commits for each revert")
    args = parser.parse_args()
    print(
        json.dumps(score(read_rows(args.cases), open_sources(args.repos), args.negatives), indent=2)
    )
