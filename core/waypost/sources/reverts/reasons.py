"""The reason that a revert gives, in its own words. None is ever made up."""

import re
from typing import NamedTuple

from waypost.history.messages import BECAUSE, REVERT_SUBJECT, Explanation, explanation_of
from waypost.history.quoting import merge_description
from waypost.repo.git.command import Git
from waypost.repo.git.log import Commit, merged_by
from waypost.sources.reverts.parse import BRANCH_COMMITS, Revert

# A message of nothing but these says that something was wrong, or will be looked at, and not what:
# "I need to revisit this", "See my comment for context", "Sadly this breaks some of our code".
_VAGUE = """a about above actually after again all also am an and another any appear appears apply
are as at back be because been before better big break breaking breaks broke broken bug buggy bugs
but by can cause caused causes causing change changed changes ci code come comment comments commit
context correct d detail details did didn discussed discussion do does doesn doing don due effect
else explanation few find fix fixed fixes for found from further get going good had has have having
here i idea if implementation in into introduced investigate investigation is issue issues it its
just later let like little ll look looks m major make makes mind mistake more my need needed needs
never nevermind new no not now of on one oops or original our out patch please pr problem problems
pull re reason reasons regression regressions release request requested revert reverted reverting
reverts revisit rollback s sadly see seem seemed seems sense serious should side since so some
somehow something soon sorry still t that the there these things think thinking this those time to
too try unblock understand until us ve very was we were what when which why will with work works
would wrong yet"""
# Links, ids, mentions, and a subject's component.
_NO_WORDS = r"https?://\S+|\S*#\d+|\b[0-9a-f]{7,64}\b|@[\w-]+|^(?:\[.*?\] )?(?:[\w/.()-]+: )+"
_CLAUSE_END = (
    r"[.,;:!?)](?:\s|$)|\n\n|\n(?=[-+*] )| - "
    r"|\b(?:because|since|due to|as|after|for|which|so|to (?:fix|avoid))\b"
)
# One of a squashed branch's other commits, known by the component before its subject.
_SQUASHED = r"(?m)^\* \S+(?: \w+)?: .*(?:\n.+)*"
# A clause that says what the revert does, and not why.
_AN_ACTION = (
    r"\brevert|\b(?:but|only) keep|\(leaving"
    r"|^\W*(?:add|bump|fix|make|move|removed?|renamed?|restore|update|undo|roll ?back|back out) "
)


class Reason(NamedTuple):
    text: str
    is_stated: bool  # false for none, a bare reference to an issue, or "This has a bug"


def reason_of(revert: Revert, git: Git) -> Reason:
    """The revert's own, or else that of the pull request which brought it in."""
    said = _with_subject(revert.commit.subject, revert, explanation_of(revert.commit.body))
    if not says_why(said.text) and (merge := _own_merge(revert, git)):
        title = merge.body.strip().partition("\n")[0]
        in_merge = explanation_of(merge_description(git, merge, revert.commit))
        if title.startswith('Revert "'):
            in_merge = _with_subject(title, revert, in_merge)
        if says_why(in_merge.text):
            said = Explanation(in_merge.text, (*said.references, *in_merge.references))
    unnamed = [name for name in dict.fromkeys(said.references) if name not in said.text]
    see = f"See {', '.join(unnamed)}." if unnamed else ""
    return Reason("\n\n".join(filter(None, (_opened(said.text), see))), says_why(said.text))


def says_why(text: str) -> bool:
    """Whether a revert's message tells anything of what went wrong."""
    text = re.sub(_SQUASHED, lambda item: item[0] if re.search(BECAUSE, item[0]) else "", text)
    clauses = re.split(_CLAUSE_END, re.sub(_NO_WORDS, " ", text.lower()))
    why = " ".join(clause for clause in clauses if not re.search(_AN_ACTION, clause))
    words = re.findall(r"[^\W\d_]+", why)
    return not set(_VAGUE.split()).issuperset(words)


def _with_subject(subject: str, revert: Revert, body: Explanation) -> Explanation:
    """The body, after what the subject says besides which commit it reverts."""
    subject = re.sub(r"(?: *\(#\d+\))+$", "", subject)
    if revert.quoted:
        rest = subject.partition(f'"{revert.quoted}"')[2].strip(" ,:;-")
        said = rest if " " in rest and "…" not in rest else ""
    else:
        said = subject if re.search(BECAUSE, subject) or not REVERT_SUBJECT.match(subject) else ""
    sentence = said and f"{said.removesuffix('.')}."
    return body._replace(text="\n\n".join(filter(None, (sentence, body.text))))


def _opened(text: str) -> str:
    """What followed the quoted subject gets the start of its sentence back."""
    if re.match(r"(?:as|because|since|due to|to|for) ", text):
        return f"Reverted {text}"
    return f"Reverted a change {text}" if re.match(r"(?:which|that) ", text) else text


def _own_merge(revert: Revert, git: Git) -> Commit | None:
    """The merge of a branch that was about the revert. Any other says why it did something else."""
    for merge in revert.merges:
        brought = merged_by(git, merge.id, BRANCH_COMMITS + 1)
        says_so = "revert" in f"{merge.subject} {merge.body}".lower()
        if revert.commit.id in brought and (says_so or len(brought) == 1):
            return merge
    return None
