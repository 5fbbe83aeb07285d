"""Which reverts are worth reading, best first. This looks at messages and paths, never at code."""

import posixpath
import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from waypost.repo.git.log import FileChange
from waypost.repo.worktree import Worktree
from waypost.sources.reverts.parse import Revert
from waypost.sources.reverts.reasons import Reason, reason_of
from waypost.tripwires.noise import is_product_path, is_test_path

_CHORE = re.compile(
    r"(?i)(?:deps?|docs?|tests?|ci|(?:build|chore|fix)\((?:deps|ci)[\w-]*\))(?:\([^)]*\))?!?:"
    r"|(?:\w+(?:\([^)]*\))?: +)?(?:bump (?:\S+ )+(?:from|to) v?\d+\.\d"
    r"|bump versions?\b|(?:version |release |v)+\d+\.\d"
    r"|(?:upgrade|update|downgrade)\b.* v?\d+\.\d+\.\d)|(?:chore|build)\b.* v?\d+\.\d+\.\d"
)
# The attempt was sound, and was taken out for its timing or because its job was done.
_NO_FAILURE = re.compile(
    r"(?i)\bre-?(?:land|appl(?:y|ied))|\btemporar(?:il)?y\b(?! (?:file|dir|folder|table|buffer))"
    r"|\bby (?:accident|mistake)|\baccidentally (?:merg|push|commit|land)|\bwrong branch"
    r"|\bno longer (?:need|necess|requir)|\bnot (?:needed|necessary|required) any"
    r"|\b(?:merged?|land(?:ed)?|add(?:ed)?) (?:it |this )?(?:again|back|later|after)"
    r"|\bnow (?:the )?(?:default|enabled|supported|fixed|available|handled|works?)\b"
    r"|\bworkaround for|\bnext (?:minor|major|release)"
    r"|\b(?:unblock|interfer|delay)\w* .{0,30}\brelease|\b(?:fixed|undone) upstream"
    r"|\b(?:got|been|have|has) (?:fixed|undone)\b"
    r"|\bneeds? (?:to be |more )(?:test|thought|discuss|review)"
)
# Whatever it changed, it was about getting a build to pass.
_FOR_THE_TESTS = re.compile(r"(?i)\bfix\b.{0,30}\b(?:tests|test failures?|ci|travis)\b")
_FILES_READ = 40
_TESTS_READ = 5

# A reason outweighs any age. Code that is all gone outweighs a reason.
_STATED, _REFERENCED, _NOT_A_FAILURE, _STILL_THERE, _RECENT = 4.0, 1.5, -4.5, 5.0, 3.5
_HALF_LIFE = 2 * 365 * 86_400


class Lead(NamedTuple):
    revert: Revert
    reason: Reason
    code: list[FileChange]
    tests: list[FileChange]

    @property
    def is_failure(self) -> bool:
        text = f"{self.revert.commit.subject.replace(self.revert.quoted, '')} {self.reason.text}"
        return not _NO_FAILURE.search(" ".join(text.split()))

    @property
    def is_lesson(self) -> bool:
        """Whether the attempt failed, and the revert says how."""
        is_routine = _FOR_THE_TESTS.search(self.revert.subject)
        return self.is_failure and self.reason.is_stated and not is_routine


def is_chore(revert: Revert) -> bool:
    return any(_CHORE.match(subject) for subject in (revert.quoted, revert.subject))


def leads_from(
    reverts: Iterable[Revert], changes: Mapping[str, list[FileChange]], tree: Worktree
) -> list[Lead]:
    """The reverts that changed the project's own code, best first."""
    leads = []
    for revert in reverts:
        files = [f for f in changes.get(revert.commit.id, ()) if not tree.ignore.ignores(f.path)]
        if code := [file for file in files if is_product_path(file.path)][:_FILES_READ]:
            tests = [file for file in files if is_test_path(file.path)][:_TESTS_READ]
            leads.append(Lead(revert, reason_of(revert, tree.git), code, tests))
    newest = max((lead.revert.commit.time for lead in leads), default=0)
    return sorted(leads, key=lambda lead: -_worth(lead, newest, tree))


def _worth(lead: Lead, newest: int, tree: Worktree) -> float:
    reason, commit = lead.reason, lead.revert.commit
    # A file that the attempt created went with it; its folder may remain.
    places = [f.path for f in lead.code if f.new] or [posixpath.dirname(lead.code[0].path)]
    there = sum(map(tree.exists, places)) / len(places)
    return (
        (_STATED if reason.is_stated else _REFERENCED if reason.text else 0)
        + (0 if lead.is_failure else _NOT_A_FAILURE)
        + _STILL_THERE * there
        + _RECENT * float(0.5 ** ((newest - commit.time) / _HALF_LIFE))
    )
