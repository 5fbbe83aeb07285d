"""Writing the site: its pages from the templates, and its assets."""

import json
from collections import Counter
from collections.abc import Callable
from datetime import date
from functools import partial
from importlib.resources import files
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from waypost.plural import count
from waypost.present.records import RELATION_BACKWARDS, place_text
from waypost.progress import Progress
from waypost.shared import Shared
from waypost.values.record import Status, kind_label
from waypost.values.team import TeamMemory
from waypost_server.site import highlight, picture, prose
from waypost_server.site.contents import Contents, RecordPage
from waypost_server.site.folder import SiteFolder

_ASSETS = ("site.css", "site.js", "icon.svg")


def build(memory: Shared[TeamMemory], root: Path, folder: SiteFolder, progress: Progress) -> None:
    """Write the site of the project at `root`."""
    contents = Contents(memory.value, lambda path: (root / path).is_dir())
    makers = _makers(contents)
    folder.reserve(makers.keys())
    for done, (name, make) in enumerate(makers.items()):
        progress("Writing pages", done, len(makers))
        folder.write(name, make())
    progress("Writing pages", len(makers), len(makers))


def _makers(contents: Contents) -> dict[str, Callable[[], str]]:
    """The function that makes each file, by its name."""
    template = _environment(contents).get_template
    assets = files(__package__) / "assets"
    in_force = Counter(
        page.record.kind for page in contents.in_force if page is not contents.project
    )
    filters = {
        "kind": contents.counts(lambda page: [page.record.kind]),
        "status": contents.counts(lambda page: [page.record.status]),
        "tag": contents.counts(lambda page: list(page.record.tags)),
        "area": contents.counts(lambda page: [area or "." for area in page.areas]),
    }
    return {
        "index.html": partial(template("overview.html").render, top="", in_force=in_force),
        "timeline.html": partial(template("timeline.html").render, top=""),
        "records.html": partial(template("records.html").render, top="", filters=filters),
        "assets/code.css": highlight.stylesheet,
        "assets/records.js": partial(_search_data, contents),
        **{f"assets/{name}": partial((assets / name).read_text, "utf-8") for name in _ASSETS},
        **{
            f"records/{page.file}": partial(template("record.html").render, top="../", page=page)
            for page in contents.pages.values()
        },
    }


def _environment(contents: Contents) -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages = contents.pages.values()
    page_of_file = {page.view.entry.path: page.file for page in pages if page.view.entry.path}

    def body(page: RecordPage) -> str:
        return prose.render(page.text, page.view.entry.path or "", page_of_file)

    environment.globals |= {
        "site": contents,
        "backwards": RELATION_BACKWARDS,
        "box": (picture.BOX_WIDTH, picture.BOX_HEIGHT),
        "count": count,
        "highlighted": highlight.excerpt,
        "lay_out": picture.lay_out,
        "place_text": place_text,
    }
    environment.filters |= {
        "body": body,
        "day": _day,
        "kind_label": kind_label,
        "status_label": lambda s: "In force" if s == Status.VERIFIED else s.capitalize(),
        "area_label": lambda folder: "Whole project" if folder in ("", ".") else f"{folder}/",
    }
    return environment


def _day(iso: str, *, with_year: bool = True) -> str:
    day = date.fromisoformat(iso)
    return f"{day.day} {day:%b} {day.year}" if with_year else f"{day.day} {day:%b}"


def _statuses(page: RecordPage) -> list[str]:
    """Each value of the status filter that finds the record."""
    if page.record.status != Status.VERIFIED:
        return [page.record.status, "withdrawn"]
    return [Status.VERIFIED, "review"] if page.needs_review else [Status.VERIFIED]


def _search_data(contents: Contents) -> str:
    """A script, since a page from `file://` may not fetch JSON. It is in the order of the list."""
    rows = [
        {
            "title": page.record.title.lower(),
            "words": page.search_words(),
            "kind": [page.record.kind],
            "status": _statuses(page),
            "tag": page.record.tags,
            "area": [area or "." for area in page.areas],
        }
        for page in contents.pages.values()
    ]
    return f"const RECORDS = {json.dumps(rows, separators=(',', ':'))};\n"
