"""The language server while someone types, beside a pygls server that does nothing.

    python benchmarks/editing.py PROJECT [--keys]

It adds a 5,000-line file with 50 pins to PROJECT, and dead ends up to 1,000: give it a copy.
The code is Python's own standard library. CPU time and memory are read from Linux's /proc.
"""

import ast
import json
import os
import shutil
import statistics
import subprocess
import sys
import sysconfig
import textwrap
import time
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path
from typing import Any

from waypost.progress import no_progress
from waypost.project import Project
from waypost.records.index import schema
from waypost.repo.blobs import FileEdit
from waypost.text.source import SourceText
from waypost.tripwires import fingerprint
from waypost.tripwires.sketching import sketch
from waypost.values.pin import Place
from waypost.values.record import Record

FILE, LINES, PINS, DEAD_ENDS = "edited.py", 5_000, 50, 1_000
STARTS, IDLE_SECONDS = 7, 65
TYPED = "        total = sum(part.size for part in parts if part)\n"
LIBRARY = Path(sysconfig.get_path("stdlib"))

WAYPOST = [sys.executable, "-m", "waypost_server", "lsp"]
BARE = [
    sys.executable,
    "-c",
    """
from lsprotocol import types as t
from pygls.lsp.server import LanguageServer
server = LanguageServer("bare", "0")
top = t.Range(t.Position(0, 0), t.Position(0, 0))
server.feature(t.TEXT_DOCUMENT_CODE_LENS)(lambda params: [t.CodeLens(top)])
@server.feature(t.TEXT_DOCUMENT_DID_CHANGE)
def changed(params):
    uri, version = params.text_document.uri, params.text_document.version
    server.text_document_publish_diagnostics(t.PublishDiagnosticsParams(uri, [], version))
server.start_io()
""",
]


def functions(source: str) -> Iterator[ast.FunctionDef]:
    nodes = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.FunctionDef))
    return (node for node in nodes if 8 <= (node.end_lineno or 0) - node.lineno <= 40)


def attempts() -> Iterator[tuple[str, str, str]]:
    """Real functions as if each had been abandoned: a name, the code, and its fingerprint."""
    for file in sorted(LIBRARY.glob("[a-z]*.py")):
        source = file.read_text(encoding="utf-8")
        lines = source.split("\n")
        for node in functions(source):
            code = textwrap.dedent("\n".join(lines[node.lineno - 1 : node.end_lineno]))
            found = sketch([FileEdit(SourceText(file.name, ""), SourceText(file.name, code))])
            if found and found[0].size >= 30:
                yield f"{file.stem}.{node.name}", code, fingerprint.encode(s.part for s in found)


def commit(root: Path, file: str) -> None:
    who = ("-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com")
    for words in (("add", file), (*who, "commit", "--quiet", "--message", "Add a long file")):
        subprocess.run(["git", *words], cwd=root, check=True)


def prepare(root: Path) -> list[int]:
    """Returns the line that each pin ends on."""
    source = (LIBRARY / "_pydecimal.py").read_text(encoding="utf-8")
    (root / FILE).write_text("\n".join(source.split("\n")[:LINES]) + "\n", encoding="utf-8")
    spans = sorted((n.lineno, n.end_lineno or 0) for n in functions(source))
    spans = [span for span in spans if span[1] < LINES]
    spans = [spans[number * len(spans) // PINS] for number in range(PINS)]
    project = Project.open(root)
    if not project.catalog.get("editing-0"):
        missing = max(1, DEAD_ENDS - project.catalog.count(schema.KIND + "deadend"))
        kinds = ("decision", "knowledge", "deadend")
        records = [
            Record(f"editing-{n}", kinds[n % 3], f"Rounding rule {n}", "It keeps sums exact.")
            for n in range(PINS)
        ]
        pins = (project.editor.capture(Place(FILE, None, *span)) for span in spans)
        records = [record._replace(pins=(pin,)) for record, pin in zip(records, pins, strict=True)]
        records += [
            Record(f"attempt-{n}", "deadend", f"Rewrite {name}", "Too slow.", fingerprint=hashes)
            for n, (name, _, hashes) in enumerate(islice(attempts(), missing))
        ]
        project.editor.add_many(records, "added", no_progress)
        commit(root, FILE)
    time.sleep(0.1)  # the index trusts a card only once it is older than a tick of the clock
    project.refresh(sweep=True)
    project.views.refresh_moved_pins()
    return [end for _, end in spans]


class Client:
    """An editor with the file open, up to its first lens."""

    def __init__(self, command: list[str], root: Path, file: str = FILE) -> None:
        self.document = {"uri": (root / file).as_uri()}
        self.published: dict[str, Any] = {}
        self.numbers = count(1)
        text, began = (root / file).read_text(encoding="utf-8"), time.perf_counter()
        self.server = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        can = {"textDocument": {"codeLens": {}}}
        self.ask("initialize", processId=os.getpid(), rootUri=root.as_uri(), capabilities=can)
        self.send(method="initialized", params={})
        opened = {**self.document, "languageId": "python", "version": 0, "text": text}
        self.send(method="textDocument/didOpen", params={"textDocument": opened})
        self.lenses = self.ask("textDocument/codeLens", textDocument=self.document)
        self.start = 1000 * (time.perf_counter() - began), self.cpu()

    def send(self, **message: Any) -> None:
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.server.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self.server.stdin.flush()

    def receive(self) -> dict[str, Any]:
        headers = list(iter(lambda: self.server.stdout.readline().strip(), b""))
        message = json.loads(self.server.stdout.read(int(headers[0].split()[1])))
        if message.get("method") == "textDocument/publishDiagnostics":
            self.published = message["params"]
        return message

    def ask(self, method: str, **params: Any) -> Any:
        self.send(id=(number := next(self.numbers)), method=method, params=params)
        while (message := self.receive()).get("id") != number:
            pass
        return message["result"]

    def insert(self, text: str, line: int, column: int, until_line: int = 0) -> tuple[float, float]:
        """The time and the CPU time until the edit's lenses and diagnostics are both back."""
        at, version = {"line": line, "character": column}, next(self.numbers)
        end = {"line": until_line, "character": 0} if until_line else at
        params = {
            "textDocument": {**self.document, "version": version},
            "contentChanges": [{"range": {"start": at, "end": end}, "text": text}],
        }
        cpu, began = self.cpu(), time.perf_counter()
        self.send(method="textDocument/didChange", params=params)
        self.lenses = self.ask("textDocument/codeLens", textDocument=self.document)
        while self.published.get("version") != version:
            self.receive()
        return 1000 * (time.perf_counter() - began), self.cpu() - cpu

    def cpu(self) -> float:
        """In milliseconds, over all threads."""
        threads = Path(f"/proc/{self.server.pid}/task").glob("*/schedstat")
        return sum(int(file.read_text().split()[0]) for file in threads) / 1e6

    def megabytes(self) -> int:
        """At its peak, mapped stores included."""
        status = Path(f"/proc/{self.server.pid}/status").read_text()
        return round(int(status.partition("VmHWM:")[2].split()[0]) / 1024)

    def rest(self) -> None:
        """Until the work that follows a start is over."""
        before = -1e9
        while (now := self.cpu()) - before > 20:
            before = now
            time.sleep(2)

    def quit(self) -> None:
        self.server.communicate()


def figures(samples: list[tuple[float, float]], percentile: int) -> dict[str, float]:
    wall, cpu = (
        statistics.quantiles(values, n=100, method="inclusive")[percentile - 1]
        for values in zip(*samples, strict=True)
    )
    return {"ms": round(wall, 1), "cpu_ms": round(cpu, 1)}


def beside_bare(ours: dict[str, float], bare: dict[str, float]) -> dict[str, Any]:
    return {**ours, "bare": bare, "cpu_ratio": round(ours["cpu_ms"] / bare["cpu_ms"], 2)}


def starts(root: Path) -> dict[str, Any]:
    samples: list[list[tuple[float, float]]] = [[], []]
    for _ in range(STARTS):
        for found, command in zip(samples, (WAYPOST, BARE), strict=True):
            client = Client(command, root)
            client.quit()
            found.append(client.start)
            assert len(client.lenses) == (PINS if command is WAYPOST else 1)
    return beside_bare(*(figures(found, 50) for found in samples))


def type_a_line(client: Client, line: int) -> list[tuple[float, float]]:
    client.insert("\n", line - 1, 0)
    return [client.insert(key, line - 1, at) for at, key in enumerate(TYPED.rstrip())]


def typing(clients: list[Client], lines: list[int]) -> dict[str, Any]:
    """A line typed key by key inside each of some pins, from the bottom of the file up."""
    samples: list[list[tuple[float, float]]] = [[], []]
    for line in sorted(lines, reverse=True):
        for found, client in zip(samples, clients, strict=True):
            found += type_a_line(client, line)
    assert len(clients[0].lenses) == PINS
    return beside_bare(*(figures(found, 95) for found in samples))


def by_length(root: Path) -> dict[str, Any]:
    """The same keys in a short file and in a very long one, each with five pins."""
    source = (LIBRARY / "_pydecimal.py").read_text(encoding="utf-8")
    lines = "".join(source.replace("self", f"self{copy}") for copy in range(5)).split("\n")
    clients = {}
    for length in (500, 25_000):
        file, ends = f"lines_{length}.py", range(length - 50, 0, -length // 5)
        if not (root / file).exists():
            (root / file).write_text("\n".join(lines[:length]) + "\n", encoding="utf-8")
            commit(root, file)
            project = Project.open(root)
            pins = (project.editor.capture(Place(file, None, end - 12, end)) for end in ends)
            rules = [
                Record(f"rule-{length}-{n}", "knowledge", "Rule", pins=(p,))
                for n, p in enumerate(pins)
            ]
            project.editor.add_many(rules, "added", no_progress)
        clients[Client(WAYPOST, root, file)] = ends
    samples: list[list[tuple[float, float]]] = [[], []]
    for client in clients:
        client.rest()
    for number in range(5):
        for found, (client, ends) in zip(samples, clients.items(), strict=True):
            found += type_a_line(client, ends[number] - 2)
    for client in clients:
        assert len(client.lenses) == 5
        client.quit()
    short, long = (figures(found, 50) for found in samples)
    return {"500": short, "25000": long, "cpu_ratio": round(long["cpu_ms"] / short["cpu_ms"], 2)}


def long_session(root: Path, lines: list[int]) -> dict[str, int]:
    """Peak megabytes as 20,000 keys are typed: lines that all differ, each deleted in the end."""
    client, peaks = Client(WAYPOST, root), {}
    client.rest()
    for number in range(400):
        line = lines[number % len(lines)] - 1
        client.insert("\n", line, 0)
        for at, key in enumerate(
            f"        total_{number:03} = sum(part.size for part in parts)"[:48]
        ):
            client.insert(key, line, at)
        client.insert("", line, 0, until_line=line + 1)
        if number % 100 == 99:
            peaks[f"megabytes at {50 * (number + 1)}"] = client.megabytes()
    client.quit()
    return peaks


def cold_start(root: Path) -> dict[str, Any]:
    shutil.rmtree(Project.open(root).layout.derived)
    client = Client(WAYPOST, root)
    while not client.ask("textDocument/codeLens", textDocument=client.document):
        time.sleep(0.2)
    client.rest()
    megabytes = client.megabytes()
    client.quit()
    return {"megabytes": megabytes}


def measure(root: Path, *, only_keys: bool) -> dict[str, Any]:
    ends = prepare(root)
    result = {"a key by the file's length, median": by_length(root)}
    ours, bare = clients = [Client(WAYPOST, root), Client(BARE, root)]
    ours.rest()
    result["edit to lenses and diagnostics, p95"] = typing(clients, ends[25::5])
    for client in clients:
        client.insert(f"{next(attempts())[1]}\n", ends[24], 0)
    assert any(found["severity"] == 2 for found in ours.published["diagnostics"])
    result["the same while a dead end is back, p95"] = typing(clients, ends[:24:5])

    if only_keys:
        ours.quit(), bare.quit()
        return result
    ours.rest()
    before = ours.cpu()
    time.sleep(IDLE_SECONDS)
    result["idle CPU"] = {"percent": round((ours.cpu() - before) / IDLE_SECONDS / 10, 2)}
    result["peak memory"] = {"megabytes": ours.megabytes(), "bare": bare.megabytes()}
    ours.ask("workspace/executeCommand", command="waypost.review", arguments=[])
    result["peak memory with the inbox"] = {"megabytes": ours.megabytes()}
    for client in clients:
        client.quit()
    result["start to first lens, median"] = starts(root)
    result["a long session"] = long_session(root, ends)
    return result | {"peak memory from no index": cold_start(root)}


if __name__ == "__main__":
    if len(sys.argv) < 2 or sys.argv[2:] not in ([], ["--keys"]):
        sys.exit(__doc__)
    print(json.dumps(measure(Path(sys.argv[1]).resolve(), only_keys=len(sys.argv) > 2), indent=2))
