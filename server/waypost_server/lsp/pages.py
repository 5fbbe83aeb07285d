"""Records as Markdown, for hovers and for pages. A card's text is data: see `markdown`."""

from collections.abc import Iterable, Iterator, Sequence

from waypost.operations.add import Created
from waypost.privacy.display import one_line
from waypost.records.record import Record, View
from waypost.records.text import headline, outdated_citations, place_text
from waypost_server.lsp.markdown import code, fenced, literal, safe
from waypost_server.lsp.scratch import Page

# A hover is for a glance. An ADR's many pages are a click away.
_HOVER_CHARS = 1500


def called(record: Record, width: int | None = None) -> str:
    """A record within a sentence, such as `the dead end "Cache tokens"`."""
    return f'the {record.label.lower()} "{one_line(record.title, width)}"'


def remarks(created: Created) -> str:
    """What there is to say about a new record, besides that it was made."""
    resembles = f"It resembles {created.duplicate.id}." if created.duplicate else ""
    return f"{created.note} {resembles}".strip()


def hover_text(view: View, link: str | None) -> str:
    """A record as a hover's Markdown. `link` is the URI of the record's file."""
    record = view.record
    body = _shortened(record.body)
    return _paragraphs(
        f"**{literal(headline(record))}**",
        *_flags(view),
        *map(literal, outdated_citations(view)),
        safe(body),
        "…" if body != record.body else "",
        f"[{literal(record.id)}]({link})" if link else code(record.id),
    )


def plain_hover_text(view: View) -> str:
    flags = (f"Needs review: {flag.message}." for flag in view.flags)
    return _paragraphs(
        headline(view.record), *flags, *outdated_citations(view), _shortened(view.record.body)
    )


def record_page(view: View, changes: Sequence[str] = ()) -> Page:
    record = view.record
    markdown = _paragraphs(
        f"# {literal(headline(record))}",
        *_flags(view),
        safe(record.body),
        "## What changed since it was verified" if changes else "",
        *(fenced(diff.rstrip("\n"), "diff") for diff in changes),
        "Git does not have the code as it was verified." if is_stale(view) and not changes else "",
        "\n".join(_facts(view)),
    )
    return Page(markdown, {1: record.id})


def list_page(title: str, items: Iterable[tuple[View, Sequence[str]]], lead: str = "") -> Page:
    """Records in full, each under its notes."""
    lines, ids = [f"# {literal(title)}", "", *([lead, ""] if lead else [])], {}
    for view, notes in items:
        ids[len(lines) + 1] = view.record.id
        section = _paragraphs(
            f"## {literal(headline(view.record))}",
            *([f"*{literal(note[:1].upper() + note[1:])}.*" for note in notes] or _flags(view)),
            safe(view.record.body),
            "\n".join(_facts(view)),
        )
        lines += [*section.split("\n"), ""]
    return Page("\n".join(lines), ids)


def _flags(view: View) -> list[str]:
    return [f"**Needs review:** {literal(flag.message)}." for flag in view.flags]


def is_stale(view: View) -> bool:
    return any(flag.is_about_a_pin for flag in view.flags)


def _facts(view: View) -> Iterator[str]:
    record, entry = view.record, view.entry
    status = ": ".join(filter(None, (record.status, record.status_reason)))
    pins = (place_text(*pair) for pair in zip(record.pins, view.placements, strict=True))
    yield f"- Id: {code(record.id)} ({literal(status)}{', private' if entry.private else ''})"
    yield from (f"- At: {code(place)}" for place in (*pins, *record.scope))
    yield from (f"- {link.relation.capitalize()}: {code(link.target)}" for link in record.links)
    yield from (f"- Pattern: {code(' '.join(pattern.split()))}" for pattern in record.patterns)
    commits = (("Attempt", record.origin.attempt), ("Commit", record.origin.commit))
    yield from (f"- {name}: {code(commit[:10])}" for name, commit in commits if commit)


def _shortened(body: str) -> str:
    if len(body) <= _HOVER_CHARS:
        return body
    head = body[:_HOVER_CHARS]
    return head.rpartition("\n\n")[0] or head.rpartition(" ")[0] or head


def _paragraphs(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))
