"""What verifying does to a record: it captures pins again, and says what had changed.

It writes no date or name, and touches only the pins of the files that changed. So two branches that
confirm the same change write the same bytes, and two that confirm different files merge.
"""

from collections.abc import Sequence

from waypost.errors import Notice, command_hint, flag_hint, notice
from waypost.pins.locator import Locator
from waypost.privacy.display import one_line
from waypost.records.flags import pin_flags, today
from waypost.records.gate import Gate
from waypost.records.views import Views
from waypost.records.write.edit import RecordEditor
from waypost.records.write.transaction import Stored
from waypost.repo.worktree import Worktree
from waypost.text.source import SourceText
from waypost.values.pin import Pin, PinState, Place, Placement
from waypost.values.record import Flag, Kind, Record, Status, View

_CONFIRMATION_CHARS = 400


class Confirmer:
    """For one piece of work. What a person should hear of it is added to `notices`.

    With an `agents_reason`, each confirmation that it writes says that it is an agent's, and why.
    """

    def __init__(
        self,
        editor: RecordEditor,
        locator: Locator,
        tree: Worktree,
        views: Views,
        gate: Gate,
        notices: list[Notice],
        agents_reason: str = "",
    ) -> None:
        self._agents_reason = agents_reason
        self._editor = editor
        self._locator = locator
        self._tree = tree
        self._views = views
        self._gate = gate
        self._notices = notices

    def confirmed(
        self,
        stored: Stored,
        view: View,
        link_causes: Sequence[tuple[str, Flag]],
        unsaved: Sequence[SourceText],
    ) -> Record:
        """The record, verified for the code as it is today."""
        old = stored.record
        pins, flags = self._recaptured(stored, unsaved)
        record = old._replace(
            status=Status.VERIFIED,
            on_merge=None,
            status_reason="",
            pins=pins,
            scope=self._rescoped(old),
            acknowledged=tuple(id for id, _ in link_causes),
        )
        hidden = self._gate.hidden_among(id for id, _ in link_causes)
        unspoken = [flag for id, flag in link_causes if id in hidden]
        flags += [flag for flag in view.flags if not flag.is_about_a_pin and flag not in unspoken]
        if record == old:
            return old
        return record._replace(confirmed=self._said_of(flags) or record.confirmed)

    def _said_of(self, flags: Sequence[Flag]) -> str:
        return sentence(flags, self._agents_reason) if flags else ""

    def _recaptured(
        self, stored: Stored, unsaved: Sequence[SourceText]
    ) -> tuple[tuple[Pin, ...], list[Flag]]:
        """The new pins, and the flags that are answered but that no pin speaks of."""
        record = stored.record
        pairs = list(zip(record.pins, self._locator.locate(record.pins), strict=True))
        flags = {pin: pin_flags(record._replace(pins=(pin,)), [placed]) for pin, placed in pairs}
        changed = {pin.place.path for pin, _ in pairs if flags[pin]}
        has_several_files = len({pin.place.path for pin in record.pins}) > 1
        pins, answered = [], []
        for pin, placed in pairs:
            is_elsewhere = changed and pin.anchor and pin.place.path not in changed
            if is_elsewhere or self._stays(stored, pin, placed):
                pins.append(pin)
                continue
            new = self._in_unsaved_text(pin, placed, unsaved) or self._anew(record, pin, placed)
            paths = (pin.place.path, placed.path or pin.place.path)
            may_be_quoted = record.status == Status.VERIFIED and all(map(self._gate.takes, paths))
            spoken = flags[pin] if may_be_quoted else []
            if new and has_several_files:
                new = new._replace(confirmed=self._said_of(spoken) or pin.confirmed)
            else:
                answered += spoken
            pins += [new] if new else []
        return tuple(pins), answered

    def _stays(self, stored: Stored, pin: Pin, placed: Placement) -> bool:
        """Whether verifying leaves the pin's bytes alone. What was not found is not gone."""
        record = stored.record
        if placed.state == PinState.UNAVAILABLE or self._tree.ignore.ignores(pin.place.path):
            return True
        if record.kind == Kind.DEADEND:
            return bool(pin.anchor) or placed.state == PinState.LOST
        if placed.copies:
            cause = f"The code at {pin.place} is in several places, so that pin stays flagged."
            move = ("pin", record.id, placed.copies[0].place, "--move")
            self._notices.append(notice(cause, command_hint("Choose one, as in {}.", *move)))
            return True
        unmoved = record.status == Status.CANDIDATE or today(pin, placed) == pin.place
        if pin.anchor and placed.state == PinState.INTACT and unmoved:
            return True
        if stored.card and (placed.path or pin.place.path) in self._gate.git_ignores:
            cause = f"Git ignores {pin.place.path}, so the card learns nothing new of it."
            step = command_hint("To drop that pin, run {}.", "unpin", record.id, str(pin.place))
            self._notices.append(notice(cause, step))
            return True
        return False

    def _anew(self, record: Record, pin: Pin, placed: Placement) -> Pin | None:
        if placed.state != PinState.LOST:
            return self._editor.capture(today(pin, placed))
        if not pin.anchor and record.origin.type != "import":
            return self._editor.capture(pin.place)  # raises, with the nearest match
        if self._tree.exists(pin.place.path):
            cause = f"The code at {pin.place} is gone, so the record now pins its file."
            self._notices.append(notice(cause))
            return self._editor.capture(Place(pin.place.path))
        self._notices.append(notice(f"{pin.place.path} is gone, so the record no longer pins it."))
        return None

    def _in_unsaved_text(
        self, pin: Pin, placed: Placement, unsaved: Sequence[SourceText]
    ) -> Pin | None:
        for buffer in unsaved:
            if buffer.path == (placed.path or pin.place.path) and not pin.place.is_whole_file:
                [now] = self._locator.follow([pin], buffer)
                return self._editor.capture(today(pin, now), buffer) if now.start else None
        return None

    def _rescoped(self, record: Record) -> tuple[str, ...]:
        """The last glob is never dropped: with none, a dead end would warn everywhere."""
        outdated = self._views.scopes().outdated(record) if record.scope else {}
        if self._agents_reason:  # an agent drops none
            outdated = {glob: successor for glob, successor in outdated.items() if successor}
        scope = tuple(filter(None, (outdated.get(glob, glob) for glob in record.scope)))
        for glob, successor in outdated.items():
            cause = f"`{glob}` matches no file"
            if successor:
                self._notices.append(notice(f"{cause}: {record.id} now has `{successor}`."))
            elif scope:
                self._notices.append(notice(f"{cause}: {record.id} no longer has that scope."))
            else:
                step = flag_hint(f"Run `waypost edit {record.id} --scope GLOB`, or retire it.")
                self._notices.append(notice(f"{cause}, so {record.id} stays flagged.", step))
        return scope or record.scope


def sentence(flags: Sequence[Flag], agents_reason: str = "") -> str:
    """What a card says of a confirmation, for whoever reviews that diff."""
    causes = "; ".join(flag.message for flag in flags)
    if not agents_reason:
        return one_line(f"still true, though {causes}", _CONFIRMATION_CHARS)
    said = f"still true, says an agent: {agents_reason}"
    return f"{said} ({one_line(causes, _CONFIRMATION_CHARS)})" if causes else said
