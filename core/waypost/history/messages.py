"""What a commit's message explains, in its own words. Nothing is made up, and nothing is safe yet:
a message is untrusted text, so redact it before it is shown or stored."""

import re
from collections.abc import Iterator
from typing import NamedTuple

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
    r"|reviewers?|subscribers|pull request resolved|[\w-]+-bz|release-note)"
)
# What git, forges and templates write into a message, in the order in which it is removed.
_BOILERPLATE = (
    r"(?s:<!--.*?(?:-->|\Z))",
    r"(?s:\A\s*….*?(?:\n\n|\Z))",  # the rest of a subject that GitHub cut short
    r"(?s:^(?:-{5,}|(?:#+ *|\*\*-? *)(?:test plan|testing|checklist|verification|how to verify)"
    r"|test plan:|original change's).*)",
    r"^#? *conflicts:\n*(?:^[#\t ].*\n?)*",
    rf"(?:[*-] )?this\s+(?:partially\s+)?reverts\s+commits?:?\s+{_COMMIT}"
    rf"(?:,?\s+(?:and\s+)?(?:commit\s+)?{_COMMIT})*"
    rf"(?:,\s+reversing\s+changes\s+made\s+to\s+{_COMMIT})?(?:[.,]|[ \t]*$)",
    rf"^(?:this )?reverts {_REFERENCE}(?:\s*\((?:[^()]|\([^()]*\))*\))?(?:[.,]|[ \t]*$)",
    r"^(?:[*-] )?(?:\S+: )?revert \".*$",
    rf"^ *{_TRAILER}:.*(?:\n[ \t]+\S.*)*$",
    r"^(?:fixes|follow-?up to|regression (?:from|in)):? +[0-9a-f]{7,64}\b(?: *\([^\n]*)?\.?$",
    r"\bcc:?(?: @[\w-]+,?)+ *$|^\(cherry picked from .*$|^ *[*-] \[[ x]\] .*$|^#+ .*$",
    r"^\*\*[^*\n]+\*\*:? *$|^see merge request .*$|^\W*generated with \[.*$",
    r"^[(\[](?:explain|describe|please|replace|insert)\b[^)\]]*[)\]] *$",
    r"^(?:reason(?: for revert)?|summary): *(?:<.*>)?",
)
_LINK_WORDS = (
    r"(?i)\b(?:fix(?:e[sd])?|close[sd]?|resolve[sd]?|see|also|refs?|updates?|re-?opens?|related"
    r"|to|for|issues?|and|in|details|bugs?|link|pr|cve)\b"
)
_BULLET = r"[*-] "
# A bullet with no more words than this is an item of a changelog, unless it gives a cause.
_ITEM_WORDS = 12
_SENTENCE_END = r"[.!?。][\"')]?(?=\s|$)"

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


def explanation_of(body: str, most_chars: int = EXPLANATION_CHARS) -> Explanation:
    """A message's whole sentences, without trailers, templates or changelog bullets."""
    text = body.replace("\r", "")
    for pattern in _BOILERPLATE:
        text = re.sub(pattern, "", text, flags=re.IGNORECASE | re.MULTILINE)
    said: list[str] = []
    references: list[str] = []
    for paragraph in re.split(r"\n\s*\n", text):
        lines = paragraph.strip("\n").split("\n")
        links: list[str] = []
        while lines and _only_refers(lines[-1]) and not _continues(lines):
            links[:0] = re.findall(_REFERENCE, lines.pop())
        references += links
        kept = "\n".join(lines).rstrip()
        if kept and (not _is_changelog(kept) or (said and said[-1].endswith(":"))):
            said.append(kept)
    return Explanation(shortened("\n\n".join(said), most_chars), tuple(dict.fromkeys(references)))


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
    ends = [found.end() for found in re.finditer(_SENTENCE_END, head) if found.end() <= most_chars]
    yield head[: ends[-1]] if ends else ""
    yield f"{head[: most_chars - 1].rsplit(None, 1)[0]}…" if head[: most_chars - 1].strip() else "…"


def _only_refers(line: str) -> bool:
    return not re.search(r"\w|```", re.sub(_LINK_WORDS, "", re.sub(_REFERENCE, "", line)))


def _continues(lines: list[str]) -> bool:
    """Whether the last line is the end of a sentence that was wrapped."""
    if len(lines) < 2 or _only_refers(lines[-2]) or re.search(f"{_SENTENCE_END} *$", lines[-2]):
        return False
    return not lines[-1][:1].isupper()


def _is_changelog(paragraph: str) -> bool:
    """Short bullets that say what was done, as a squashed branch lists its commits."""
    if not re.match(_BULLET, paragraph) or re.search(BECAUSE, paragraph):
        return False
    items = re.split(rf"(?m)^ *{_BULLET}", paragraph)
    return all(len(item.split()) <= _ITEM_WORDS for item in items)
