"""An ADR's id, which it keeps when its file or its folder is renamed.

An id is made from a path, so an ADR could have one for each path that it has had. It has the latest
that a card refers to. If none is referred to, it has the one from when the project gained
`.waypost/format`, since earlier releases changed the id at each rename. The others are aliases.
"""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from posixpath import basename, dirname
from typing import NamedTuple

from waypost.layout import CARDS, FORMAT, card_id
from waypost.records import ids
from waypost.records.card import files, validate
from waypost.records.index.authority import is_overlay
from waypost.repo.blobs import committed
from waypost.repo.git.command import GitError
from waypost.repo.git.gone import files_at, first_commit_of, renames
from waypost.repo.git.grep import files_matching, words_matching
from waypost.repo.git.sparse import LeftOut, left_out, left_out_file
from waypost.repo.git.versions import Versions
from waypost.repo.worktree import Worktree
from waypost.sources.adr import names
from waypost.sources.adr.document import Document
from waypost.sources.adr.fields import title_of
from waypost.sources.adr.markup import SUFFIXES
from waypost.text.source import decode
from waypost.values.record import Kind, Record

_MOST_MOVES = 10
_AN_ADRS_ID = r"adr[a-z0-9-]*-[0-9a-z]{6}"


class Identity(NamedTuple):
    id: str
    aliases: tuple[str, ...] = ()


def id_of(document: Document, path: str | None = None) -> str:
    """The id that a path gives it. That of a log's entry comes from its label or title as well."""
    path, is_entry = path or document.path, document.key != document.path
    name = validate.text(document.name if is_entry else names.name_of(path))
    key = path + document.key.removeprefix(document.path)
    is_called_adr = name[:3].lower() == "adr" or is_entry
    return ids.mint(Kind.DECISION, name if is_called_adr else f"adr {name}", f"adr:{key}")


class Identities:
    """Of the documents of one reading. `rests_on_cards` says if a change to a card could matter."""

    def __init__(self, tree: Worktree, documents: Sequence[Document]) -> None:
        self._tree = tree
        self._documents = documents
        self._paths = {document.path for document in documents}
        self._own = {document.key: id_of(document) for document in documents}
        self.rests_on_cards = False

    def by_key(self) -> dict[str, Identity]:
        orphans = self._referred_to - set(self._own.values())
        since_set_up = self._earlier_paths(whole_history=False)
        earlier = self._earlier_paths(whole_history=True) if orphans else since_set_up
        self.rests_on_cards = bool(orphans or any(earlier.values()))
        found = {}
        for document in self._documents:
            had = [id_of(document, path) for path in (document.path, *earlier[document.path])]
            first = id_of(document, [document.path, *since_set_up[document.path]][-1])
            referred = [id for id in had if id in self._small_cards]
            referred += [id for id in had if id in self._referred_to]
            found[document.key] = _identity([*referred, first, *had])
        for orphan in sorted(orphans.difference(*({i.id, *i.aliases} for i in found.values()))):
            free = [d for d in self._documents if found[d.key].id not in self._referred_to]
            if len(heirs := [d for d in free if self._seems_to_be(d, orphan)]) == 1:
                was = found[heirs[0].key]
                found[heirs[0].key] = _identity([orphan, was.id, *was.aliases])
        return found

    def _earlier_paths(self, *, whole_history: bool) -> dict[str, list[str]]:
        """For each file, the latest first. A path that another ADR has taken is that one's."""
        git, moves = self._tree.git, dict[str, str]()
        is_set_up = self._tree.exists(FORMAT) or left_out_file(git.root, FORMAT) is not None
        with suppress(GitError):
            if self._paths and (whole_history or is_set_up):
                moves = dict(self._uncommitted)
                after = None if whole_history else first_commit_of(git, FORMAT) or "HEAD"
                moves = self._committed({*self._paths, *moves.values()}, after) | moves
        earlier: dict[str, list[str]] = {}
        for path in sorted(self._paths):
            chain = [path]
            while (old := moves.pop(chain[-1], None)) and old not in self._paths:
                chain.append(old)
            earlier[path] = chain[1:]
        return earlier

    def _committed(self, paths: set[str], after: str | None) -> dict[str, str]:
        """The old path of each new one."""
        moves: dict[str, str] = {}
        folders: set[str] = set()
        for _ in range(_MOST_MOVES):
            if not (new := {dirname(path) or path for path in paths} - folders):
                break
            folders |= new
            for rename in renames(self._tree.git, new, SUFFIXES, after=after):
                if rename.is_exact or _may_be_one(rename.old, rename.new):
                    moves.setdefault(rename.new, rename.old)
            while more := {moves[path] for path in paths & moves.keys()} - paths:
                paths |= more
        return moves

    @cached_property
    def _uncommitted(self) -> dict[str, str]:
        """A file that HEAD lacks is one that has left the disk, if it has its name or its title."""
        git, tree = self._tree.git, self._tree
        folders = {dirname(path) or path for path in self._paths}
        if not (new := self._paths.difference(files_at(git, "HEAD", *folders))):
            return {}
        documents = (path for path in files_at(git, "HEAD") if path.lower().endswith(SUFFIXES))
        gone = {p for p in documents if not (tree.exists(p) or tree.ignore.ignores(p))}
        texts = committed(git, "HEAD", gone.difference(left_out(git)))
        titles = {p: title_of(Document.parse(p, decode(data) or "")) for p, data in texts.items()}
        moves = {}
        for document in (document for document in self._documents if document.path in new):
            alike = [p for p in titles if _file_name(p) == _file_name(document.path)]
            alike = alike or [p for p, title in titles.items() if title == title_of(document)]
            if len(alike) == 1:
                moves[document.path] = alike[0]
        return moves

    def _seems_to_be(self, document: Document, id: str) -> bool:
        """Where history cannot tell, as in a shallow clone: by its title, or its id's words."""
        card, title = self._small_cards.get(id), title_of(document)
        if card and card.title == title:
            return True
        # Earlier releases left some dates, or half of one, in the title of a log's entry.
        if card and card.origin.path == document.path and card.title.endswith(f" {title}"):
            return True
        theirs, ours = (set(text.split("-")[:-1]) for text in (id, self._own[document.key]))
        numbers = [{word for word in words if word.isdecimal()} for words in (theirs, ours)]
        is_reworded = bool(numbers[0]) and (theirs <= ours or ours <= theirs)
        return theirs == ours or (is_reworded and numbers[0] == numbers[1])

    @cached_property
    def _small_cards(self) -> dict[str, Record]:
        return small_cards(self._tree)

    @cached_property
    def _referred_to(self) -> set[str]:
        if not self._documents:
            return set()
        cards = set(map(files.id_of, files.card_names(self._tree.root)))
        named = set(words_matching(self._tree.git, _AN_ADRS_ID, CARDS))
        return (named - cards) | self._small_cards.keys()


def small_cards(tree: Worktree) -> dict[str, Record]:
    """By id, the cards that add to ADRs."""
    suspects = files_matching(tree.git, "type: *.?adr", CARDS)
    on_disk = [f"{CARDS}/{name}" for name in files.card_names(tree.root) if name.startswith("adr")]
    absent = LeftOut(tree.git, left_out(tree.git, CARDS))
    paths = sorted(filter(card_id, {*suspects, *on_disk}))
    cards = (
        files.parse_card(path, tree.read_bytes(path) or absent.read(path)).card for path in paths
    )
    return {card.record.id: card.record for card in cards if card and is_overlay(card.record)}


def moved_folder(tree: Worktree, top: str) -> str | None:
    """Where the ADRs of a folder that is gone are now, or the log that was renamed."""
    versions = Versions(tree.git)
    if top.lower().endswith(SUFFIXES):
        renamed = versions.renamed(top)
        if renamed and renamed != top:
            return renamed
        named = [p for p in tree.paths() if basename(p) == basename(top) and tree.exists(p)]
        return named[0] if len(named) == 1 else None
    commit, had = versions.last_files(top)
    had = had or [card.origin.path or "" for card in small_cards(tree).values()]
    adrs = [p for p in had if p.startswith(f"{top}/") and p.lower().endswith(SUFFIXES)]
    ends = {path.removeprefix(top) for path in adrs if not names.is_guide(names.name_of(path))}
    documents = (path for path in tree.paths() if path.lower().endswith(SUFFIXES))
    namesakes = {p: p.removesuffix(end) for p in documents for end in ends if p.endswith(end)}
    older = versions.ids(f"{commit}:{path}" for path in namesakes)
    homes = [home for path, home in namesakes.items() if f"{commit}:{path}" not in older]
    homes = homes or [dirname(versions.renamed(top + end) or "") for end in sorted(ends)[:3]]
    votes = Counter(home for home in homes if home not in ("", top))
    return next((home for home, _ in votes.most_common(1)), None)


def _identity(preferred_first: list[str]) -> Identity:
    id, *others = dict.fromkeys(preferred_first)
    return Identity(id, tuple(others))


def _may_be_one(old: str, new: str) -> bool:
    """ADRs share a template, so git takes a new one for a renamed one that was deleted with it."""
    before, after = names.name_of(old), names.name_of(new)
    has_its_number = names.number_of(before) == names.number_of(after)
    return has_its_number or names.as_title(before) == names.as_title(after)


def _file_name(path: str) -> str:
    return names.name_of(path).lower()
