"""The backup file: a zip of the journal's events and the project's Waypost files."""

import io
import json
import re
import time
import zipfile
import zlib
from pathlib import Path
from typing import NamedTuple

from waypost.errors import InputError, StoreError, command_hint
from waypost.layout import CARDS, CONFIG, DISMISSED, IGNORE
from waypost.store import chain
from waypost.store.journal import timestamp
from waypost.store.table import MemoryTable, Table

FORMAT = 1
SETTINGS_FILES = (CONFIG, DISMISSED, IGNORE)

_MANIFEST, _JOURNAL, _FILES = "waypost-backup.json", "journal.jsonl", "files/"
_MAX_BYTES = 4 << 30
_UNREADABLE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError)
_MISSHAPEN = (ValueError, KeyError, TypeError, AttributeError)


class Owner(NamedTuple):
    """The project that a backup was made of."""

    name: str  # of its folder
    first_commits: list[str]


class Archive(NamedTuple):
    events: list[tuple[str, str | None]]  # as `chain.dump` gives them
    head: chain.Head
    files: dict[str, bytes]  # by path from the root
    journal_format: int = chain.FORMAT
    owner: Owner | None = None  # the first release named none
    made: str = ""  # when, in UTC

    def table(self) -> Table:
        table = MemoryTable()
        chain.load(table, self.events)
        return table


def pack(archive: Archive) -> bytes:
    manifest = {"format": FORMAT, "journal_format": archive.journal_format, "head": archive.head}
    manifest["made"] = archive.made or timestamp()
    if archive.owner:
        manifest["project"] = archive.owner._asdict()
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as zipped:
        zipped.writestr(_MANIFEST, json.dumps(manifest))
        zipped.writestr(_JOURNAL, "".join(json.dumps(event) + "\n" for event in archive.events))
        for path, content in archive.files.items():
            zipped.writestr(_FILES + path, content)
    return data.getvalue()


def unpack(file: Path) -> Archive:
    """Checks every checksum, every path and the whole chain."""
    try:
        with zipfile.ZipFile(file) as zipped:
            return _read(zipped)
    except OSError as error:
        raise _bad(file, error.strerror or "it cannot be read") from error
    except chain.BadEvent as error:
        raise _bad(file, f"event {error.seq} of its journal is damaged") from error
    except (*_UNREADABLE, *_MISSHAPEN) as error:
        raise _bad(file, "it is damaged, or is not a Waypost backup") from error


def _read(zipped: zipfile.ZipFile) -> Archive:
    if sum(member.file_size for member in zipped.infolist()) > _MAX_BYTES:
        raise ValueError("too large")
    manifest = json.loads(zipped.read(_MANIFEST))
    if manifest["format"] > FORMAT or manifest["journal_format"] > chain.FORMAT:
        message = "That backup was made by a newer Waypost."
        raise StoreError("store-too-new", message, "Upgrade; nothing was changed.")
    events = [(e, p) for e, p in map(json.loads, zipped.read(_JOURNAL).splitlines())]
    table = MemoryTable()
    chain.load(table, events)
    for _ in chain.verified(table):
        pass
    if chain.head(table) != (head := chain.Head(*manifest["head"])):
        raise chain.BadEvent(len(events) + 1, "it is missing")
    paths = [name[len(_FILES) :] for name in zipped.namelist() if name.startswith(_FILES)]
    card = rf"{re.escape(CARDS)}(?:/[^./\\:][^/\\:]*)+\.[mM][dD]"
    if not all(path in SETTINGS_FILES or re.fullmatch(card, path) for path in paths):
        raise ValueError("a path that no backup has")
    files = {path: zipped.read(_FILES + path) for path in paths}
    named = manifest.get("project")
    owner = Owner(str(named["name"]), list(map(str, named["first_commits"]))) if named else None
    zipped_at = time.mktime((*zipped.getinfo(_MANIFEST).date_time, 0, 0, -1))
    made = str(manifest.get("made") or timestamp(zipped_at))
    return Archive(events, head, files, manifest["journal_format"], owner, made)


def _bad(file: Path, cause: str) -> InputError:
    advice = command_hint("Give a file that {} made. Nothing was changed.", "backup")
    return InputError("bad-backup", f"Cannot use {file}: {cause}.", advice)
