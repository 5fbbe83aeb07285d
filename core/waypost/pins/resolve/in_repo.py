"""Looks for pins with everything at hand: git's history, and the project's other files."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from itertools import chain
from posixpath import basename
from typing import NamedTuple

from waypost.pins.analysis.code import Code
from waypost.pins.anchor.encoding import anchored_signature
from waypost.pins.anchor.header import as_captured, is_blob, read_anchor
from waypost.pins.anchor.keywords import likeliest, word_hashes
from waypost.pins.anchor.signature import signature_of
from waypost.pins.match.candidates import BagMatch
from waypost.pins.match.relocate import candidates, choose, equals
from waypost.pins.match.scoring import Diffs, PinHistory, Target
from waypost.pins.resolve.cache import Resolution
from waypost.pins.resolve.file_scan import FileScan, Hasher, is_related
from waypost.pins.resolve.from_git import Original, Originals
from waypost.pins.resolve.moved_folders import new_paths, placed_at_new_path
from waypost.pins.resolve.renames import Renames, file_hashes
from waypost.pins.resolve.shallow import TOO_SHALLOW, cut_of
from waypost.progress import Progress
from waypost.repo.git.ignored import ignoring_rules
from waypost.repo.git.sparse import SPARSE
from waypost.repo.worktree import Worktree, source_text
from waypost.store.cache import Cache
from waypost.values.pin import LOST, UNAVAILABLE, Copy, Pin, PinState, Place, Placement

# The true file is among the likeliest five for all but one of the benchmark's moved pins.
FILES_TRIED, _FILES_SIFTED = 5, 25
_NAMESAKES_TRIED = 2
# A lost pin is looked for again when a file has two of its keywords, and has gained lines with half
# of its features. By keywords alone, one new function sent 64 of 582 lost pins back to the search.
_KEYWORDS_TO_LOOK_AGAIN, _RECALL_TO_LOOK_AGAIN = 2, 0.5


class _Lead(NamedTuple):
    keywords: list[int]
    paths: list[str]  # those that were close last time, then the likeliest first
    room: int  # how many of them may be tried


class RepoResolver:
    def __init__(
        self, tree: Worktree, cache: Cache, code: Callable[[str], Code | None], progress: Progress
    ) -> None:
        self._tree = tree
        self._progress = progress
        self._code = code
        self._scan = FileScan(tree, cache)
        self._originals = Originals(tree, cache)
        self._versions = self._originals.versions
        self._renames = Renames(tree, self._versions, self._scan)
        self._diffs = Diffs()

    def run(self, pins: Mapping[Pin, Resolution]) -> dict[Pin, Resolution]:
        """Search the repository for pins.

        A pin that was searched for before is only looked for in what has changed since.
        """
        number = self._scan.number
        found = {pin: last._replace(scan=number) for pin, last in pins.items()}
        followed = self._followed([pin for pin, last in pins.items() if not last.is_final])
        found |= {pin: Resolution(placement, "") for pin, placement in followed.items()}
        for is_whole, hasher in ((True, file_hashes), (False, _word_hashes)):
            due = {
                pin: last
                for pin, last in pins.items()
                if pin.place.is_whole_file == is_whole
                and (last.scan != number or not last.is_final)
                and pin not in followed
            }
            leads = self._leads(due, hasher)
            self._versions.load(pin.place.path for pin in leads)
            for pin in self._counted(leads):
                lead = leads[pin]
                resolution = self._find(pin, lead)._replace(scan=number, keywords=lead.keywords)
                if resolution.placement == LOST and self._needs_more_history(pin, resolution):
                    resolution = resolution._replace(cause=TOO_SHALLOW)
                found[pin] = resolution
        if any(last.scan != number and found[pin].placement == LOST for pin, last in pins.items()):
            self._scan.note_commit()
        return found

    def _needs_more_history(self, pin: Pin, lost: Resolution) -> bool:
        """Only history follows a folder or a bare place, or tells changed code from its twin."""
        path = pin.place.path
        if (read_anchor(pin) and not lost.copies) or not cut_of(self._tree.root):
            return False
        if pin.place.is_whole_file:
            return not (self._versions.of(path) or self._versions.last_files(path)[1])
        return self._originals.original(pin) is None

    def _followed(self, pins: list[Pin]) -> dict[Pin, Placement]:
        """Those that moved with their file, which is all of them when a folder is renamed."""
        paths = {pin.place.path for pin in pins if not self._tree.ignore.ignores(pin.place.path)}
        moved_to = new_paths(paths, self._scan, self._versions)
        followed = {}
        for pin in self._counted(
            [pin for pin in pins if len(moved_to.get(pin.place.path, ())) == 1]
        ):
            path = pin.place.path
            is_new = bool(self._versions.of(path))
            placement = placed_at_new_path(pin, moved_to[path][0], self._code, is_new=is_new)
            if placement and path not in self._versions.left_out:
                followed[pin] = placement
        return followed

    def _counted(self, pins: Collection[Pin]) -> Iterator[Pin]:
        for done, pin in enumerate(pins, 1):
            yield pin
            self._progress("Looking for pinned code", done, len(pins))

    def _leads(self, pins: Mapping[Pin, Resolution], hasher: Hasher) -> dict[Pin, _Lead]:
        if not pins:
            return {}
        self._versions.load(pin.place.path for pin, last in pins.items() if not last.scan)
        keywords = {
            pin: list(last.keywords) if last.scan else self._keywords(pin)
            for pin, last in pins.items()
        }
        since = min(last.scan for last in pins.values())
        changed = self._scan.changed_since(since)
        pinned_paths, wanted = (
            {pin.place.path for pin in pins},
            set[int]().union(*keywords.values()),
        )
        holders = self._scan.holders(changed, pinned_paths, wanted, hasher) if wanted else {}
        new_lines = self._scan.new_lines(chain.from_iterable(holders.values()), since)
        leads = {}
        for pin, last in pins.items():
            if self._is_worth_a_look(pin, last, changed, holders, new_lines):
                pinned_path, ranked = (
                    pin.place.path,
                    likeliest(keywords[pin], holders, len(changed)),
                )
                first = dict.fromkeys([*last.near, *self._successors(pinned_path, ranked)])
                paths = first | dict.fromkeys(ranked[:_FILES_SIFTED])
                related = [
                    path for path in paths if path != pinned_path and is_related(pinned_path, path)
                ]
                leads[pin] = _Lead(keywords[pin], related, len(first) + FILES_TRIED)
        return leads

    def _successors(self, pinned_path: str, ranked: list[str]) -> list[str]:
        """What a file that is gone may have become. Common code has no keyword that leads there."""
        if pinned_path in self._scan:
            return []
        named = set(self._scan.named(basename(pinned_path)))
        namesakes = [path for path in ranked if path in named][:_NAMESAKES_TRIED]
        return namesakes or list(filter(None, [self._versions.renamed(pinned_path)]))

    def _is_worth_a_look(
        self,
        pin: Pin,
        last: Resolution,
        changed: set[str],
        holders: Mapping[int, list[str]],
        new_lines: Mapping[str, Code],
    ) -> bool:
        if not last.is_final or last.placement != LOST or not last.keywords:
            return True
        if any(path in changed or path not in self._scan for path in last.near):
            return True
        hits = Counter(path for keyword in last.keywords for path in holders.get(keyword, ()))
        enough = min(_KEYWORDS_TO_LOOK_AGAIN, len(last.keywords) - 1 or 1)
        likely = (path for path, count in hits.items() if count >= enough)
        return any(path not in new_lines or _may_hold(new_lines[path], pin) for path in likely)

    def _keywords(self, pin: Pin) -> list[int]:
        if pin.place.is_whole_file:
            return self._renames.keywords(pin)
        signature = anchored_signature(pin)
        if signature is None and (original := self._originals.original(pin)):
            signature = signature_of(original.code, original.span, pin.place.symbol)
        return list(signature.keywords) if signature else []

    def _find(self, pin: Pin, lead: _Lead) -> Resolution:
        """The pin's place, and the other files that came closest."""
        place = pin.place
        if cause := self._out_of_sight(place.path):
            return Resolution(UNAVAILABLE, "", cause=cause)
        if place.is_whole_file:
            return self._renames.find(pin, lead.paths)
        signature, pinned_file = anchored_signature(pin), self._code(place.path)
        if signature is None and pinned_file and not place.symbol:
            return Resolution(LOST, "")
        original = self._originals.original(pin)
        commit = original.commit if original else None
        texts = self._touched(lead, commit)
        if pinned_file is None and (placement := _in_renamed_file(pin, texts)):
            return Resolution(placement, "", near=[placement.path or ""])

        target = Target(place, signature, pinned_file) if signature else None
        if original and commit:
            target = self._with_past(place, pinned_file, original, texts)
        files = [pinned_file, *texts] if pinned_file else texts
        found = [one for text in files for one in candidates(target, text)] if target else []
        placement = choose(found)
        copies = _as_copies(equals(found)) if placement == LOST else []
        if placement == LOST and not copies and self._may_be_left_out(place.path, commit):
            placement = UNAVAILABLE
        if signature is None and placement.path:
            placement = placement._replace(
                state=PinState.INTACT
            )  # a bare place vouches for no text
        best = [one.path for one in sorted(found, key=lambda one: -one.score)]
        tried = [] if placement == LOST else [text.path for text in texts]
        closest = dict.fromkeys([*best, *tried])
        near = [path for path in closest if path != place.path][:FILES_TRIED]
        cause = f"perhaps {SPARSE}" if placement == UNAVAILABLE else ""
        return Resolution(placement, "", near=near, cause=cause, copies=copies)

    def _out_of_sight(self, path: str) -> str:
        """Why this checkout cannot say what has become of a file. Empty if it can."""
        if self._tree.ignore.ignores(path):
            return "ignored"
        if self._tree.exists(path):
            return ""
        if path in self._versions.left_out:
            return SPARSE
        if f"{path}/".startswith(self._versions.absent_submodules):
            return "in a submodule that is not checked out"
        is_ignored = not self._versions.of(path) and ignoring_rules(self._tree.git, [path])
        return "ignored by git, and not in this checkout" if is_ignored else ""

    def _touched(self, lead: _Lead, commit: str | None) -> dict[Code, str | None]:
        """The first few files that are not as they were at the commit, with their blobs then."""
        before = self._versions.ids(f"{commit}:{path}" for path in lead.paths) if commit else {}
        texts: dict[Code, str | None] = {}
        for path in lead.paths:
            text = self._code(path) if len(texts) < lead.room else None
            blob = before.get(f"{commit}:{path}")
            if text and not is_blob(blob or "", text.blob):
                texts[text] = blob
        return texts

    def _with_past(
        self,
        place: Place,
        pinned_file: Code | None,
        original: Original,
        texts: Mapping[Code, str | None],
    ) -> Target:
        signature = signature_of(original.code, original.span, place.symbol, whole=True)
        recalled = (self._originals.text(text.path, blob) for text, blob in texts.items() if blob)
        others = {text.path: text for text in recalled if text}
        return Target(
            place,
            signature,
            pinned_file,
            PinHistory(original.code, signature.core, others, self._diffs),
        )

    def _may_be_left_out(self, pinned_path: str, commit: str | None) -> bool:
        """Whether the code may have moved to a file outside the sparse checkout."""
        left_out = self._versions.left_out
        changed = self._versions.changed_since(commit) if left_out and commit else left_out
        return any(path in left_out and is_related(pinned_path, path) for path in changed)


def _as_copies(placements: list[Placement]) -> list[Copy]:
    def copy(at: Placement) -> Copy:
        place = Place(at.path or "", at.symbol, at.start, at.end)
        is_twice_in_its_file = sum(other.path == at.path for other in placements) > 1
        place = place._replace(symbol=None) if is_twice_in_its_file else place
        return Copy(str(place), at.state == PinState.INTACT)

    return sorted(map(copy, placements[:FILES_TRIED]))


def _may_hold(code: Code, pin: Pin) -> bool:
    signature = anchored_signature(pin)
    if signature is None or signature.shape.is_prose:
        return True
    body = BagMatch(signature.bags.body, code)
    best = body.peaks(2 * signature.core.size, 1)
    return any(body.recall(span.lines) >= _RECALL_TO_LOOK_AGAIN for span in best)


def _in_renamed_file(pin: Pin, texts: Iterable[Code]) -> Placement | None:
    found = (as_captured(pin, text.path, text.blob, len(text.source.lines)) for text in texts)
    same = list(filter(None, found))
    return same[0] if len(same) == 1 else None


def _word_hashes(path: str, data: bytes) -> set[int]:
    source = source_text(path, data)
    return word_hashes(source.text) if source else set()
