#!/usr/bin/env python3
"""Measure what the index of history costs: to build, to keep, and to search once it is warm.

The history is the newest commits of a repository, or is made up with `git fast-import`.
"""

from __future__ import annotations

import argparse
import json
import os
import random
import statistics
import subprocess
import sys
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path

from harness import ENV, WAYPOST, Row, Scratch, Source, run, scratch

FILES, LINES, RUNS = 2_000, 60, 15
QUERY = "has anyone tried connection reuse after a timeout"


def made_up(commits: int) -> Iterator[bytes]:
    """Each commit rewrites five lines in each of three files. Words follow Zipf's law."""
    chance = random.Random(1)
    vocabulary = ["".join(chance.choices("aeioubcdfglmnprst", k=7)) for _ in range(30_000)]
    vocabulary[20:200:60] = ["connection", "reuse", "timeout"]
    weights = list(accumulate(1 / rank for rank in range(1, len(vocabulary) + 1)))

    def words(count: int) -> list[str]:
        return chance.choices(vocabulary, cum_weights=weights, k=count)

    def data(text: str) -> str:
        return f"data {len(text)}\n{text}\n"

    files = {f"src/m{n % 50}/{vocabulary[n]}.py": ["pass"] * LINES for n in range(FILES)}
    paths = list(files)
    for number in range(commits):
        text = (
            f"commit refs/heads/main\ncommitter A <a@example.com> {10**9 + 3600 * number} +0000\n"
        )
        text += data(f"{' '.join(words(7))}\n\n{' '.join(words(25))}.")
        for path in chance.sample(paths, 3):
            for line in chance.sample(range(LINES), 5):
                files[path][line] = "{}_{} = {}({})".format(*words(4))
            text += f"M 100644 inline {path}\n" + data("\n".join(files[path]))
        yield text.encode()


def fill(repo: Scratch, commits: int, source: Source | None) -> None:
    if source is None:
        with subprocess.Popen(
            ["git", "fast-import", "--quiet"], cwd=repo.root, stdin=subprocess.PIPE, env=ENV
        ) as importer:
            importer.stdin.writelines(made_up(commits))
        head = "main"
    else:
        repo.borrow(source)
        head, *_, oldest = source.git("rev-list", f"-{commits}", "HEAD").decode().split()
        repo.write({".git/shallow": f"{oldest}\n".encode()})
    repo.git("sparse-checkout", "set", "--no-cone", "/.waypost")
    repo.git("reset", "--quiet", "--hard", head)


def cost(repo: Scratch, *command: str) -> tuple[float, int]:
    """Seconds of CPU, with git's, and the peak kilobytes of the largest process."""
    process = subprocess.Popen(command, cwd=repo.root, env=ENV, stdout=subprocess.DEVNULL)
    _, status, used = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{command[0]} failed")
    return used.ru_utime + used.ru_stime, used.ru_maxrss


def measure(commits: int, source: Source | None) -> Row:
    with scratch() as repo:
        fill(repo, commits, source)
        repo.waypost("init", "--no-mine")
        repo.waypost("config", "history.seconds", "3600")
        search = (WAYPOST, "search", QUERY)
        seconds, peak = cost(repo, *search)
        pairs = [(cost(repo, *search), cost(repo, sys.executable, "-c", "")) for _ in range(RUNS)]
        warm, start = (
            statistics.median(cpu for cpu, _ in runs) for runs in zip(*pairs, strict=True)
        )
        run("git", "commit", "--quiet", "--allow-empty", "--message", "One more", cwd=repo.root)
        index = repo.root / ".git/waypost/derived/shared.commits/data.mdb"
        return {
            "commits": int(repo.git("rev-list", "--count", "HEAD^")),
            "build_cpu_s": round(seconds, 1),
            "build_peak_mb": round(peak / 1024),
            "index_mb": round(index.stat().st_size / 2**20, 1),
            "warm_cpu_ms": round(1000 * warm),
            "warm_times_python": round(warm / start, 1),
            "after_a_commit_cpu_ms": round(1000 * cost(repo, *search)[0]),
        }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commits", type=int)
    parser.add_argument("source", nargs="?", type=Path, help="a git directory")
    args = parser.parse_args()
    print(json.dumps(measure(args.commits, args.source and Source(args.source)), indent=2))
