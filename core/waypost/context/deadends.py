"""What an agent is told when its code brings a dead end back."""

from collections.abc import Sequence

from waypost.context.blocks import line, records_text
from waypost.pins.pin import Place
from waypost.records.record import View
from waypost.tripwires.allow import allow_line
from waypost.tripwires.finding import Finding

# The records take the room that the opening and the advice leave.
_FRAME_CHARS = 900


def explanation(lead: str, findings: Sequence[Finding], views: Sequence[View], room: int) -> str:
    """`lead` is the subject of "brings back". It ends with how to keep the code on purpose."""
    first = findings[0]
    place = str(Place(first.path, None, first.start, first.end))[-200:]
    more = f" and {len(findings) - 1} more" if len(findings) > 1 else ""
    text = line(f"{lead} brings back a recorded dead end, at {place}{more}.")
    text += records_text(views, room - _FRAME_CHARS)[0] or f"See `waypost show {first.id}`."
    if comment := allow_line(first.path, first.id, "REASON"):
        text += f"\nCode that is meant to stay is marked with this line above it: {comment}"
    return text
