#!/usr/bin/env python3
"""Replay a repository's last commits, and count how much of `impact`'s reports is worth reading.

The records are the repository's ADRs, those of the cases file, and the dead ends that `init` mines,
all as of the first commit. Nobody tends them afterwards. Each commit of the main line is then
judged as a pull request would be. `--show` prints each entry.

The cases and labels are a model's. An entry is worth reading if the commit puts its record in or
out of force, changes what it says, removes its code, or changes the behaviour that it describes.
"""

from __future__ import annotations

import json
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from harness import Row, Source, open_sources, percent, read_rows, scorer_parser, scratch
from waypost.operations.check import impact
from waypost.present.impact import doings
from waypost.project import Project
from waypost.values.impact import Impact

COMMITS = 150
LABELS = Path(__file__).parent / "data/impact-labels.jsonl"


def reports(source: Source, records: list[Row]) -> Iterator[tuple[str, Impact]]:
    log = source.git("rev-list", "--first-parent", f"-{COMMITS + 1}", records[0]["until"])
    first, *commits = reversed(log.decode().split())
    with scratch() as repo:
        repo.borrow(source)
        repo.git("reset", "--quiet", "--hard", first)
        repo.waypost("init")
        repo.load({key: row[key] for key in row.keys() - {"repo", "until"}} for row in records)
        if mined := [r["id"] for r in repo.waypost("list", "--status", "candidate")["records"]]:
            repo.waypost("verify", *mined)
        own = repo.git("ls-files", "--others", "--exclude-standard").split("\n")
        repo.git("add", "--all")
        base = repo.git("commit-tree", "-p", first, "-m", "Add Waypost", repo.git("write-tree"))
        for commit in commits:
            # The commit itself stays in the history, as the second parent of a merge.
            repo.git("read-tree", commit)
            repo.git("add", "--force", "--", *own)
            tree = repo.git("write-tree")
            repo.git("read-tree", base)
            head = repo.git("commit-tree", "-p", base, "-p", commit, "-m", "Merge", tree)
            repo.git("reset", "--quiet", "--hard", head)
            yield commit[:10], impact(Project.open(repo.root, auto_sweep=True), base)
            base = head


def score(source: Source, records: list[Row], *, show: bool) -> Row:
    labels = {(row["commit"], row["title"]): row["worth"] for row in read_rows(LABELS)}
    counts: Counter[str] = Counter()
    for commit, found in reports(source, records):
        counts.update(commits=1, reports_with_entries=int(bool(found.to_decide)))
        counts.update(past_fixes=len(found.fixes))
        for touched in found.records:
            title, shown = touched.view.record.title, "folded" if touched.is_folded else "unfolded"
            label = labels.get((commit, title))
            counts.update({shown: 1, f"{shown}_worth": int(bool(label))})
            counts.update(unlabelled=int(label is None and not touched.is_folded))
            if show:
                print(commit, shown, label, json.dumps(title), *doings(touched), file=sys.stderr)
    return {**counts, "percent_worth": percent(counts["unfolded_worth"], counts["unfolded"])}


if __name__ == "__main__":
    parser = scorer_parser(__doc__)
    parser.add_argument("--show", action="store_true", help="print each entry")
    args = parser.parse_args()
    rows = read_rows(args.cases)
    scores = {
        name: score(source, [row for row in rows if row["repo"] == name], show=args.show)
        for name, source in open_sources(args.repos).items()
    }
    print(json.dumps(scores, indent=2))
