"""Waypost's CPU time at 1,000, 10,000 and 100,000 records, interleaved with its peers'."""

import argparse
import json
import os
import shutil
import statistics
import sys
from collections.abc import Callable
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from typing import Any

import bad_days
import corpus
from measure import McpServer, beside_python, footprint, interleaved, run, spread, timed
from peers import Peers
from stores import WAYPOST, edit_event, flask, tool_event, waypost_store

import waypost
from waypost.project import Project

UNRECORDED = "src/unrecorded.py"
PEER_SIZES = (1_000, 10_000)
FTS5_QUERY = "SELECT title, body FROM note WHERE note MATCH ? ORDER BY bm25(note, 2, 1) LIMIT 10"

Job = Callable[[int], float]


class Bench:
    def __init__(self, work: Path, sizes: list[int], *, with_peers: bool) -> None:
        self.work = work
        self.peers = Peers(work)
        self.roots = {size: waypost_store(work, size) for size in sizes}
        self.peer_sizes = [size for size in sizes if size in PEER_SIZES and with_peers]
        self.words = corpus.common_words(corpus.notes(flask(work), 1_000))
        for root in self.roots.values():
            run([WAYPOST, "status"], root)

    def word(self, number: int) -> str:
        return self.words[number % len(self.words)]

    def one_shot(self) -> Any:
        jobs: dict[str, Job] = {}
        for size, root in self.roots.items():
            jobs |= self._commands(f"waypost {size}", root)
        for size in self.peer_sizes:
            jobs |= self._peer_commands(size)
        return beside_python(jobs)

    def moments(self) -> Any:
        """With 50 dead ends, which is many for a real project."""
        jobs: dict[str, Job] = {}
        for size in (size for size in self.roots if size >= 10_000):
            root = waypost_store(self.work, size, dead_ends=50)
            shutil.copy(Path(shutil.__file__).with_name("glob.py"), root / UNRECORDED)
            run([WAYPOST, "status"], root)
            jobs |= {f"{size}: {name}": job for name, job in self._moments(root).items()}
        return beside_python(jobs)

    def _moments(self, root: Path) -> dict[str, Job]:
        hook = [WAYPOST, "hook", "claude"]

        def silent(event: Callable[[Path, str], str], number: int) -> float:
            cost = footprint(hook, root, event(root, os.urandom(8).hex()))
            if cost.output.strip():
                raise SystemExit(f"The hook spoke: {cost.output[:300]}")
            return cost.ms

        def compile_at(_: int) -> float:
            words = ["compile", "--at", f"{corpus.HOT_FILE}:100"]
            return run([WAYPOST, *words, "--limit", "history=0"], root).ms

        read = partial(tool_event, tool="Read", file_path=str(root / UNRECORDED))
        command = partial(tool_event, tool="Bash", command="pytest -q | tail")
        edit = partial(edit_event, path=UNRECORDED, old="def escape(", new="def quote(")
        return {
            "silent read": partial(silent, read),
            "silent command": partial(silent, command),
            "silent edit": partial(silent, edit),
            "hook that speaks": partial(_hook, hook, root),
            "compile at a place": compile_at,
        }

    def large_repository(self) -> Any:
        root = waypost_store(self.work, 10_000, other_files=50_000)
        run([WAYPOST, "status"], root)
        jobs = self._commands("waypost 10000, 50000 files", root)
        jobs["waypost 10000, 50000 files: check"] = lambda _: run([WAYPOST, "check"], root).ms
        jobs["git status, 50000 files"] = lambda _: run(["git", "status"], root).ms
        return beside_python(jobs)

    def mcp(self) -> Any:
        with ExitStack() as running:
            servers = {
                f"waypost {size}": McpServer([WAYPOST, "mcp"], root, "context")
                for size, root in self.roots.items()
            }
            for size in self.peer_sizes:
                servers |= self._peer_servers(size)
            for server in servers.values():
                running.enter_context(closing(server))
            jobs = {name: partial(self._search, server) for name, server in servers.items()}
            return {name: spread(found) for name, found in interleaved(jobs, 80).items()}

    def in_process(self) -> Any:
        jobs: dict[str, Job] = {}
        for size, root in self.roots.items():
            ours, fts5 = waypost.open_project(root), self.peers.fts5(size)
            jobs[f"waypost {size}"] = lambda n, p=ours: timed(lambda: p.search(self.word(n)))
            jobs[f"fts5 {size}"] = lambda n, db=fts5: timed(
                lambda: db.execute(FTS5_QUERY, [self.word(n)]).fetchall()
            )
        return {name: spread(found) for name, found in interleaved(jobs, 400).items()}

    def rebuild(self) -> Any:
        costs: dict[str, list[Any]] = {}
        for _ in range(3):
            for size, root in self.roots.items():
                shutil.rmtree(Project.open(root).layout.derived)
                cost = footprint([WAYPOST, "search", self.word(0)], root)
                costs.setdefault(f"waypost {size}", []).append(cost)
            for size in self.peer_sizes:
                command = [self.peers.program("legendary", "legendary"), "reindex"]
                cost = footprint(command, self.peers.legendary(size), **self.peers.env)
                costs.setdefault(f"legendary {size}", []).append(cost)
        return {
            name: {
                "seconds": round(statistics.median(cost.ms for cost in found) / 1000, 2),
                "megabytes": round(max(cost.megabytes for cost in found)),
            }
            for name, found in costs.items()
        }

    def editing(self) -> Any:
        root = shutil.copytree(waypost_store(self.work, 10_000), self.work / "editing")
        try:
            script = Path(__file__).parent.with_name("editing.py")
            return json.loads(run([sys.executable, script, root], root).output)
        finally:
            shutil.rmtree(root)

    def _commands(self, label: str, root: Path) -> dict[str, Job]:
        def ask(command: str, number: int) -> float:
            return run([WAYPOST, command, self.word(number)], root).ms

        return {
            f"{label}: hook": lambda n: _hook([WAYPOST, "hook", "claude"], root, n),
            f"{label}: search": partial(ask, "search"),
            f"{label}: compile": partial(ask, "compile"),
        }

    def _peer_commands(self, size: int) -> dict[str, Job]:
        peers, env = self.peers, self.peers.env
        legendary, theirs = peers.program("legendary", "legendary"), peers.legendary(size)
        pjm, log = peers.program("projectmem", "pjm"), peers.projectmem(size)

        def cost(root: Path, *command: object) -> float:
            return run(command, root, **env).ms

        surface = [legendary, "surface", "--repo", theirs]
        return {
            f"legendary {size}: hook": lambda n: _hook(surface, theirs, n, **env),
            f"legendary {size}: search": lambda n: cost(theirs, legendary, "search", self.word(n)),
            f"projectmem {size}: precheck": lambda _: cost(log, pjm, "precheck", corpus.HOT_FILE),
            f"projectmem {size}: search": lambda n: cost(log, pjm, "search", self.word(n)),
        }

    def _peer_servers(self, size: int) -> dict[str, McpServer]:
        peers = self.peers
        theirs, log = peers.legendary(size), peers.projectmem(size)
        legendary = [peers.program("legendary", "legendary"), "mcp", "--repo", theirs]
        pjm = [peers.program("projectmem", "pjm-mcp"), "--root", log]
        node, file = peers.memory_server(size)
        return {
            f"legendary {size}": McpServer(legendary, theirs, "recall", **peers.env),
            f"projectmem {size}": McpServer(pjm, log, "search_events", **peers.env),
            f"reference {size}": McpServer(
                node, self.work, "search_nodes", MEMORY_FILE_PATH=str(file)
            ),
        }

    def _search(self, server: McpServer, number: int) -> float:
        return server.search(self.word(number))


def _hook(command: list[object], root: Path, number: int, **env: str) -> float:
    """In a new conversation each time, so that records are really delivered."""
    cost = footprint(command, root, edit_event(root, os.urandom(8).hex()), **env)
    if number >= 0 and "additionalContext" not in cost.output:
        raise SystemExit(f"{command} delivered nothing: {cost.output[:300]}")
    return cost.ms


def main() -> None:
    parts = ("moments", "one_shot", "mcp", "in_process", "rebuild", "editing", "large_repository")
    parts += tuple(bad_days.CASES)
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument("--sizes", nargs="+", type=int, default=[1_000, 10_000, 100_000])
    parser.add_argument("--no-peers", action="store_true", help="peers need Python 3.12 and Node")
    parser.add_argument("--work", type=Path, default=Path(".cache/bench"), help="keeps the stores")
    args = parser.parse_args()
    bench = Bench(args.work.resolve(), args.sizes, with_peers=not args.no_peers)
    for part in args.only:
        print(f"{part}:")
        case = bad_days.CASES.get(part)
        for name, figures in (case(bench.work) if case else getattr(bench, part)()).items():
            print(f"  {name:42} {json.dumps(figures)}", flush=True)


if __name__ == "__main__":
    main()
