#!/usr/bin/env python3
"""Fit the weights in waypost/pins/evidence.py, and score each repository on the others' weights.

Takes the arguments of pins.py, and needs NumPy and SciPy. It calls the relocation directly,
so its figures leave out the shortcuts and the cache that pins.py goes through.
"""

from __future__ import annotations

import argparse
import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from harness import Row, Source, open_sources, percent, read_rows
from pins import verdict
from waypost.pins.analysis.code import Code, Span
from waypost.pins.anchor.keywords import likeliest, word_hashes
from waypost.pins.anchor.signature import signature_of
from waypost.pins.match.relocate import Candidate, choose, observations
from waypost.pins.match.scoring import Diffs, Evidence, PinHistory, Target
from waypost.pins.resolve.in_repo import FILES_TRIED
from waypost.repo.worktree import source_text
from waypost.text.source import SourceText
from waypost.values.pin import Place, Placement

VIEWS = ("history", "shallow")
CREDIT = {"right": 1, "loose": 0.1, "wrong": 0}
RIDGE = 0.02
# Deleting each living pin's code gives more examples of lookalikes than history does.
CUT_WORTH, LONGEST_CUT_FILE = 0.3, 2_500

Texts = dict[str, Code]


class Example(NamedTuple):
    case: Row
    is_cut: bool
    options: list[tuple[Placement, Evidence]]


def texts(source: Source, commit: str, suffixes: tuple[str, ...]) -> Texts:
    files = source.files(commit, [p for p in source.paths(commit) if p.endswith(suffixes)])
    return {path: Code(text) for path, data in files.items() if (text := source_text(path, data))}


def examples(source: Source, cases: list[Row]) -> Iterator[tuple[str, Example]]:
    suffixes = tuple({Path(case["path"]).suffix for case in cases})
    old, new = (texts(source, cases[0][end], suffixes) for end in ("old", "new"))
    words, diffs = {path: word_hashes(code.source.text) for path, code in new.items()}, Diffs()
    touched = [path for path in new if path not in old or old[path].blob != new[path].blob]
    for case in cases:
        place = Place(case["path"], None, case["start"], case["end"])
        span, trees = Span(case["start"] - 1, case["end"] - 1), [(case, new)]
        truth = case["truth"]
        if truth and len(lines := new[truth["path"]].source.lines) < LONGEST_CUT_FILE:
            rest = "\n".join(lines[: truth["start"] - 1] + lines[truth["end"] :])
            cut = {truth["path"]: Code(SourceText(truth["path"], rest + "\n"))}
            trees.append((case | {"truth": None}, new | cut))
        for view, pool in zip(VIEWS, (touched, new), strict=True):
            signature = signature_of(old[place.path], span, whole=view == "history")
            past = (
                PinHistory(old[place.path], signature.core, old, diffs)
                if view == "history"
                else None
            )
            holders = {
                keyword: [p for p in pool if keyword in words[p]] for keyword in signature.keywords
            }
            paths = sorted(
                {place.path, *likeliest(signature.keywords, holders, FILES_TRIED)} & new.keys()
            )
            for labelled, tree in trees:
                target = Target(place, signature, tree.get(place.path), past)
                options = [
                    (
                        Placement("changed", path, a + 1 - signature.lead, b + 1 + signature.trail),
                        evidence,
                    )
                    for path in paths
                    for (a, b), evidence in observations(target, tree[path])
                ]
                yield view, Example(labelled, tree is not new, options)


def fit(known: list[Example]) -> np.ndarray:
    """A conditional logit: each example chooses one of its options, or none."""
    credits = [[CREDIT[verdict(e.case, p._asdict())] for p, _ in e.options] for e in known]
    rows = [(e, c) for e, c in zip(known, credits, strict=True) if any(c) or not e.case["truth"]]
    seen = np.array([evidence for e, _ in rows for _, evidence in e.options], dtype=float)
    owner = np.array([at for at, (_, c) in enumerate(rows) for _ in c])
    credit = np.array([value for _, c in rows for value in c])
    is_gone = np.array([not e.case["truth"] for e, _ in rows])
    worth = np.array([CUT_WORTH if e.is_cut else 1 for e, _ in rows])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = np.exp(np.clip(seen @ weights, -50, 50))
        total = 1 + np.bincount(owner, odds, len(rows))
        true = is_gone + np.bincount(owner, odds * credit, len(rows))
        slope = seen.T @ (worth[owner] * odds * (1 / total[owner] - credit / true[owner]))
        return worth @ np.log(total / true) + RIDGE * weights @ weights, slope + 2 * RIDGE * weights

    return minimize(loss, np.zeros(seen.shape[1]), jac=True, method="L-BFGS-B").x.round(1)


def judge(example: Example, weights: np.ndarray) -> str:
    found = [
        Candidate(float(weights @ evidence), p.path, Span(p.start, p.end), p)
        for p, evidence in example.options
    ]
    return verdict(example.case, choose(found)._asdict())


def held_out(known: list[Example]) -> Row:
    tally: Counter[str] = Counter()
    for repo in sorted({e.case["repo"] for e in known}):
        weights = fit([e for e in known if e.case["repo"] != repo])
        tally.update(judge(e, weights) for e in known if e.case["repo"] == repo and not e.is_cut)
    return {outcome: percent(tally[outcome], tally.total()) for outcome in ("right", "wrong")}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path)
    parser.add_argument("repos", nargs="+", metavar="OWNER/NAME=GIT_DIR")
    args = parser.parse_args()
    sources, pairs, by_view = open_sources(args.repos), defaultdict(list), defaultdict(list)
    for row in read_rows(args.cases):
        if row["repo"] in sources:
            pairs[row["repo"], row["old"]].append(row)
    for (name, _), group in pairs.items():
        for view, example in examples(sources[name], group):
            by_view[view].append(example)
    fitted = zip(Evidence._fields, *(fit(by_view[view]).tolist() for view in VIEWS), strict=True)
    report = {"weights": {name: pair for name, *pair in fitted}}
    print(json.dumps(report | {view: held_out(by_view[view]) for view in VIEWS}))
