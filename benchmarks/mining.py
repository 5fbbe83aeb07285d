#!/usr/bin/env python3
"""Time `waypost mine` on a whole history, beside what git needs to show the same commits.

The floor is `git log -p` over the reverts plus one `git log` over everything. Figures are the
medians of interleaved runs, in seconds of CPU, with child processes included.
"""

from __future__ import annotations

import argparse
import json
import os
import shutil
import statistics
from pathlib import Path

from harness import WAYPOST, Scratch, run, scratch

REVERTS = "--grep=This reverts commit"


def cpu(repo: Scratch, *command: str, stdin: bytes = b"") -> float:
    start = os.times()
    run(*command, cwd=repo.root, stdin=stdin)
    end = os.times()
    return end.children_user + end.children_system - start.children_user - start.children_system


def forget(repo: Scratch) -> None:
    shutil.rmtree(repo.root / ".git/waypost", ignore_errors=True)
    (repo.root / ".git/waypost.seal").unlink(missing_ok=True)
    (repo.root / ".waypost/cards").mkdir(parents=True, exist_ok=True)


def measure(git_dir: Path, rounds: int) -> dict[str, float]:
    with scratch() as repo:
        shutil.rmtree(repo.root / ".git")
        repo.git("clone", "--quiet", "--shared", "--no-checkout", str(git_dir.resolve()), ".")
        # A mirror may lack its largest files.
        run("git", "read-tree", "HEAD", cwd=repo.root)
        run("git", "checkout-index", "--all", "--index", cwd=repo.root, ok=(0, 1))
        listed = repo.git("log", "--format=%H", REVERTS).encode()
        runs = []
        for _ in range(rounds):
            forget(repo)
            runs.append(
                {
                    "mine": cpu(repo, WAYPOST, "mine"),
                    "log": cpu(repo, "git", "log"),
                    "reverts": cpu(repo, "git", "log", "-p", REVERTS),
                    "listed": cpu(repo, "git", "log", "-p", "--no-walk", "--stdin", stdin=listed),
                }
            )
    took = {name: statistics.median(times[name] for times in runs) for name in runs[0]}
    took["ratio"] = took["mine"] / (took["log"] + took["reverts"])
    took["ratio_to_listed"] = took["mine"] / (took["log"] + took["listed"])
    return {name: round(value, 2) for name, value in took.items()}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("git_dir", type=Path)
    parser.add_argument("--rounds", type=int, default=5)
    args = parser.parse_args()
    print(json.dumps(measure(args.git_dir, args.rounds), indent=2))
