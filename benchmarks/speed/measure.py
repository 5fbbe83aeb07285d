"""CPU time of whole processes, and of single calls to a running server. Linux only."""

import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

# Linux starts a child's peak memory at its parent's, so the parent has to be small. As a
# subreaper it also inherits, and waits for, any worker that outlives the command.
_SMALL_PARENT = """
import contextlib, ctypes, os, resource, sys
ctypes.CDLL(None).prctl(36, 1)
_, status = os.waitpid(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ), 0)
with contextlib.suppress(ChildProcessError):
    while os.wait():
        pass
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print("", 1000 * (usage.ru_utime + usage.ru_stime), usage.ru_maxrss / 1024)
sys.exit(os.waitstatus_to_exitcode(status))
"""


class Cost(NamedTuple):
    ms: float
    output: str


class Footprint(NamedTuple):
    ms: float
    megabytes: float
    output: str


def run(command: Sequence[object], cwd: Path, stdin: str = "", **env: str) -> Cost:
    """The process and the children that it waits for."""
    pipes: Any = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    words = [str(word) for word in command]
    with subprocess.Popen(words, cwd=cwd, env=os.environ | env, text=True, **pipes) as process:
        process.stdin.write(stdin)
        process.stdin.close()
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 1):
        raise SystemExit(f"{' '.join(words)} failed: {output[-500:]}")
    return Cost(1000 * (usage.ru_utime + usage.ru_stime), output)


def footprint(command: Sequence[object], cwd: Path, stdin: str = "", **env: str) -> Footprint:
    """The process and everything that it starts, however long that lives."""
    printed = run([sys.executable, "-S", "-c", _SMALL_PARENT, *command], cwd, stdin, **env).output
    output, ms, megabytes = printed.rsplit(" ", 2)
    return Footprint(float(ms), float(megabytes), output)


def interleaved(jobs: Mapping[str, Callable[[int], float]], rounds: int) -> dict[str, list[float]]:
    """Every job once in each round, so that a busy moment costs them all alike."""
    samples: dict[str, list[float]] = {name: [] for name in jobs}
    for number in range(-2, rounds):  # two rounds warm the caches
        for name, job in jobs.items():
            cost = job(number)
            if number >= 0:
                samples[name].append(cost)
    return samples


def timed(call: Callable[[], object]) -> float:
    start = time.process_time()
    if not call():
        raise SystemExit("a timed search found nothing")
    return 1000 * (time.process_time() - start)


def spread(samples: list[float]) -> dict[str, float]:
    p95 = statistics.quantiles(samples, n=20)[-1]
    return {"p50_ms": round(statistics.median(samples), 2), "p95_ms": round(p95, 2)}


def beside(samples: list[float], floor: list[float]) -> dict[str, float]:
    ratio = statistics.median(ours / base for ours, base in zip(samples, floor, strict=True))
    return {"ms": round(statistics.median(samples), 1), "times_python": round(ratio, 1)}


def beside_python(jobs: Mapping[str, Callable[[int], float]]) -> dict[str, dict[str, float]]:
    """Each job's cost, and its ratio to the start of Python in the same round."""
    floor = {"python": lambda _: run([sys.executable, "-c", "pass"], Path.cwd()).ms}
    samples = interleaved({**floor, **jobs}, 21)
    return {name: beside(found, samples["python"]) for name, found in samples.items()}


class McpServer:
    """A running server, asked with bare JSON-RPC so that no client library is measured."""

    def __init__(self, command: Sequence[object], cwd: Path, tool: str, **env: str) -> None:
        self._tool = tool
        self._process: Any = subprocess.Popen(
            [str(word) for word in command],
            cwd=cwd,
            env=os.environ | env,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
        )
        client = {"name": "benchmark", "version": "1"}
        hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}
        self._ask("initialize", hello)
        self._send({"method": "notifications/initialized"})

    def search(self, word: str) -> float:
        clock = (~self._process.pid << 3) | 2  # Linux's id for another process's CPU clock
        start = time.clock_gettime(clock)
        answer = self._ask("tools/call", {"name": self._tool, "arguments": {"query": word}})
        cost = 1000 * (time.clock_gettime(clock) - start)
        if answer.get("isError") or word[:4] not in json.dumps(answer).lower():
            raise SystemExit(f"{self._tool} found nothing for {word}: {str(answer)[:300]}")
        return cost

    def close(self) -> None:
        self._process.kill()
        self._process.communicate()

    def _send(self, message: dict[str, Any]) -> None:
        print(json.dumps({"jsonrpc": "2.0", **message}), file=self._process.stdin, flush=True)

    def _ask(self, method: str, params: dict[str, Any]) -> Any:
        self._send({"id": 1, "method": method, "params": params})
        while "id" not in (message := json.loads(self._process.stdout.readline())):
            pass
        return message["result"]
