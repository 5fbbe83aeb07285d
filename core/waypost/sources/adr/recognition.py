"""Which documents are decision records, and which folders hold them."""

import posixpath
import re
from collections.abc import Iterable, Sequence
from itertools import groupby

from waypost.files import read_text
from waypost.repo.worktree import Worktree
from waypost.sources.adr import names
from waypost.sources.adr import vocabulary as words
from waypost.sources.adr.document import Document
from waypost.sources.adr.fields import written_title
from waypost.sources.adr.guides import teaches
from waypost.sources.adr.logs import entries_in
from waypost.sources.adr.lookalikes import is_elsewhere, is_lookalike
from waypost.sources.adr.markup import SUFFIXES
from waypost.sources.adr.status import has_status, states_its_status

# Enough of a folder to tell what it holds, so that `init` need not read a whole website.
_SAMPLE = 8
# Records at the root make it the folder, and all below it is read: only where that is little.
_SMALL_REPOSITORY = 300


def records_among(documents: Iterable[Document], chosen: Sequence[str] = ()) -> list[Document]:
    """The documents that are decision records.

    Each is judged beside its neighbours. `chosen` folders are known to be meant for records.
    """
    found = []
    for folder, group in groupby(sorted(documents, key=_folder_of), _folder_of):
        possible = [document for document in group if not _is_scaffolding(document)]
        possible = [document for document in possible if not is_lookalike(document, possible)]
        shaped = {document for document in possible if _has_the_shape(document)}
        numbered = {document for document in possible if document.number is not None}
        is_meant = (folder or ".") in chosen
        if is_meant or _is_named(folder) or 2 * len(shaped) >= len(numbered):
            # A date alone may as well be a meeting's.
            shaped |= {d for d in numbered if not _is_dated(d) or _has_any_section(d)}
        if is_meant and not numbered:
            # Without numbers, one section is sign enough; where none has the shape, a title is.
            loose = [
                d for d in possible if posixpath.dirname(d.path) == folder and written_title(d)
            ]
            shaped |= {d for d in loose if not shaped or _has_any_section(d)}
        found += [document for document in possible if document in shaped or _says_adr(document)]
    # What lies in a record's own folder, and has no status, is attached to that record.
    homes = ((posixpath.dirname(d.path), _folder_of(d)) for d in found if has_status(d))
    own = {folder for folder, home in homes if folder != home}
    found = [d for d in found if has_status(d) or _folder_of(d) not in own]
    return sorted(found, key=lambda document: document.path)


def discover(tree: Worktree, paths: Sequence[str]) -> list[str]:
    """The topmost folders of decision records among the project's files, and the logs."""
    by_folder: dict[str, list[str]] = {}
    for path in paths:
        if path.lower().endswith(SUFFIXES):
            by_folder.setdefault(home_of(path), []).append(path)
    by_folder = {f: own for f, own in by_folder.items() if not is_elsewhere(f.split("/"))}
    found = {
        _topmost(folder) for folder, own in by_folder.items() if _holds_records(tree, folder, own)
    }
    found |= {path for own in by_folder.values() for path in own if _is_a_log(tree, path)}
    declared = posixpath.normpath(read_text(tree.root, ".adr-dir").strip().replace("\\", "/"))
    found |= {declared} & by_folder.keys()
    if len(paths) > _SMALL_REPOSITORY:
        found.discard("")
    return outermost(folder or "." for folder in found)


def outermost(folders: Iterable[str]) -> list[str]:
    folders = set(folders)
    if "." in folders:
        return ["."]
    return sorted(f for f in folders if not any(f.startswith(f"{other}/") for other in folders))


def _holds_records(tree: Worktree, folder: str, paths: list[str]) -> bool:
    is_named = _is_named(folder)
    likely = [path for path in paths if names.number_of(names.name_of(path)) is not None]
    likely.sort(key=lambda path: not names.says_adr(names.name_of(path)))
    texts = filter(None, map(tree.read, (likely or (paths if is_named else []))[:_SAMPLE]))
    documents = [Document.parse(text.path, text.text) for text in texts]
    records = records_among(documents)
    if is_named and any(word.endswith(("adr", "adrs")) for word in folder.lower().split("/")):
        return bool(records_among(documents, [folder]))
    if is_named:  # `decisions` may be about anything
        return any(_says_adr(record) or _has_status_or_decision(record) for record in records)
    # Proposals and specifications have numbers and statuses too, but no section for the decision.
    certain = [r for r in records if _says_adr(r) or (has_status(r) and _has_a_decision(r))]
    return 2 * len(certain) > len(documents)


def _is_a_log(tree: Worktree, path: str) -> bool:
    if not (names.is_log(path) and (text := tree.read(path))):
        return False
    log = Document.parse(path, text.text)
    entries = entries_in(log)
    if all(entry.doubt for entry in entries) and teaches(log):
        return False
    # A page called `decisions` may be about anything, and one called `ADR` about writing them.
    is_vague = re.fullmatch(r"decisions|(?i:(?!.*log).*adr.*)", names.name_of(path))
    return any(not is_vague or (entry.is_marked and not entry.doubt) for entry in entries)


def _is_dated(document: Document) -> bool:
    return bool(re.match(r"(?:19|20)\d\d[-_.]?\d\d[-_.]?\d\d", document.name))


def _is_named(folder: str) -> bool:
    return any(map(names.is_adr_folder, folder.split("/")))


def _topmost(folder: str) -> str:
    """The highest folder that is meant for these records.

    `docs/adr/storage` belongs to `docs/adr`, where the next record may appear.
    """
    parts = folder.split("/")
    depth = next((n for n, part in enumerate(parts, 1) if names.is_adr_folder(part)), len(parts))
    return "/".join(parts[:depth])


def _folder_of(document: Document) -> str:
    return home_of(document.path)


def home_of(path: str) -> str:
    """The folder that holds a record. For `7/index.md`, that is the one above."""
    folder, file = posixpath.split(path)
    return folder if file.startswith(f"{names.name_of(path)}.") else posixpath.dirname(folder)


def _says_adr(document: Document) -> bool:
    return names.says_adr(document.name) or names.says_adr(written_title(document))


def _is_scaffolding(document: Document) -> bool:
    name, title = document.name, written_title(document)
    in_templates = names.is_template(posixpath.basename(_folder_of(document)))
    if (
        in_templates
        or names.is_template(name)
        or names.is_guide(name)
        or names.is_log(document.path)
    ):
        return True
    if not any(line.text.strip() for line in document.lines) and not title:
        return True
    # A record with a number of its own may just have kept its template's heading.
    unfilled = names.is_template(title) or names.is_placeholder(title)
    is_a_guide = not document.number and teaches(document) and not states_its_status(document)
    return (unfilled or is_a_guide) and document.number in (None, "0")


def _has_a_decision(document: Document) -> bool:
    return document.has_section(words.DECISION_HEADINGS)


def _has_status_or_decision(document: Document) -> bool:
    return has_status(document) or _has_a_decision(document)


def _has_any_section(document: Document) -> bool:
    return _has_status_or_decision(document) or document.has_section(words.CONTEXT_HEADINGS)


def _has_the_shape(document: Document) -> bool:
    signs = has_status(document), _has_a_decision(document)
    return sum((*signs, document.has_section(words.CONTEXT_HEADINGS))) >= 2 or (
        signs[0] and document.number is not None
    )
