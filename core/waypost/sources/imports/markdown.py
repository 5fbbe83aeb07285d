"""Notes in Markdown, such as `LEARNINGS.md` or `memory-bank/`: each entry becomes a candidate."""

import re
from collections import Counter

from waypost import limits
from waypost.privacy.display import one_line
from waypost.records import ids
from waypost.records.card import validate
from waypost.repo.worktree import Worktree
from waypost.sources.adr import fields, names
from waypost.sources.adr import vocabulary as words
from waypost.sources.adr.document import Document
from waypost.sources.adr.entries import RawEntry, entries_of
from waypost.sources.adr.guides import is_left_blank
from waypost.sources.adr.logs import LogEntry, is_unfilled
from waypost.sources.adr.markup import plain
from waypost.sources.adr.mentions import named_paths
from waypost.sources.adr.status import has_status, status_of
from waypost.sources.imports.batch import Arrival, Batch, unreadable
from waypost.sources.imports.folder import Folder
from waypost.sources.parsing.prose import TITLE_WIDTH
from waypost.values.pin import Pin, Place
from waypost.values.record import Kind, Origin, Record, Status

SUFFIXES = (".md", ".markdown", ".mdx", ".mdc")

# What a file's name, or a heading above an entry, says of its kind.
_KINDS = {
    Kind.DEADEND: r"(?:\w+ )?(?:dead ?ends?|failed (?:attempts|approaches|experiments))"
    r"|(?:what|things that|approaches that) (?:did ?n.?t|did not|does ?n.?t) work|what failed",
    Kind.RISK: r"(?:\w+ )?risks?|known (?:issues|problems|limitations)",
    Kind.DECISION: r"(?:\w+ ){0,2}decisions?(?: log| records?| made)?",
}
_CONTENTS = "contents, table of contents, toc, index"
# A heading this short, such as `Overview`, means nothing without the one above it.
_BARE_HEADING_WORDS = 2
# What stands over a list of entries is worth keeping only if it is more than a line about them.
_INTRO_WORDS = 25


def read_notes(folder: Folder, tree: Worktree, batch: Batch) -> None:
    read_named_notes(folder, folder.files(*SUFFIXES), tree, batch)


def read_named_notes(folder: Folder, files: list[str], tree: Worktree, batch: Batch) -> None:
    own = set(map(folder.where, files))
    for name in files:
        with batch.item(where := folder.where(name)):
            if tree.ignore.ignores(where):
                raise unreadable("Its path is ignored.")
            text = folder.text(name)
            limits.require_within("It", len(text), limits.SOURCE_BYTES, "characters", "Split it.")
            document = Document.parse(where, text)
            entries = list(filter(_says_something, entries_of(document)))
            entries = [
                e for e in entries if e.heading.title or not is_left_blank(LogEntry(where, e))
            ]
            if not entries:
                raise unreadable("It has only headings, or nothing.")
            seen = Counter[str]()
            for entry in entries:
                with batch.item(at := f"{where}:{entry.line}"):
                    note = LogEntry(where, entry)
                    title = _title(entry, note, document)
                    seen[title] += 1
                    source = f"markdown:{where}:{title}:{seen[title]}"
                    paths = dict.fromkeys(map(folder.from_root, named_paths(note)))
                    found = [path for path in paths if path not in own and tree.exists(path)]
                    batch.arrivals.append(Arrival(at, _record(entry, note, title, source, found)))


def _record(entry: RawEntry, note: LogEntry, title: str, source: str, paths: list[str]) -> Record:
    kind, status = _kind(entry, note), status_of(note).value
    # An ADR that states no status binds. A note does not.
    is_stated = has_status(note) or status != Status.VERIFIED
    return Record(
        id=ids.mint(kind, title, source),
        kind=kind,
        title=title,
        body=fields.body_of(note) if kind == Kind.DECISION else _as_written(note),
        status=status if is_stated else Status.CANDIDATE,
        created=fields.date_of(note),
        tags=fields.tags_of(note),
        pins=tuple(Pin(Place(path)) for path in paths),
        origin=Origin("import", path=note.path),
    )


def _says_something(entry: RawEntry) -> bool:
    prose = [
        line.text for line in entry.lines if not re.fullmatch(r"\W*(?:\[.*\]\(#.*\))?", line.text)
    ]
    if is_unfilled(entry) or words.is_one_of(_CONTENTS, entry.heading.title):
        return False
    if entry.is_intro:
        return len(" ".join(prose).split()) >= _INTRO_WORDS
    is_an_item = any(line.number == entry.line for line in entry.lines)
    return bool(prose) or (is_an_item and " " in entry.heading.title)


def _title(entry: RawEntry, note: LogEntry, document: Document) -> str:
    """The entry's own, with what it stands under if that says too little."""
    title = fields.title_of(note)
    given = [
        text
        for f in document.labelled("title, description")
        if f in document.given
        for text in f.values
    ]
    if given and entry.line == 1 and not entry.heading.title:  # what comes before any heading
        title = given[0]
    summaries = [text for field in note.labelled("summary") for text in field.values[:1]]
    if len(title.split()) <= _BARE_HEADING_WORDS and summaries:
        title = plain(summaries[0]).removesuffix(".")
    elif len(title.split()) <= _BARE_HEADING_WORDS and not entry.is_marked:
        above = [plain(heading.title) for heading in entry.under if heading.title]
        subject = (*above[-1:], *given, names.as_title(document.name))[0]
        title = title if words.folded(subject) == words.folded(title) else f"{subject}: {title}"
    return validate.title(one_line(title, TITLE_WIDTH))


def _kind(entry: RawEntry, note: LogEntry) -> Kind:
    """The nearest heading that names a kind decides, and then the file's name."""
    if note.labelled("decision"):
        return Kind.DECISION
    headings = [words.folded(h.title) for h in (entry.heading, *reversed(entry.under))]
    for name in (*headings, names.spaced(names.name_of(note.path))):
        for kind, pattern in _KINDS.items():
            if re.fullmatch(pattern, name):
                return kind
    return Kind.KNOWLEDGE


def _as_written(note: LogEntry) -> str:
    lines = (
        f"{'#' * line.level} {line.text}" if line.level else line.text for line in note.lines[1:]
    )
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip("\n")
