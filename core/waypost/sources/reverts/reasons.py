"""The reason that a revert gives, in its own words. None is ever made up."""

import re
from typing import NamedTuple

from waypost.sources.reverts.parse import SUBJECT, Revert

_REFERENCE = r"(?:https?://[^\s<>)]*[\w/]|(?:\b[\w.-]{1,60}/[\w.-]{1,60})?#\d+|\b[A-Z]{2,10}-\d+\b)"
_COMMIT = r"[0-9a-f]{7,64}\b(?:\s*\((?:#\d+|\"[^\n]*\")\))?"
# What git, forges and templates write into a message, in the order in which it is removed.
_BOILERPLATE = (
    r"(?s:<!--.*?(?:-->|\Z))",
    r"(?s:\A\s*….*?(?:\n\n|\Z))",  # the rest of a subject that GitHub cut short
    r"(?s:^(?:-{5,}|#+ *(?:test plan|testing|checklist|verification)|original change's).*)",
    r"^#? *conflicts:\n*(?:^[#\t ].*\n?)*",
    rf"(?:[*-] )?this\s+(?:partially\s+)?reverts\s+commits?:?\s+{_COMMIT}"
    rf"(?:,?\s+(?:and\s+)?(?:commit\s+)?{_COMMIT})*"
    rf"(?:,\s+reversing\s+changes\s+made\s+to\s+{_COMMIT})?(?:[.,]|[ \t]*$)",
    rf"^(?:this )?reverts {_REFERENCE}(?:\s*\((?:[^()]|\([^()]*\))*\))?(?:[.,]|[ \t]*$)",
    r"^(?:[*-] )?(?:\S+: )?revert \".*$",
    r"^(?:[\w-]+-(?:by|id|on|to)|cc|commit-queue|differential revision):.*$",
    r"\bcc:?(?: @[\w-]+,?)+ *$|^\(cherry picked from .*$|^ *[*-] \[[ x]\] .*$|^#+ .*$",
    r"^[(\[](?:explain|describe|please|replace|insert)\b[^)\]]*[)\]] *$",
    r"^reason(?: for revert)?: *(?:<.*>)?",
)
_LINK_WORDS = (
    r"\b(?:fix(?:e[sd])?|close[sd]?|resolve[sd]?|see|also|refs?|updates?|re-?opens?|related"
    r"|to|for|issues?|and|in|details)\b"
)
_BECAUSE = (
    r"(?i)\b(?:because|due to|since|as it|caus\w+|break\w*|broke\w*|to (?:fix|avoid)|regress\w+)\b"
)
_REASON_CHARS = 1_200


class Reason(NamedTuple):
    text: str
    is_stated: bool  # false for none, one word, or a bare reference to an issue


def reason_of(revert: Revert) -> Reason:
    text = revert.commit.body.replace("\r", "")
    for pattern in _BOILERPLATE:
        text = re.sub(pattern, "", text, flags=re.IGNORECASE | re.MULTILINE)
    said: list[str] = []
    references: list[str] = []
    for paragraph in (_in_subject(revert), *re.split(r"\n\s*\n", text)):
        rest = re.sub(_LINK_WORDS, "", re.sub(_REFERENCE, "", paragraph), flags=re.IGNORECASE)
        if re.search(r"\w", rest):
            said.append(paragraph.strip())
        else:
            references += re.findall(_REFERENCE, paragraph)
    kept = _first(said)
    named = re.findall(_REFERENCE, " ".join(kept))
    references = [reference for reference in dict.fromkeys(references) if reference not in named]
    see = [f"See {', '.join(references)}."] if references else []
    return Reason("\n\n".join(kept + see), len(" ".join(kept).split()) > 1)


def _in_subject(revert: Revert) -> str:
    """What the subject says besides which commit it reverts."""
    subject = re.sub(r"(?: *\(#\d+\))+$", "", revert.commit.subject)
    if revert.quoted:
        rest = subject.partition(f'"{revert.quoted}"')[2].strip(" ,:;-")
        return rest if " " in rest and "…" not in rest else ""
    return subject if re.search(_BECAUSE, subject) or not SUBJECT.match(subject) else ""


def _first(paragraphs: list[str]) -> list[str]:
    """Whole paragraphs that fit, never ending inside a block of code."""
    kept = [paragraph[:_REASON_CHARS] for paragraph in paragraphs[:1]]
    for paragraph in paragraphs[1:]:
        if sum(map(len, kept)) + len(paragraph) > _REASON_CHARS:
            if len(kept) > 1 and kept[-1].endswith(":"):
                kept.pop()
            break
        kept.append(paragraph)
    if "".join(kept).count("```") % 2:
        kept[-1] += "\n```"
    return kept
