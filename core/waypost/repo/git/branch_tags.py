"""The tag that tells a branch from any other that has had, or will have, its name.

It is one line in git's own config, under the branch's section. Git moves that section when the
branch is renamed and removes it when the branch is deleted, which no reflog does reliably. But git
also copies it to a copy, and leaves it to a branch that takes the name by force. So a tag says
which name it was given to, and when; for as long as the reflog lasts, that settles whose it is.
"""

import os
import re
from pathlib import Path
from typing import NamedTuple

from waypost.repo.git.command import Git
from waypost.repo.git.refs import read_git_file
from waypost.text.digests import digest

_TAG = r"(?m)^\s*waypost = (\w+)(?:-(\w+)-(\w*))?"
_MOVE = r"(?m)\t[Bb]ranch: (renamed|copied) (?:refs/heads/)?(\S+) to (?:refs/heads/)?(\S+)$"


class Tag(NamedTuple):
    key: str
    section: str  # the branch's name, as the config has it
    given_to: str = ""  # a digest of the name then. Empty if the branch had no reflog
    move: str = ""  # a digest of the rename or copy that had given it that name, if one had


class _Period(NamedTuple):
    """A time during which a branch had one name."""

    name: str
    move: str | None  # None if the reflog does not reach back to its start

    def gave(self, tag: Tag) -> bool:
        return tag.given_to == _digest(self.name) and self.move in (None, tag.move)


class _Lineage(NamedTuple):
    periods: list[_Period]  # the present one first
    is_copy: bool


class BranchTags:
    def __init__(self, common_dir: Path, git: Git) -> None:
        self._common_dir = common_dir
        self._git = git

    def of(self, name: str) -> Tag | None:
        if not (tags := self.all()):
            return None
        lineage = self._lineage(name)
        names = self._names(lineage)  # a rename leaves the section behind if the config is locked
        for tag in tags:
            if tag.section in names and any(period.gave(tag) for period in lineage.periods):
                return tag
        # Past the reflog's reach the config decides, where a copy follows its original.
        disproved = {_digest(period.name) for period in lineage.periods}
        originals = {tag.key: tag for tag in reversed(tags)}.values()
        unproved = (t for t in originals if t.section in names and t.given_to not in disproved)
        return next((tag for tag in unproved if not (lineage.is_copy and tag.given_to)), None)

    def all(self) -> list[Tag]:
        config = read_git_file(self._common_dir / "config")
        sections = re.split(r"(?m)^[ \t]*\[", config) if "waypost" in config else ()
        return [
            Tag(_decoded(key), header[1].replace('\\"', '"'), given_to, move)
            for section in sections
            if (header := re.match(r'branch "((?:[^"\\\n]|\\.)*)"\]', section))
            for key, given_to, move in re.findall(_TAG, section)
        ]

    def names_of(self, name: str) -> list[str]:
        """The branch's name, and its earlier ones that no other branch has taken."""
        return self._names(self._lineage(name))

    def is_settled(self, tag: Tag, name: str) -> bool:
        """Whether giving the tag again would change nothing that matters."""
        return tag.section == name and bool(tag.given_to or not self._reflog(name).is_file())

    def give(self, name: str, key: str) -> bool:
        """The only thing that Waypost writes through git. False if the config cannot be written."""
        value = _encoded(key)
        if self._reflog(name).is_file():
            value += f"-{_digest(name)}-{self._lineage(name).periods[0].move or ''}"
        others = {tag.section for tag in self.all() if tag.key == key} - {name}
        setting = ("config", "--local", "--replace-all", f"branch.{name}.waypost", value)
        if self._git.ask(*setting) is None:
            return False
        for other in others:
            old = f"^{_encoded(key)}"
            self._git.ask("config", "--local", "--unset-all", f"branch.{other}.waypost", old)
        return True

    def _lineage(self, name: str) -> _Lineage:
        log, periods = read_git_file(self._reflog(name)), []
        has_moves = "ranch: renamed" in log or "ranch: copied" in log
        for move in reversed(list(re.finditer(_MOVE, log))) if has_moves else ():
            verb, old, new = move.groups()
            if old != new == name:
                line = log[log.rfind("\n", 0, move.start()) + 1 : move.end()]
                periods.append(_Period(name, _digest(line)))
                if verb == "copied":
                    return _Lineage(periods, is_copy=True)
                name = old
        return _Lineage([*periods, _Period(name, None)], is_copy=False)

    def _names(self, lineage: _Lineage) -> list[str]:
        present, *earlier = (period.name for period in lineage.periods)
        return [present, *(name for name in earlier if not self._reflog(name).is_file())]

    def _reflog(self, name: str) -> Path:
        return self._common_dir / "logs/refs/heads" / name


def _digest(text: str) -> str:
    return digest(text, 4).hex()


def _encoded(key: str) -> str:
    """A key is hexadecimal, but the first release also made some from branches' names."""
    return key if key.isascii() and key.isalnum() else f"_{os.fsencode(key).hex()}"


def _decoded(word: str) -> str:
    return os.fsdecode(bytes.fromhex(word[1:])) if re.fullmatch("_([0-9a-f]{2})+", word) else word
