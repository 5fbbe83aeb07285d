"""An impact report as Markdown, for a pull request's comment or a job's summary.

A forge reads more than Markdown: `@name` notifies, `#12` links back, and an escape stops neither.
Only code is left alone by all of them, so any word that is not plainly a word is written as code.
"""

import re
from collections.abc import Iterator, Sequence

from waypost.plural import count
from waypost.present.impact import sentence, tally
from waypost.present.records import reason, summary
from waypost.privacy.display import one_line
from waypost.shared import Shared
from waypost.values.history import RemovedFix
from waypost.values.impact import Impact, Touched
from waypost.values.record import Priority
from waypost_server.markdown import code

# GitHub refuses a comment of over 65,536 characters, and nobody reads one half that long.
_RECORDS_CHARS, _FIXES_CHARS = 12_000, 4_000
_TITLE_CHARS, _TEXT_CHARS = 160, 400
_MOST_EFFECTS = 5
_WORD = re.compile(r"(\(?)`([^`]+)`([.,;:!?)]*)(?= |$)|([(\"]?)(\S+?)([.,;:!?)\"]*)(?= |$)")
# Letters, digits and the marks that join them. Tickets such as GH-12 and bare hosts become links.
_PLAIN = re.compile(r"(?![-'/.,]|.*(?i:www\.)|.*\b[A-Za-z]+-\d)[^!-&(-+:-@\[-`{-~]+")


def comment(impact: Shared[Impact]) -> Iterator[str]:
    found = impact.value
    records = found.records
    if not (records or found.fixes):
        yield f"Waypost: {_text(tally(found))}"
        return
    yield f"### Waypost: this change touches {count(len(records), 'record')}\n"
    yield from _bounded([*map(_record, records)], _RECORDS_CHARS, "more record")
    if found.fixes:
        yield "#### Past fixes whose lines it removes\n"
        yield "Quoted from git, for information. Nobody has verified them.\n"
        yield from _bounded([*map(_fix, found.fixes)], _FIXES_CHARS, "more commit")
    yield _text(found.note or "")


def _record(touched: Touched) -> str:
    view, record = touched.view, touched.view.record
    title = _text(f"{record.label}: {record.title}", _TITLE_CHARS)
    how = [_text(sentence(effect.text)) for effect in touched.effects[:_MOST_EFFECTS]]
    how += ["It needs review."] if view.priority == Priority.HIGH else []
    return _item(f"**{title}** ({code(record.id)})", " ".join(how), reason(record))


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
            yield f"{count(len(items) - shown, what)} left out; `waypost impact` lists all.\n"
            return
        yield item


def _text(text: str, width: int = _TEXT_CHARS) -> str:
    """One line in which nothing is markup, a link, a mention or a command."""

    def word(found: re.Match[str]) -> str:
        before, inner, after = found.group(1, 2, 3) if found[2] else found.group(4, 5, 6)
        is_numbering = found.start() == 0 and inner.isdecimal() and after[:1] in (".", ")")
        is_plain = not found[2] and not is_numbering and _PLAIN.fullmatch(inner)
        return found[0] if is_plain else before + code(inner) + after

    return _WORD.sub(word, one_line(text, width))
