"""Stated limits. Each sits far above real use; past it comes a quick, clear refusal."""

from waypost.errors import InputError

CARD_BYTES = 256 * 1024
TITLE_CHARS = 500
LIST_ENTRIES = 200  # a record's pins, or any other of its lists
PLACE_CHARS = 1_000
SOURCE_BYTES = 2 * 1024 * 1024
PINNED_LINE_CHARS = 20_000  # a longer line is minified or data
NOTE_CHARS = 20_000
QUERY_CHARS = 50_000
IMPORT_BYTES = 256 * 1024 * 1024
IMPORT_LINE_CHARS = 2 * 1024 * 1024  # one record as JSON
IMAGE_BYTES = 10 * 1024 * 1024
SETTINGS_BYTES = 256 * 1024


def require_within(what: str, size: int, limit: int, unit: str, next_step: str) -> None:
    if size > limit:
        message = f"{what} has {size:,} {unit}; the limit is {limit:,}."
        raise InputError("too-large", message, next_step)


def require_query_within(query: str) -> None:
    require_within(
        "The query", len(query), QUERY_CHARS, "characters", "Keep the part that matters."
    )
