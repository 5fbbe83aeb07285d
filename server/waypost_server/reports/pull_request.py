"""An impact report as Markdown, for a pull request's comment or a job's summary.

A forge reads more than Markdown: `@name` notifies, `#12` links back, and an escape stops neither.
Only code is left alone by all of them, so any word that is not plainly a word is written as code.
"""

import re
from collections.abc import Iterator, Sequence

from waypost.plural import count
from waypost.present.impact import doings, folded_tally, tally, terms
from waypost.present.records import reason, summary
from waypost.privacy.display import one_line
from waypost.shared import Shared
from waypost.values.history import RemovedFix
from waypost.values.impact import Impact, Touched
from waypost_server.markdown import code

# Together these stay under the 65,536 characters that GitHub allows a comment.
_PROPOSALS_CHARS, _RECORDS_CHARS, _FOLDED_CHARS, _FILES_CHARS = 40_000, 12_000, 4_000, 2_000
_TITLE_CHARS, _TEXT_CHARS = 160, 400
_MOST_EFFECTS = 5
_WORD = re.compile(r"(\(?)`([^`]+)`([.,;:!?)]*)(?= |$)|([(\"]?)(\S+?)([.,;:!?)\"]*)(?= |$)")
# Letters, digits and the marks that join them. Tickets such as GH-12 and bare hosts become links.
_PLAIN = re.compile(r"(?![-'/.,]|.*(?i:www\.)|.*\b[A-Za-z]+-\d)[^!-&(-+:-@\[-`{-~]+")


def comment(impact: Shared[Impact]) -> Iterator[str]:
    found = impact.value
    has_news = bool(found.to_decide or found.unexamined)
    if not (has_news or found.records or found.fixes):
        yield f"Waypost: {tally(found)}"
        return
    if has_news:
        yield f"### Waypost: {tally(found._replace(records=found.to_decide, fixes=[]))}\n"
    records = [_record(touched) for touched in found.to_decide if not touched.is_proposal]
    yield from _bounded(records, _RECORDS_CHARS, "more record")
    if proposals := [touched for touched in found.to_decide if touched.is_proposal]:
        yield "#### Proposed in this change\n"
        yield from _proposals(proposals)
    if found.unexamined:
        yield "#### Not examined\n"
        files = [f"- {code(one_line(path))}: {cause}.\n" for path, cause in found.unexamined]
        yield from _bounded(files, _FILES_CHARS, "more file")
    if found.folded or found.fixes:
        yield from _closed(found, folded_tally(found) if has_news else f"Waypost: {tally(found)}")


def _closed(found: Impact, line: str) -> Iterator[str]:
    """Only counts are in the `line`, which is HTML."""
    yield f"<details><summary>{line}</summary>\n"
    folded = [_item(_head(touched), _doings(touched), "") for touched in found.folded]
    yield from _bounded(folded, _FOLDED_CHARS, "more record")
    if found.fixes:
        yield "Past fixes whose lines it rewrites, quoted from git. Nobody has verified them.\n"
        yield from _bounded([*map(_fix, found.fixes)], _FOLDED_CHARS, "more commit")
    if found.note:
        yield f"{_text(found.note)}\n"
    yield "</details>"


def _head(touched: Touched) -> str:
    record = touched.view.record
    width = None if touched.is_proposal else _TITLE_CHARS
    return f"**{_text(f'{record.label}: {record.title}', width)}** ({code(record.id)})"


def _doings(touched: Touched) -> str:
    return " ".join(map(_text, doings(touched)[:_MOST_EFFECTS]))


def _record(touched: Touched) -> str:
    return _item(_head(touched), _doings(touched), reason(touched.view.record))


def _proposals(proposals: list[Touched]) -> Iterator[str]:
    """Each whole, while there is room. The rest are still named, since merging accepts them."""
    room, brief = _PROPOSALS_CHARS - _RECORDS_CHARS, []
    for touched in proposals:
        if len(whole := _proposal(touched)) <= room:
            room -= len(whole)
            yield whole
        else:
            brief.append(_item(_head(touched), f"{_doings(touched)} Read it in its card.", ""))
    yield from _bounded(brief, _RECORDS_CHARS, "more proposal")


def _proposal(touched: Touched) -> str:
    facts = [" ".join(_text(said, None) for said in doings(touched))]
    facts += (
        f"{name}: {', '.join(code(one_line(v)) for v in values)}"
        for name, values in terms(touched.view)
    )
    lines = (_text(line, None) for line in touched.view.record.body.splitlines())
    quote = "".join(f"  > {line}  \n" if line else "  >\n" for line in lines)
    return "  \n  ".join([f"- {_head(touched)}", *facts]) + f"\n{quote}"


def _fix(fix: RemovedFix) -> str:
    past = fix.past
    facts = f"{past.date}, {past.author}. Its lines were at {', '.join(fix.places)}."
    head = f"**{_text(past.subject, _TITLE_CHARS) or 'Untitled'}** ({past.short_id})"
    return _item(head, _text(facts), summary(past.reason, _TEXT_CHARS) or past.reason)


def _item(head: str, facts: str, quotation: str) -> str:
    quote = f"  > {_text(quotation)}\n" if quotation.strip() else ""
    return f"- {head}  \n  {facts}\n{quote}"


def _bounded(items: Sequence[str], most_chars: int, what: str) -> Iterator[str]:
    for shown, item in enumerate(items):
        most_chars -= len(item)
        if most_chars < 0:
            yield f"{count(len(items) - shown, what)} left out; `waypost impact --all` lists all.\n"
            return
        yield item


def _text(text: str, width: int | None = _TEXT_CHARS) -> str:
    """One line in which nothing is markup, a link, a mention or a command."""

    def word(found: re.Match[str]) -> str:
        before, inner, after = found.group(1, 2, 3) if found[2] else found.group(4, 5, 6)
        is_numbering = found.start() == 0 and inner.isdecimal() and after[:1] in (".", ")")
        is_plain = not found[2] and not is_numbering and _PLAIN.fullmatch(inner)
        return found[0] if is_plain else before + code(inner) + after

    return _WORD.sub(word, one_line(text, width))
