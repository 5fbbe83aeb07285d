"""Read a journal that may be damaged, in a child process: a bad page kills whoever reads it."""

import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import lmdb

from waypost.errors import StoreError
from waypost.store import chain
from waypost.store.chain import Head
from waypost.store.checked import CheckedTable, UncheckedTable, has_checksums
from waypost.store.environment import open_file

_CHAIN_HOLDS, _CHECKSUMS_HOLD = ["chain"], ["checksums"]


class Verdict(NamedTuple):
    events: int  # how many were read before any fault
    fault: str | None = None
    checksums_hold: bool = True  # if only they do not, a sound journal needs new ones


def probe(data_file: Path, sealed: Head) -> Verdict:
    """Verify the whole chain, and that it still holds the head that the seal noted."""
    done = run_child(__name__, str(data_file), str(sealed.seq), sealed.hash)
    lines = [json.loads(line) for line in done.stdout.split(b"\n")[:-1]]
    events = max((line for line in lines if isinstance(line, int)), default=0)
    if _CHAIN_HOLDS in lines:
        return Verdict(events, None, _CHECKSUMS_HOLD in lines)
    faults = [line for line in lines if isinstance(line, str)]
    if done.returncode:
        faults.append(f"reading event {events + 1} crashes LMDB")
    return Verdict(events, next(iter(faults), None))


def child_command(module: str, *args: str) -> list[str]:
    # -P keeps the current folder, which may be a hostile clone, off the import path.
    return [sys.executable, "-P", "-m", module, *args]


def run_child(module: str, *args: str) -> "subprocess.CompletedProcess[bytes]":
    command = child_command(module, *args)
    return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=False)


def _findings(transaction: "lmdb.Transaction[bytes]", sealed: Head) -> Iterator[object]:
    table, checked = UncheckedTable(transaction), CheckedTable(transaction)
    if has_checksums(transaction):
        chain.stored_format(checked)  # the one value that the chain does not cover
    for event in chain.verified(table):
        yield event.seq
    if chain.hash_at(table, sealed.seq) != sealed.hash:
        yield f"it no longer holds event {sealed.seq}, which was written to it"
        return
    if any(table.get(key) != value for key, value in table.scan(b"")):
        yield "its keys are out of order"
        return
    yield _CHAIN_HOLDS
    if has_checksums(transaction) and all(checked.get(key) for key, _ in checked.scan(b"")):
        yield _CHECKSUMS_HOLD


def _main(data_file: str, seq: str, hash: str) -> None:
    try:
        with open_file(Path(data_file), writable=False) as env, env.begin() as transaction:
            for line in _findings(transaction, Head(int(seq), hash)):
                print(json.dumps(line), flush=True)
    except chain.BadEvent as error:
        print(json.dumps(f"event {error.seq} is the first bad one ({error.fault})"))
    except StoreError:
        return  # a newer format, which is no damage: the reader will refuse it by name
    except (lmdb.Error, OSError) as error:
        print(json.dumps(f"LMDB cannot read it ({getattr(error, 'reason', error)})"))


if __name__ == "__main__":
    _main(*sys.argv[1:])
