#!/usr/bin/env python3
"""Print cases for deadends.py from any repository: one for each `This reverts commit`.

Labels come from messages and paths, never from code and never from Waypost. A revert is left out
if it undoes a revert, removes no line of code, or is neither plainly code nor plainly noise.
"""

from __future__ import annotations

import argparse
import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from deadends import MAX_FILES, SOURCE
from harness import Row, Source, open_sources

NEGATIVES = 5
REVERTS = re.compile(r"This reverts commit\s+([0-9a-f]{7,40})")
# The first that fits a path is its kind.
NOISE = {
    "dependency": r"(^|/)(vendor|deps|third_party)/|lock(\.\w+)?$|(^|/)(go\.(mod|sum)|package\.json"
    r"|Cargo\.toml|pom\.xml|requirements[^/]*\.txt)$",
    "tests": r"(^|/)(_*tests?_*|testdata|testsuite[^/]*|t)/|[._](test|spec)\.\w+$",
    "docs": r"(?i)(^|/)(docs?|documentation|examples?)/|\.(md|rst|adoc)$",
    "config": r"(^|/)\.|\.(ya?ml|toml|json|ini|cfg)$",
}


class Commit(NamedTuple):
    id: str
    subject: str
    body: str

    @property
    def gist(self) -> str:
        return re.sub(r"(?i)^re-?(land|apply)\W*| \(#\d+\)|\"", "", self.subject).lower()


def history(source: Source, head: str) -> list[Commit]:
    """Oldest first, without merges."""
    log = source.git("log", "-z", "--reverse", "--no-merges", "--format=%H%n%s%n%b", head)
    entries = log.decode(errors="replace").split("\0")
    return [Commit(*entry.split("\n", 2)) for entry in entries if entry]


def kind_of(source: Source, revert: str) -> str | None:
    listing = source.git("diff-tree", "-r", "--numstat", "-z", f"{revert}^", revert)
    rows = [row.split("\t", 2) for row in listing.decode(errors="replace").split("\0")[:-1]]
    kinds = [next((k for k, p in NOISE.items() if re.search(p, row[2])), None) for row in rows]
    if kinds and all(kinds):
        return kinds[0]
    own = (row for row, kind in zip(rows, kinds, strict=True) if not kind)
    return "code" if any(gone != "0" and SOURCE.search(path) for _, gone, path in own) else None


def lands_again(commit: Commit, attempt: Commit, revert: Commit) -> bool:
    undone = REVERTS.findall(commit.body)
    is_namesake = commit.gist == attempt.gist and len(attempt.gist.split()) > 2
    return is_namesake or any(revert.id.startswith(id) for id in undone)


def ordinary(source: Source, revert: Commit, attempt: Commit, later: list[Commit]) -> list[str]:
    """The next commits to the same files that mention neither commit."""
    paths = source.changed(revert.id)[:MAX_FILES]
    span = f"{revert.id}..{later[-1].id}"
    touching = source.git("rev-list", "--no-merges", "--ancestry-path", span, "--", *paths)
    ids = set(touching.decode().split())
    return [
        commit.id
        for commit in later
        if commit.id in ids and not lands_again(commit, attempt, revert)
        if not any(named.id[:7] in commit.body for named in (revert, attempt))
    ][:NEGATIVES]


def cases(name: str, source: Source, head: str, most: int) -> Iterator[Row]:
    """The latest first."""
    commits = history(source, head)
    by_prefix = {commit.id[:7]: commit for commit in commits}
    for at in reversed(range(len(commits) - 1)):
        revert, later = commits[at], commits[at + 1 :]
        undone = REVERTS.search(revert.body) if "revert" in revert.subject.lower() else None
        attempt = by_prefix.get(undone[1][:7]) if undone else None
        if attempt is None or REVERTS.search(attempt.body):
            continue
        if kind := kind_of(source, revert.id):
            reland = next((c for c in later if lands_again(c, attempt, revert)), None)
            yield {
                "repo": name,
                "revert": revert.id,
                "kind": kind,
                "of_revert": False,
                "reland": reland and {"commit": reland.id},
                "negatives": ordinary(source, revert, attempt, later) if kind == "code" else [],
            }
            if not (most := most - 1):
                return


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repo", metavar="OWNER/NAME=GIT_DIR")
    parser.add_argument("commit", help="the end of the history")
    parser.add_argument("--most", type=int, default=80, help="only the latest so many reverts")
    args = parser.parse_args()
    [(name, source)] = open_sources([args.repo]).items()
    for case in cases(name, source, args.commit, args.most):
        print(json.dumps(case))
