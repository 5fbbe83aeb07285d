"""The same records in other tools' stores. They are installed by name, into the work folder."""

import json
import os
import sqlite3
import time
from pathlib import Path

import corpus
from measure import run
from stores import check_out_flask, flask, once

_PACKAGES = {
    "legendary": (
        "--only-binary=:all:",
        "legendary-mcp==0.2.1",
        "tree-sitter-language-pack==0.13.0",
    ),
    "projectmem": ("projectmem==0.3.4",),
}
_MEMORY_SERVER = "@modelcontextprotocol/server-memory"

_FILL_LEGENDARY = """
import datetime, functools, json, pathlib, sys
from legendary import store
from legendary.anchor import resolve_and_hash
from legendary.models import Anchor, Memory

root, now = pathlib.Path.cwd(), datetime.datetime.now(datetime.UTC)
anchor = functools.cache(lambda path, *at: resolve_and_hash(root, Anchor(file=path, lines=at)))
for number, (_, kind, title, body, *place) in enumerate(json.load(sys.stdin)):
    failed = kind == "deadend"
    store.save(root, Memory(
        id=f"mem-{number:08}", type="episode" if failed else "decision", title=title, body=body,
        created=now, anchors=[anchor(*place)], triggers=[title] if failed else [],
    ))
"""


class Peers:
    def __init__(self, work: Path) -> None:
        self._work = work
        home = str(once(work / "home", lambda _: None))
        self.env = {"HOME": home, "PROJECTMEM_HOME": home}

    def program(self, tool: str, name: str) -> Path:
        def install(folder: Path) -> None:
            run([os.environ.get("PEER_PYTHON", "python3.12"), "-m", "venv", folder], folder)
            run([folder / "bin/pip", "install", *_PACKAGES[tool]], folder)

        return once(self._work / "peers" / tool, install) / "bin" / name

    def legendary(self, size: int) -> Path:
        def build(folder: Path) -> None:
            check_out_flask(self._work, folder)
            run([self.program("legendary", "legendary"), "init"], folder, **self.env)
            python = self.program("legendary", "python")
            run([python, "-c", _FILL_LEGENDARY], folder, json.dumps(self._notes(size)))
            run([self.program("legendary", "legendary"), "reindex"], folder, **self.env)

        return once(self._work / f"legendary-{size}", build)

    def projectmem(self, size: int) -> Path:
        def build(folder: Path) -> None:
            check_out_flask(self._work, folder)
            pjm = self.program("projectmem", "pjm")
            flags = [
                f"--no-{name}" for name in ("watch", "hooks", "global", "backfill", "mcp-config")
            ]
            run([pjm, "init", *flags], folder, **self.env)
            events = [{"type": "issue", "issue_id": "0001", "summary": "Failed attempts"}]
            for note in self._notes(size):
                failed = {"type": "attempt", "outcome": "failed", "issue_id": "0001"}
                event = failed if note.kind == "deadend" else {"type": "decision"}
                summary, location = f"{note.title}. {note.body}", f"{note.path}:{note.start}"
                events.append({**event, "summary": summary, "location": location})
            now = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
            rows = ({"id": f"evt_{n:020x}", "timestamp": now, **e} for n, e in enumerate(events))
            (folder / ".projectmem/events.jsonl").write_text(
                "".join(f"{json.dumps(r)}\n" for r in rows)
            )
            run([pjm, "regenerate"], folder, **self.env)

        return once(self._work / f"projectmem-{size}", build)

    def memory_server(self, size: int) -> tuple[list[object], Path]:
        """Its command, and its store."""

        def install(folder: Path) -> None:
            package = f"{_MEMORY_SERVER}@2026.8.31"
            run(["npm", "install", "--prefix", folder, "--ignore-scripts", package], folder)

        folder = once(self._work / "peers/memory", install)
        rows = (
            {
                "type": "entity",
                "name": n.id,
                "entityType": n.kind,
                "observations": [n.title, n.body],
            }
            for n in self._notes(size)
        )
        (file := self._work / f"memory-{size}.jsonl").write_text("\n".join(map(json.dumps, rows)))
        return ["node", folder / "node_modules" / _MEMORY_SERVER / "dist/index.js"], file

    def fts5(self, size: int) -> sqlite3.Connection:
        def build(folder: Path) -> None:
            with sqlite3.connect(folder / "notes.db") as db:
                db.execute("CREATE VIRTUAL TABLE note USING fts5(title, body, tokenize='porter')")
                db.executemany(
                    "INSERT INTO note VALUES (?, ?)", [n[2:4] for n in self._notes(size)]
                )

        return sqlite3.connect(once(self._work / f"fts5-{size}", build) / "notes.db")

    def _notes(self, size: int) -> list[corpus.Note]:
        return corpus.notes(flask(self._work), size)
