"""What a commit's message explains, in its own words. Nothing is made up, and nothing is safe yet:
a message is untrusted text, so redact it before it is shown or stored."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from waypost.history.sections import Section, sections_of

# Standards and algorithms look like tickets: UTF-8, SHA-256, RFC-7230.
_NO_TICKET = r"(?!(?:UTF|UCS|SHA|MD|ISO|RFC|AES|RSA|CRC|IEEE|PEP|HTTP|TLS|GCC|ECMA|UTC|GMT|X)-)"
_TICKET = (
    rf"(?:\b[\w.-]{{1,60}}/[\w.-]{{1,60}})?#\d+\b|(?-i:\b{_NO_TICKET}[A-Z]{{2,10}}-\d[\d-]*\b)"
)
_URL = r"https?://[^\s<>)]*[\w/]"
_REFERENCE = rf"(?:{_URL}|{_TICKET})"
_TRACKER = r"(?i)/(?:issues?|pulls?|merge_requests|browse|tickets?|bugs?)/|bug|advisor"
_COMMIT = r"[0-9a-f]{7,64}\b(?:\s*\((?:#\d+|\"[^\n]*\")\))?"
_TRAILER = (
    r"(?:[\w-]+-(?:by|id|on|to|at|with|url|revid|position)|cc|commit-queue|differential revision"
    r"|reviewers?|subscribers|pull request resolved|[\w-]+-bz|release-note|tree-sha\d+)"
)
_REVERTS = (
    rf"(?:[*-] )?this\s+(?:partially\s+)?reverts\s+commits?:?\s+{_COMMIT}"
    rf"(?:,?\s+(?:and\s+)?(?:commit\s+)?{_COMMIT})*"
    rf"(?:,\s+reversing\s+changes\s+made\s+to\s+{_COMMIT})?(?:[.,]|[ \t]*$)"
    rf"|^(?:this )?reverts {_REFERENCE}(?:\s*\((?:[^()]|\([^()]*\))*\))?(?:[.,]|[ \t]*$)"
)
# What git, forges and templates write into a message, in the order in which it is removed. Each
# follows a text that it needs, since compiling them all would cost a search a tenth of its time.
_BOILERPLATE = (
    ("<!--", r"(?s:<!--.*?(?:-->|\Z))"),
    ("<details>", r"(?s:<details>\s*<summary>(?:release notes|changelog|commits|dependabot).*)"),
    ("…", r"(?s:\A\s*….*?(?:\n\n|\Z))"),  # the rest of a subject that GitHub cut short
    ("original change", r"(?s:^original change's.*)"),
    ("updated-dependencies", r"(?s:^---\nupdated-dependencies:.*)"),
    ("conflicts:", r"^#? *conflicts:\n*(?:^[#\t ].*\n?)*"),
    # A merge's list of commits, as git and maintainers' scripts write it.
    ("* ", r"^\* (?:\S+|\w+ '.*'|'.*' of \S+):(?: \(\d+ commits\))?(?:\n  (?![ *-]).*)+$"),
    ("", r"^(?:[*-] )?(?=[a-f]*\d)[0-9a-f]{7,64} (?:.* \([^()\n]*\)|(?-i:[A-Z]|\S+: ).*[^.\n])$"),
    ("squashed", r"^squashed commit of the following:$|^commit [0-9a-f]{40,64}\n(?:\w+: .*\n)+"),
    ('revert "', r"^(?:[*-] )?(?:\S+: )?revert \".*$"),
    (":", rf"^ *{_TRAILER}:.*(?:\n[ \t]+\S.*)*$"),
    ("", r"^(?:fixes|follow-?up to|regression (?:from|in)):? +[0-9a-f]{7,64}\b(?: *\(.*)?\.?$"),
    (" @", r"\bcc:?(?: @[\w-]+,?)+ *$"),
    ("(cherry", r"^\(cherry picked from .*$"),
    (" [", r"^ *[*-] \[[ x]\] .*$|^\W*generated with \[.*$"),
    ("see merge", r"^see merge request .*$"),
    ("", r"^[(\[](?:explain|describe|please|replace|insert)\b[^)\]]*[)\]] *$"),
    (":", r"^(?:reason(?: for revert)?|summary): *(?:<.*>)?"),
)
_LINK_WORDS = (
    r"(?i)\b(?:fix(?:e[sd])?|close[sd]?|resolve[sd]?|see|also|refs?|updates?|re-?opens?|related"
    r"|to|for|issues?|and|in|details|bugs?|link|pr|cve)\b"
)
BULLET = r"[*+•-] "
# A bullet with no more words than this may be the subject of a squashed branch's small commit.
_ITEM_WORDS = 7
_HOUSEKEEPING = (
    r"(?i)^\W*(?:\S+: )?(?:(?:add|appl|fix|updat|improv|remov|run|ran|more|minor)\w*\b.*\b)?"
    r"(?:lint\w*|review|feedback|comments?|typos?|tests?|docs?|documentation|readme|changelog|wip"
    r"|format\w*|ci|nits?|clean ?up|suggestions?)(?: (?:entry|for|from|in) ?.*)?\W*$"
    r"|^\W*(?:merge (?:remote-tracking )?branch|fixup!|update \S+$|\S+$)"
)
SENTENCE_END = r"(?<!\n\d)(?<!\n \d)(?<!\be\.g)(?<!\bi\.e)(?:[.!?][\"')]?(?=\s|$)|。)"

BECAUSE = (
    r"(?i)\b(?:because|due to|since|as it|caus\w+|break\w*|broke\w*|to (?:fix|avoid)|regress\w+)\b"
)
EXPLANATION_CHARS = 1_200
# Group 1 is what follows the verb. A component or a ticket may come first: `net: Revert "…"`.
REVERT_SUBJECT = re.compile(
    r"(?i)(?:\[[^\]]*\] *|(?!revert)[\w/(). -]{1,30}: +)?"
    r"revert(?:ed|s)?(?![\w-])(?:\([^)]*\))?!?:? *(.*)"
)


class Explanation(NamedTuple):
    text: str  # paragraphs as they were written; empty if the message explains nothing
    references: tuple[str, ...] = ()  # the issues and links that stood on lines of their own

    @property
    def is_stated(self) -> bool:
        """False for nothing, one word, or a bare reference to an issue."""
        return len(self.text.split()) > 1 or not self.text.isascii()


def explanation_of(body: str, most_chars: int | None = EXPLANATION_CHARS) -> Explanation:
    """A message's whole sentences, without trailers, templates or lists of commits.

    If they are too many, those under a heading that asks for the reason come first.
    """
    text = body.replace("\r", "")
    lowered = text.lower()
    for pattern in (pattern for needed, pattern in _BOILERPLATE if needed in lowered):
        text = re.sub(pattern, "", text, flags=re.IGNORECASE | re.MULTILINE)
    if "reverts" in lowered:
        text = re.sub(_REVERTS, _start_of_sentence, text, flags=re.IGNORECASE | re.MULTILINE)
        text = re.sub(r"(?m)^(Reverted)\s+", r"\1 ", text)
    references: list[str] = []
    said = [each._replace(text=_said(each.text, references)) for each in sections_of(text)]
    text = _joined(said)
    if most_chars and len(text) > most_chars:
        text = _joined(sorted(said, key=lambda section: not section.is_reason))
    return Explanation(shortened(text, most_chars or len(text)), tuple(dict.fromkeys(references)))


def _joined(sections: list[Section]) -> str:
    return "\n\n".join(section.text for section in sections if section.text)


def _start_of_sentence(reverts: re.Match[str]) -> str:
    """What stays of "This reverts commit 1234567": nothing, unless its sentence goes on."""
    rest = reverts.string[reverts.end() :]
    if reverts[0].endswith(".") or not re.match(r" *\n? *[a-z]+ ?\s", rest):
        return ""
    if re.match(r"\s*(?:as|because|since|due to|to|for)\s", rest):
        return "Reverted"
    if reverts[0].endswith(",") or re.match(r"\s*(?:which|that|and|but|so|in|until)\s", rest):
        return re.sub(r"\b([0-9a-f]{10})[0-9a-f]+", r"\1", reverts[0])
    return ""


def _said(text: str, references: list[str]) -> str:
    """The paragraphs that say something. Lines that only refer are added to `references`."""
    said: list[str] = []
    for paragraph in re.split(r"\n\s*\n", text):
        lines = paragraph.strip("\n").split("\n")
        links: list[str] = []
        while lines and _only_refers(lines[-1]) and not _continues(lines):
            links[:0] = re.findall(_REFERENCE, lines.pop())
        references += links
        kept = "\n".join(lines).rstrip()
        if re.match(BULLET, kept) and not (said and said[-1].endswith(":")):
            items = re.split(rf"\n(?={BULLET})", kept)
            kept = "\n".join(item for item in items if not _is_housekeeping(item))
        said += [kept] if kept else []
    return "\n\n".join(said)


def issues_in(message: str) -> tuple[str, ...]:
    """The issues, pull requests and tickets that a message names, in its order."""
    named = re.findall(_REFERENCE, message)
    issues = (name for name in named if "://" not in name or re.search(_TRACKER, name))
    return tuple(dict.fromkeys(issues))


def is_revert(subject: str, body: str) -> bool:
    return bool(REVERT_SUBJECT.match(subject) or re.match(r"(?i)\s*this reverts commit", body))


def shortened(text: str, most_chars: int) -> str:
    """As many whole paragraphs as fit, or else sentences. It never ends inside a block of code."""
    if len(text) > most_chars:
        text = next(filter(None, _cuts(text[: most_chars + 1], most_chars)))
    text = text.strip()
    return f"{text}\n```" if text.count("```") % 2 else text


def _cuts(head: str, most_chars: int) -> Iterator[str]:
    """Places to cut a text, the best first. Empty where there is no such place."""
    paragraphs = head.split("\n\n")[:-1]
    while paragraphs and paragraphs[-1].endswith(":"):
        paragraphs.pop()
    yield "\n\n".join(paragraphs)
    ends = [found.end() for found in re.finditer(SENTENCE_END, head) if found.end() <= most_chars]
    ends += [found.start() for found in re.finditer(rf"\n *{BULLET}", head)]
    yield head[: max(ends, default=0)]
    yield f"{head[: most_chars - 1].rsplit(None, 1)[0]}…" if head[: most_chars - 1].strip() else "…"


def _only_refers(line: str) -> bool:
    return not re.search(r"\w|```", re.sub(_LINK_WORDS, "", re.sub(_REFERENCE, "", line)))


def _continues(lines: list[str]) -> bool:
    """Whether the last line is the end of a sentence that was wrapped."""
    if len(lines) < 2 or _only_refers(lines[-2]) or re.search(f"{SENTENCE_END} *$", lines[-2]):
        return False
    return not lines[-1][:1].isupper()


def _is_housekeeping(item: str) -> bool:
    """Such as "fix lint" or "address review"."""
    is_short = len(item.split()) <= _ITEM_WORDS + 1 and item.isascii()
    return is_short and bool(re.search(_HOUSEKEEPING, item)) and not re.search(BECAUSE, item)
