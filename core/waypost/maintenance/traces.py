"""Recognising a record's words, wherever Waypost may have copied them."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from waypost.maintenance.merging import record_of
from waypost.records.record import Record
from waypost.records.write.duplicates import says_the_same
from waypost.sources.distill import draft_from
from waypost.store.chain import Event
from waypost.work import state

IN_THEIR_PLACE = "forgotten"
# A shorter title, such as "Rate limits", is also what unrelated notes say.
_DISTINCT_WORDS = 3
_MOST_PHRASES = 200


class Traces:
    """Of one record, in every version that it has had."""

    def __init__(self, id: str, versions: Sequence[Record]) -> None:
        self.id = id
        self._versions = list(dict.fromkeys(versions))
        lines = (line.strip() for r in versions for line in (r.title, *r.body.split("\n")))
        distinct = [line for line in dict.fromkeys(lines) if _is_distinct(line)][:_MOST_PHRASES]
        self.titles = [
            title for title in dict.fromkeys(r.title for r in versions) if _is_distinct(title)
        ]
        # An id such as `auth` is also a word, a folder and a branch.
        self.ids = [id] if "-" in id else []
        self._id = "|".join(rf"(?<![\w./-]){re.escape(id)}(?![\w/-]|\.\w)" for id in self.ids)
        self._id += rf"{'|' if self._id else ''}(?<=cards/){re.escape(id)}(?=\.md)"
        phrases = (re.escape(line.rstrip(".")) for line in sorted(distinct, key=len, reverse=True))
        self._words = "|".join([self._id, *(f"(?i:{phrase})" for phrase in phrases)])

    def are_in(self, text: str) -> bool:
        return re.search(self._words, text) is not None

    def removed_from(self, text: str) -> str:
        return re.sub(self._words, f"[{IN_THEIR_PLACE}]", text)

    def is_title(self, text: str) -> bool:
        return any(record.title == text for record in self._versions)

    def is_source(self, text: str) -> bool:
        """Whether the record was distilled from this remark, or would be."""
        drafts = (draft_from(kind, text) for kind in {record.kind for record in self._versions})
        return any(d.id == self.id or says_the_same(d, r) for d in drafts for r in self._versions)

    def cleaned(self, event: Event) -> Event | None:
        """The event without them. Another record keeps its own words, and loses only the id."""
        data = event.data
        if record_of(event) == self.id or (
            event.type == state.NOTE and self.is_source(data["text"])
        ):
            return None
        if event.type.startswith("record."):
            return event._replace(data=_each_text(data, partial(re.sub, self._id, IN_THEIR_PLACE)))
        if event.type == state.CHECKPOINT:
            task = data["task"]
            task = task | {
                k: [t for t in task[k] if not self.is_source(t)] for k in ("decisions", "absorbed")
            }
            data = data | {"task": task}
        is_work = event.type in (state.NOTE, state.CHECKPOINT)
        return event._replace(data=_each_text(data, self.removed_from)) if is_work else event


def _is_distinct(line: str) -> bool:
    is_unspaced = not line.isascii() and " " not in line and len(line) > 2 * _DISTINCT_WORDS
    return is_unspaced or len(re.findall(r"\w+", line)) >= _DISTINCT_WORDS


def _each_text(value: Any, change: Callable[[str], str]) -> Any:
    if isinstance(value, dict):
        return {key: _each_text(item, change) for key, item in value.items()}
    if isinstance(value, list):
        return [_each_text(item, change) for item in value]
    return change(value) if isinstance(value, str) else value
