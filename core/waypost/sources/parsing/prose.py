"""Titles, sections and names, made from text that came without them."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime
from functools import lru_cache

from waypost.errors import InputError
from waypost.privacy.display import one_line
from waypost.records.card import validate
from waypost.store.journal import timestamp

# A lens shows about this much before an editor cuts it off.
TITLE_WIDTH = 120


def title_and_body(text: str) -> tuple[str, str]:
    """The first sentence, and the whole text if there is more to it."""
    text = validate.text(text).strip()
    paragraph = one_line(re.split(r"\n\s*\n|\n(?=\s*[-*#])", text)[0].lstrip("# "))
    sentence = re.split(r"(?<=\w\w[.!?]) (?=[A-Z])|(?<=\u3002)", paragraph)[0]
    title = validate.title(one_line(sentence.removesuffix("."), TITLE_WIDTH))
    return title, "" if title == one_line(text).removesuffix(".") else text


def section(heading: str, items: Iterable[str]) -> str:
    bullets = [f"- {one_line(item)}" for item in items if item.strip()]
    return "\n".join([f"## {heading}", "", *bullets]) if bullets else ""


def paragraphs(*parts: str) -> str:
    return "\n\n".join(part.strip() for part in parts if part.strip())


def day_of(timestamp: str) -> str:
    """The day of a date.

    Empty for a date that cannot be read without a guess: it is no reason to lose a record.
    """
    try:
        return validate.date(timestamp)
    except InputError:
        return ""


def utc_time(iso: str) -> str:
    """A time as the journal writes it. Empty if it cannot be read."""
    try:
        time = datetime.fromisoformat(iso.strip())
        return timestamp(time.replace(tzinfo=time.tzinfo or UTC).timestamp())
    except (ValueError, OverflowError, OSError):
        return ""


@lru_cache(maxsize=1024)
def key_of(written: str) -> str:
    """A key in one spelling. `createdAt`, `Created at` and `created-at` are all `created_at`."""
    words = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", " ", written)
    return "_".join(re.findall(r"[^\W_]+", words.lower()))
