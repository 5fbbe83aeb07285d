"""A single-file log such as `DECISIONS.md`: each entry is read as an ADR of its own."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from waypost.records.card import validate
from waypost.sources.adr import fields, names
from waypost.sources.adr import vocabulary as words
from waypost.sources.adr.document import Document, LabelledValue
from waypost.sources.adr.entries import RawEntry, entries_of, first_sentence, is_a_part
from waypost.sources.adr.guides import RECORDS, opening_of, teaches
from waypost.sources.adr.headings import Heading, is_group, status_of_group
from waypost.sources.adr.lookalikes import is_meeting
from waypost.sources.adr.markup import Line, plain
from waypost.sources.adr.mentions import link_targets
from waypost.sources.adr.status import has_status, notice_in, status_of, status_of_tag, tag_of
from waypost.values.record import Status

# The headings under which a log speaks of itself.
_ABOUT_THE_LOG = (
    r"(?:(?:entry|decision|adr|log|record) )*(?:templates?|format|index|legend|examples?)"
    r"(?: for .*| entry)?|how (?:to|this)\b.*|when to\b.*|what (?:is|are|belongs|goes|counts)\b.*"
    r"|.*\bthis (?:log|file|document)\b.*|(?:table of )?contents|usage|rules|purpose|about"
    r"|(?:adding|writing|recording|creating) (?:a |an )?(?:new )?(?:decisions?|entry|entries|adrs?)"
    r"|status(?:es| values| legend| key| definitions)?|conventions|overview|introduction|summary"
    r"|guidelines|instructions|process|references|links|see also|related(?: \w+)?|notes|changelog"
    r"|(?:change|revision) (?:log|history)|metadata|assumptions|goals|background|scope|glossary\b.*"
    r"|further reading|resources|faq|(?:adr|record|entry) (?:structure|sections|lifecycle)"
    rf"|(?:why|when|how|who|anatomy|structure|writing|creating|parts)\b.*\b{RECORDS}"
)
_ABOUT_THE_FORM = r"\b(?:(?:the|our|adr|nygard) (?:format|template|structure|sections|fields))\b"
_DECIDES = r"(?i)\b(?:decid\w+|chose\w*|instead of|rather than|because|we (?:will|use))\b"
_MAY_BE_A_GUIDE = (
    "It may be part of a guide to writing ADRs, so it is a candidate. "
    "If it is a decision, give it a status."
)
# Beside a tag such as `[Draft]`: its own brackets, and what sets it apart from the title.
_APART = r"[\s*|,:.\u2013\u2014-]{0,6}"


class LogEntry(Document):
    """Its first line is its title, without the label, date or tag that its heading had."""

    def __init__(self, path: str, entry: RawEntry, stated: Sequence[str] = ()) -> None:
        lines = [x._replace(level=max(x.level, 2)) if x.level else x for x in entry.lines]
        untitled = Document(path, lines)
        title = re.sub(r"(?i)^decision:\s*", "", entry.heading.title)
        tag = tag_of(title)
        statuses = [*stated, *_implied(entry, untitled, tag)]
        if tag:
            whole = rf"{_APART}(?:[\[(]{re.escape(tag)}[\])]|{re.escape(tag)}){_APART}"
            title = re.sub(f"^{whole}|{whole}$", "", title)
        dates = [h.date for h in (entry.heading, *reversed(entry.under)) if h.date]
        given = [LabelledValue("date", (date,), entry.line) for date in dates[:1]]
        given += [LabelledValue("status", (status,), entry.line) for status in statuses]
        self.title = title or _first_statement(untitled)
        super().__init__(path, [Line(entry.line, self.title, 1), *lines], given)
        self.label, self.is_marked = entry.heading.label, entry.is_marked
        self.is_section = entry.is_section
        self.name = self.label or plain(self.title).strip("~")
        self.number = found[1] if (found := re.fullmatch(r"\D*0*(\d+)", self.label)) else None

    @property
    def title_line(self) -> Line:
        return self.lines[0]


def entries_in(log: Document, others: Sequence[Document] = ()) -> list[LogEntry]:
    """The log's decisions, less those that only point to one of the `others`."""
    written = [entry for entry in entries_of(log) if not (entry.is_intro or is_paperwork(entry))]
    # Among entries with labels, dates or fields, a plain section is prose.
    lead = Counter[tuple[Heading, ...]]()
    for entry in written:
        lead[entry.under] += 1 if entry.is_marked else -1
    written = [entry for entry in written if entry.is_marked or lead[entry.under] <= 0]
    stated = _stated_for_all(log, written[0]) if written else []
    found = [LogEntry(log.path, entry, stated) for entry in written]
    if _may_be_a_guide(log, found):
        for read, raw in zip(found, written, strict=True):
            is_whole = raw.has_parts and not re.search(_ABOUT_THE_FORM, words.folded(read.title))
            is_certain = is_whole or raw.heading.date or raw.heading.label[:1].isalpha()
            read.doubt = "" if is_certain else _MAY_BE_A_GUIDE
    numbers = {other.path: other.number for other in others}
    titles = {words.folded(fields.title_of(other)): other.number for other in others}
    own = (e for e in found if not (_is_a_pointer(e, numbers) or _only_lists(e, titles)))
    return _with_keys(list(filter(_is_a_decision, own)))


def _may_be_a_guide(log: Document, entries: list[LogEntry]) -> bool:
    """A page that is named for records, or opens with them, is about them unless it decides."""
    texts = [" ".join(line.text for line in entry.lines) for entry in entries]
    about = sum(bool(re.search(rf"(?i)\b{RECORDS}\b(?!\W*\d)", text)) for text in texts)
    deciding = sum(bool(re.search(_DECIDES, text)) for text in texts)
    subject = words.folded(f"{names.name_of(log.path)} {opening_of(log)}")
    is_about_them = bool(re.search(rf"\b{RECORDS}\b", subject))
    return (
        teaches(log) or 2 * about > len(texts) > 1 or (is_about_them and 2 * deciding < len(texts))
    )


def _only_lists(entry: LogEntry, numbers: dict[str, str | None]) -> bool:
    """Whether it is an index's line for a record of its title. One title may be two records'."""
    if (title := words.folded(entry.title)) not in numbers:
        return False
    is_its_number = entry.number is not None and entry.number == numbers[title]
    said = (line.text for line in entry.lines[1:] if not re.match(r"\W*[\w ]{1,20}\W*:", line.text))
    has_text = entry.labelled("decision, why, reason, rationale") or re.search(r"\w", "".join(said))
    if has_text:
        return is_its_number and not re.match(r"(?i)(?!adr)[a-z]", entry.label)
    return is_its_number or not entry.label[:1].isalpha()


def is_paperwork(entry: RawEntry) -> bool:
    """Whether it is about the log itself, or an unfilled template."""
    title = plain(entry.heading.title)
    if is_a_part(entry.heading) and ":" not in title and not entry.is_marked:
        return True
    is_labelled = entry.heading.date or entry.heading.label[:1].isalpha()
    headings = [*(h.title for h in entry.under), "" if is_labelled else title]
    return is_unfilled(entry) or any(
        re.fullmatch(_ABOUT_THE_LOG, words.folded(h)) for h in headings
    )


def is_unfilled(entry: RawEntry) -> bool:
    title = plain(entry.heading.title)
    has_blanks = re.search(r"YYYY|^[<{].*[>}]$|\b[A-Z]+-(?:X{2,}|N{2,}|#{2,})", title)
    return bool(has_blanks) or names.is_placeholder(title) or names.is_template(title)


def _stated_for_all(log: Document, first: RawEntry) -> list[str]:
    """The status at the top of the log, unless that is "accepted" or not understood."""
    headings = [line.number for line in log.lines if line.level]
    end = min([first.line, *headings[1:2]])
    top = [line for line in log.lines if line.number < end and not line.level]
    status = status_of(Document("", top, log.given))
    return (
        [] if status.unknown or status.value == Status.VERIFIED else [*status.written, "draft"][:1]
    )


def _implied(entry: RawEntry, text: Document, tag: str) -> Iterator[str]:
    """Statuses that an entry has outside any field: in its headings, or in its running text."""
    is_silent, title = not has_status(text), plain(entry.heading.title)
    yield from filter(
        None, (status_of_group(plain(h.title), loosely=is_silent) for h in entry.under)
    )
    if not entry.is_marked and (status := status_of_group(title)):
        yield status
    if (tagged := status_of_tag(tag)) and (is_silent or tagged != Status.CANDIDATE):
        yield tag if words.status_at_start(tag) else tagged
    is_a_question = title.endswith("?") and not title.lower().startswith("why")
    if is_a_question and not (tag or text.has_section("decision, answer, status")):
        yield Status.CANDIDATE
    # A log is appended to, so its notices stand anywhere.
    for line in (line.text for line in text.sections[0].lines if line.text and not line.code):
        if (notice := notice_in(line)) in (Status.SUPERSEDED, Status.RETIRED):
            yield line if words.status_at_start(plain(line)) else str(notice)
        elif is_silent and (field := re.search(r"(?i)\bstatus: *(\w[^.;)\]]*)", plain(line))):
            yield field[1]


def _first_statement(document: Document) -> str:
    decided = [text for f in document.labelled("decision, summary, title") for text in f.values]
    text = "\n".join(decided[:3] or (line.text for line in document.lines if not line.level))
    return first_sentence(re.sub(r"^\s*[-*+] ", "", text))[0]


def _is_a_pointer(entry: LogEntry, numbers: dict[str, str | None]) -> bool:
    """Whether it is a line of an index: it links to a record at once, or to that of its number."""
    for line in entry.lines:
        replaces = words.mentions(words.PREDECESSOR_LABELS, line.text.partition("[")[0])
        is_first = line.number == entry.title_line.number and not replaces
        for path in link_targets(line.text, entry.path):
            if path in numbers and (is_first or (entry.number and entry.number == numbers[path])):
                return True
    return bool(re.fullmatch(r"\[.*\]\([^#()]+\.(?:md|rst|adoc)\)", entry.title))


def _is_a_decision(entry: LogEntry) -> bool:
    has_text = any(re.search(r"\w", line.text) for line in entry.lines[1:] if not line.code)
    is_blank = words.is_one_of("none, none yet, tbd, n a", entry.title)
    is_blank |= not re.search(r"[^\W\d_]", validate.text(plain(entry.title)))
    is_only_a_heading = not has_text and (is_group(entry.title) or entry.title.isalpha())
    return not (is_blank or is_only_a_heading or is_meeting(entry, words.folded(entry.title)))


def _with_keys(entries: list[LogEntry]) -> list[LogEntry]:
    """An entry is known by its label, so that it may be reworded, and else by its title."""
    labels, seen = Counter(entry.label for entry in entries), Counter[str]()
    for entry in entries:
        if labels[entry.label] > 1 or not entry.label[:1].isalpha():  # lists get renumbered
            entry.name = plain(entry.title).strip("~")
        seen[name := words.folded(entry.name)] += 1
        entry.key = f"{entry.path}#{name}" + (f" {seen[name]}" if seen[name] > 1 else "")
    return entries
