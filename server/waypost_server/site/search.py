"""What the list of records is searched and filtered by. `site.js` does the matching."""

import json
import re
from collections.abc import Mapping

from waypost_server.render.document import Rendered
from waypost_server.site.contents import Contents, RecordPage


def filters(contents: Contents) -> dict[str, list[tuple[str, int]]]:
    """Each filter's values, with how many records they find."""
    return {
        "kind": contents.counts(lambda page: [page.record.kind]),
        "status": contents.counts(lambda page: [page.record.status]),
        "tag": contents.counts(lambda page: list(page.record.tags)),
        "area": sorted(contents.counts(contents.areas_around)),
    }


def script(contents: Contents, texts: Mapping[str, Rendered]) -> str:
    """A script, since a page from `file://` may not fetch JSON. It is in the order of the list."""
    rows = [
        {
            "title": page.record.title.lower(),
            "names": [name.lower() for name in (id, *page.record.aliases)],
            "number": page.number,
            "paths": _paths(page),
            "words": _words(page, texts[id].words),
            "kind": [page.record.kind],
            "status": _statuses(page),
            "tag": page.record.tags,
            "area": contents.areas_around(page),
        }
        for id, page in contents.pages.items()
    ]
    return f"const RECORDS = {json.dumps(rows, separators=(',', ':'))};\n"


def _statuses(page: RecordPage) -> list[str]:
    """Each value of the status filter that finds the record."""
    if not page.view.entry.active:
        return [page.record.status, "withdrawn"]
    return [page.record.status, "review"] if page.needs_review else [page.record.status]


def _paths(page: RecordPage) -> list[str]:
    """Its code's, as pinned and as it is today, and its own."""
    placed = (placed.path for placed in page.view.placements)
    pinned = (pin.place.path for pin in page.record.pins)
    paths = filter(None, (*placed, *pinned, *page.record.scope, page.view.entry.path))
    return list(dict.fromkeys(path.lower() for path in paths))


def _words(page: RecordPage, text: str) -> str:
    """Each word that finds the record, once. What is spelled like a path is one word."""
    record = page.record
    places = [str(pin.place) for pin in record.pins]
    names = [record.id, *record.aliases, *record.tags, *record.when, *places, *_paths(page)[:-1]]
    words = re.findall(r"\w+(?:[-./]+\w+)*", " ".join([record.title, *names, text]).lower())
    return " ".join(dict.fromkeys(words))
