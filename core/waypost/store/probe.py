"""Read a journal that may be damaged, in a child process: a bad page kills whoever reads it."""

import json
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import lmdb

from waypost.errors import StoreError
from waypost.store import chain
from waypost.store.chain import Event
from waypost.store.database import open_file
from waypost.store.table import LmdbTable, Table


class Verdict(NamedTuple):
    events: int  # how many were read before any fault
    fault: str | None = None


def probe(data_file: Path, sealed_head: str = "") -> Verdict:
    """Verify the whole chain, and that it still holds the head that the seal noted."""
    lines, crashed = _run("verify", str(data_file), sealed_head)
    events = max((line for line in lines if isinstance(line, int)), default=0)
    faults = [line for line in lines if isinstance(line, str)]
    if crashed:
        faults.append(f"reading event {events + 1} crashes LMDB")
    return Verdict(events, next(iter(faults), None))


def salvage(data_file: Path, last_seq: int) -> list[Event]:
    """Every event that can still be read and matches its digest, stepping over those that crash."""
    events: list[Event] = []
    start, crashes = 1, 0
    while crashes < 200:
        lines, crashed = _run("salvage", str(data_file), str(start), str(last_seq))
        events += [Event(*line) for line in lines if isinstance(line, list)]
        tried = [line for line in lines if isinstance(line, int)]
        if not (crashed and tried):
            break
        start, crashes = tried[-1] + 1, crashes + 1
    return events


def child_command(module: str, *args: str) -> list[str]:
    # -P keeps the current folder, which may be a hostile clone, off the import path.
    return [sys.executable, "-P", "-m", module, *args]


def run_child(module: str, *args: str) -> "subprocess.CompletedProcess[bytes]":
    command = child_command(module, *args)
    return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=False)


def _run(*args: str) -> tuple[list[Any], bool]:
    done = run_child(__name__, *args)
    return [json.loads(line) for line in done.stdout.split(b"\n")[:-1]], done.returncode != 0


def _verify(table: Table, sealed_head: str) -> Iterator[object]:
    for event in chain.verified(table):
        yield event.seq
    seq, _, digest = sealed_head.partition(" ")
    if seq.isdigit() and chain.hash_at(table, int(seq)) != digest:
        yield f"it no longer holds event {seq}, which was written to it"


def _salvage(table: Table, start: int, last: int) -> Iterator[object]:
    if not last:
        last = chain.head(table).seq
    for seq in range(start, last + 1):
        yield seq
        with suppress(StoreError, lmdb.Error):
            yield chain.read(table, seq)


def _main(job: str, data_file: str, *args: str) -> None:
    try:
        with open_file(Path(data_file), writable=False).begin() as transaction:
            table = LmdbTable(transaction)
            lines = _verify(table, *args) if job == "verify" else _salvage(table, *map(int, args))
            for line in lines:
                print(json.dumps(line), flush=True)
    except chain.BadEvent as error:
        print(json.dumps(f"event {error.seq} is the first bad one ({error.cause})"))
    except StoreError:
        return  # a newer format, which is no damage: the reader will refuse it by name
    except (lmdb.Error, OSError) as error:
        print(json.dumps(f"LMDB cannot read it ({getattr(error, 'reason', error)})"))


if __name__ == "__main__":
    _main(*sys.argv[1:])
