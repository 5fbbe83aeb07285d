"""Writing the site: its pages from the templates, and its assets."""

import re
from collections import Counter
from collections.abc import Callable
from datetime import date
from functools import partial
from hashlib import sha256
from html import escape
from importlib.resources import files
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from waypost.plural import count
from waypost.present import proposals
from waypost.present.records import RELATION_BACKWARDS, place_text
from waypost.progress import Progress
from waypost.shared import Shared
from waypost.values.document import Image
from waypost.values.record import Status, kind_label
from waypost.values.remote import Forge, Remote
from waypost.values.team import TeamMemory
from waypost_server.render import highlight
from waypost_server.render.direction import is_right_to_left
from waypost_server.render.document import Rendered, Targets, render
from waypost_server.site import picture, search
from waypost_server.site.contents import Contents
from waypost_server.site.folder import SiteFolder

_ASSETS = ("site.css", "site.js", "icon.svg")
_STATUS_LABELS = {Status.VERIFIED: "In force", Status.CANDIDATE: "Unconfirmed"}
_REFERENCE = r"((?<![\w/])(?:[\w.-]+/[\w.-]+)?[#!]\d{1,9}\b)"


def build(memory: Shared[TeamMemory], root: Path, folder: SiteFolder, progress: Progress) -> None:
    """Write the site of the project at `root`."""
    contents = Contents(memory.value, lambda path: (root / path).is_dir())
    texts, images = _rendered(contents, progress)
    makers = _makers(contents, texts)
    folder.reserve([*makers, *images])
    for name, data in images.items():
        folder.write(name, data)
    for done, (name, make) in enumerate(makers.items()):
        progress("Writing pages", done, len(makers))
        folder.write(name, make())
    progress("Writing pages", len(makers), len(makers))


def _rendered(
    contents: Contents, progress: Progress
) -> tuple[dict[str, Rendered], dict[str, bytes]]:
    """Each record's text by its id, and the images that those show, by their names on the site."""
    texts, images = {}, dict[str, bytes]()
    sharing = Counter(page.written.path for page in contents.pages.values())
    files = {
        p.written.path: p.file for p in contents.pages.values() if sharing[p.written.path] == 1
    }

    def link(path: str, fragment: str) -> str | None:
        href = f"{files[path]}#{fragment}".removesuffix("#") if path in files else ""
        return f'<a href="{escape(href)}">' if href else None

    def copied(image: Image) -> str:
        name = f"assets/{sha256(image.data).hexdigest()[:16]}.{image.format}"
        images[name] = image.data
        return f"../{name}"

    for done, (id, page) in enumerate(contents.pages.items(), 1):
        texts[id] = render(page.written, page.record.title, Targets(link, copied))
        progress("Reading records", done, len(contents.pages))
    return texts, images


def _makers(contents: Contents, texts: dict[str, Rendered]) -> dict[str, Callable[[], str]]:
    """The function that makes each file, by its name."""
    template = _environment(contents).get_template
    assets, record = files(__package__) / "assets", template("record.html").render
    in_force = Counter(
        page.record.kind for page in contents.in_force if page is not contents.project
    )
    filters = search.filters(contents)
    return {
        "index.html": partial(template("overview.html").render, top="", in_force=in_force),
        "timeline.html": partial(template("timeline.html").render, top=""),
        "records.html": partial(template("records.html").render, top="", filters=filters),
        "assets/code.css": highlight.stylesheet,
        "assets/records.js": partial(search.script, contents, texts),
        **{f"assets/{name}": partial((assets / name).read_text, "utf-8") for name in _ASSETS},
        **{
            f"records/{page.file}": partial(record, top="../", page=page, text=texts[id])
            for id, page in contents.pages.items()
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
    environment.globals |= {
        "site": contents,
        "backwards": RELATION_BACKWARDS,
        "box": (picture.BOX_WIDTH, picture.BOX_HEIGHT),
        "count": count,
        "highlighted": highlight.excerpt,
        "pictures": picture.pictures,
        "place_text": place_text,
        "proposals": proposals,
    }
    environment.filters |= {
        "day": _day,
        "direction": lambda text: Markup(' dir="rtl"' if is_right_to_left(text) else ""),
        "kind_label": kind_label,
        "linked": partial(_linked, contents.memory.remote),
        "status_label": lambda status: _STATUS_LABELS.get(status) or status.capitalize(),
        "area_label": lambda folder: "Whole project" if folder in ("", ".") else f"{folder}/",
    }
    return environment


def _linked(remote: Remote | None, subject: str) -> Markup:
    """A commit's subject, in which `#12`, `!12` and `owner/name#12` lead to the forge."""
    if not remote:
        return Markup.escape(subject)
    parts: list[str] = re.split(_REFERENCE, subject)
    for at in range(1, len(parts), 2):
        repository, mark, number = re.split(r"([#!])", parts[at])
        if remote.forge == Forge.GITLAB:
            is_pull = mark == "!"
        else:
            is_pull = parts[at - 1].lower().endswith(("(", "pull request "))
        url = (remote.pull_url if is_pull else remote.issue_url)(int(number), repository)
        if url and (is_pull or mark == "#"):
            parts[at] = Markup('<a href="{}" rel="noreferrer">{}</a>').format(url, parts[at])
    return Markup().join(parts)


def _day(iso: str, *, with_year: bool = True) -> str:
    day = date.fromisoformat(iso)
    return f"{day.day} {day:%b} {day.year}" if with_year else f"{day.day} {day:%b}"
