"""An agent's answer for a record. It changes no status, title or body, and drops no place."""

from collections.abc import Sequence

from waypost import limits
from waypost.errors import InputError, Notice
from waypost.notices import warn_of_secrets
from waypost.pins.locator import Locator
from waypost.privacy.display import one_line
from waypost.records.card import validate
from waypost.records.flags import link_causes, pin_flags, today
from waypost.records.gate import Gate, ids_in_text
from waypost.records.index.catalog import Catalog
from waypost.records.views import Views
from waypost.records.write.clearance import not_shared
from waypost.records.write.confirmation import Confirmer, sentence
from waypost.records.write.duplicates import refuse_quoted_context
from waypost.records.write.edit import RecordEditor
from waypost.records.write.transaction import RecordWrite, RecordWriter, Stored
from waypost.repo.worktree import Worktree
from waypost.values.pin import Pin, Place
from waypost.values.record import Authority, Entry, Flag, FlagCode, Priority, Record, Status
from waypost.values.review import Amendment, Verdict

# It stands on one line of the card.
_REASON_CHARS = 1_000


class Amender:
    """For one amendment. What the agent should hear of it is in `notices`."""

    def __init__(
        self,
        catalog: Catalog,
        writer: RecordWriter,
        editor: RecordEditor,
        locator: Locator,
        tree: Worktree,
        views: Views,
    ) -> None:
        self._catalog = catalog
        self._writer = writer
        self._editor = editor
        self._locator = locator
        self._tree = tree
        self._views = views
        self._gate = Gate(tree, catalog)
        self.notices: list[Notice] = []

    def amend(self, entry: Entry, given: Amendment) -> Entry:
        """All of it is written at once, or none."""
        _require_open(entry, given.verdict)
        stored = self._writer.load(entry)
        reason = self._reason(stored, given)
        record = stored.record
        if given.verdict == Verdict.HOLDS:
            record = self._held(entry, stored, reason, given.at)
        elif given.verdict == Verdict.OBSOLETE:
            record = self._editor.leaving(entry, Status.RETIRED, reason).record
        phrases = (phrase for phrase in given.when if phrase not in entry.record.when)
        record = record._replace(
            pins=(*record.pins, *self._new_pins(record, given.at)), when=(*record.when, *phrases)
        )
        if (record := validate.storable(record)) == stored.record:
            return entry
        return self._writer.save(RecordWrite("amended", record, stored))[0]

    def _reason(self, stored: Stored, given: Amendment) -> str:
        """The reason as a card may have it. It and the phrases pass what a proposal's text does."""
        said = Record("", stored.record.kind, given.reason, "\n".join(given.when))
        limits.require_within(
            "The reason", len(given.reason), _REASON_CHARS, "characters", "A sentence will do."
        )
        refuse_quoted_context(said)
        for other in self._gate.hidden_among(ids_in_text(said) if stored.card else ()).values():
            raise not_shared("It names", other, "Or take its id out.")
        warn_of_secrets(given.reason, *given.when)
        return one_line(validate.text(given.reason))

    def _held(self, entry: Entry, stored: Stored, reason: str, at: Sequence[Place]) -> Record:
        """Confirmed for today's code, without the lost pins for which the places `at` stand."""
        old = stored.record
        lost = self._lost(old)
        found = old._replace(pins=tuple(pin for pin in old.pins if pin not in lost))
        _require_successors(old.id, list(lost), [pin.place for pin in self._new_pins(found, at)])
        confirmer = Confirmer(
            self._editor, self._locator, self._tree, self._views, self._gate, self.notices, reason
        )
        view, causes = self._views.one(entry), link_causes(entry.record, self._catalog)
        record = confirmer.confirmed(stored._replace(record=found), view, causes, ())
        if not any(sentence((), reason) in said for said in record.confirmations):
            record = record._replace(confirmed=sentence(list(lost.values()), reason))
        return record._replace(status=old.status, on_merge=old.on_merge)

    def _lost(self, record: Record) -> dict[Pin, Flag]:
        """The pins whose code is gone, or may be in one of several places."""
        return {
            pin: flag
            for pin, placed in zip(record.pins, self._locator.locate(record.pins), strict=True)
            for flag in pin_flags(record._replace(pins=(pin,)), [placed])
            if flag.priority == Priority.HIGH and flag.code != FlagCode.PIN_CHANGED
        }

    def _new_pins(self, record: Record, at: Sequence[Place]) -> list[Pin]:
        """Capturing a place that it already has would answer that pin's flag unsaid."""
        placed = zip(record.pins, self._locator.locate(record.pins), strict=True)
        known = {place for pin, now in placed for place in (pin.place, today(pin, now))}
        pins = map(self._editor.capture, dict.fromkeys(at))
        return [pin for pin in pins if pin.place not in known]


def _require_open(entry: Entry, verdict: Verdict | None) -> None:
    id, status = entry.record.id, entry.record.status
    if entry.authority == Authority.ABSENT:
        raise InputError("not-here", f"The card of {id} is not in this checkout.")
    if status not in (Status.VERIFIED, Status.CANDIDATE):
        raise InputError("illegal-transition", f"{id} is {status}, and no longer applies.")
    if verdict == Verdict.HOLDS and entry.is_leaving:
        cause = f"{id} is to be {entry.proposal} on merge."
        raise InputError("illegal-transition", cause, f"To keep it, revert that in {entry.path}.")


def _require_successors(id: str, lost: list[Pin], places: list[Place]) -> None:
    """Each lost pin needs a place, and one that was narrower than a file needs such a place."""
    narrow = [pin for pin in lost if not pin.place.is_whole_file]
    if len(places) < len(lost) or sum(not place.is_whole_file for place in places) < len(narrow):
        gone = ", ".join(str(pin.place) for pin in lost)
        step = "the symbol or lines" if narrow else "the place"
        raise InputError(
            "lost-pin",
            f"The code that {id} pinned at {gone} cannot be found.",
            f"Give `at`, with {step} where {'each' if lost[1:] else 'it'} is now.",
        )
