"""Which branch work state belongs to.

Work is filed under a key, which a tag in git's config ties to a branch. A key that cannot be tied
yet waits, in a local file, for the branch of its name: while the config is locked or read-only,
and after a restore.
"""

import json
import os
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from waypost.errors import StoreError
from waypost.files import write_atomically
from waypost.layout import Layout
from waypost.repo.git import refs
from waypost.repo.git.branch_tags import BranchTags
from waypost.repo.git.command import Git
from waypost.store.chain import Event, NewEvent
from waypost.store.journal import Journal
from waypost.store.lock import FileLock

_PATIENCE = 5.0
_SUBJECT = "branches"  # each branch with work state is named under it
_NAMED, _DELETED = "work.branch", "work.branch-deleted"
# The keys of work that belongs to no branch, and of a branch that has none.
_FOLDER, _DETACHED, _NEW = "folder", "detached:", "new:"
_UNTAGGED = "untagged:"  # the first release's key for a branch that it could not tag
_NOT_MINTED = (_FOLDER, _DETACHED, _UNTAGGED)

_Waiting = dict[str, str | None]  # the name that each key waits for. None once it is tied


class Branch(NamedTuple):
    key: str  # survives a rename, and is not reused with the name
    name: str


def name_of_current(layout: Layout, git: Git) -> str:
    return refs.branch_name(layout, git) or _without_a_branch(layout).name


def _without_a_branch(layout: Layout) -> Branch:
    if layout.git_dir is None:
        return Branch(_FOLDER, "this folder")
    return Branch(_DETACHED + layout.worktree_name, "detached HEAD")


class Branches:
    def __init__(self, layout: Layout, git: Git, journal: Journal) -> None:
        self._layout = layout
        self._git = git
        self._journal = journal
        self._tags = BranchTags(layout.repository, git)
        self._tagging = FileLock(layout.local / "branches.lock")
        self._waiting_file = layout.local / "branches.json"

    def current(self) -> Branch:
        name = refs.branch_name(self._layout, self._git)
        return _without_a_branch(self._layout) if name is None else self.named(name)

    def named(self, name: str) -> Branch:
        return Branch(self._key(name) or self._unclaimed_key(name) or _NEW + name, name)

    def known(self) -> list[Branch]:
        """Each branch that was given work state, under each of its names, oldest first."""
        return [Branch(**event.data) for event in self._journal.about(_SUBJECT)]

    def claim(self, name: str | None = None) -> Branch:
        """The current or the named branch, about to be given work state or activity."""
        current = self.current()
        branch = self.named(name) if name else current
        if name is None and refs.branch_name(self._layout, self._git) is None:
            return branch
        tag = self._tags.of(branch.name)
        if tag and tag.key == branch.key and self._tags.is_settled(tag, branch.name):
            return branch
        self._layout.make_local()
        with self._tagging.held(True, _PATIENCE):  # two first writers must agree on one key
            key = self._key(branch.name) or branch.key
            claimed = Branch(os.urandom(8).hex() if key.startswith(_NEW) else key, branch.name)
            exists = branch == current or refs.branch_exists(branch.name, self._git)
            is_tied = exists and self._tags.give(branch.name, claimed.key)
            waiting = self._waiting()
            if not is_tied and not (tag and tag.key == claimed.key):
                self._save(waiting | {claimed.key: branch.name})
            elif claimed.key in waiting or claimed.key.startswith(_NOT_MINTED):
                self._save(waiting | {claimed.key: None})
        return claimed

    def introduce(self, branch: Branch) -> None:
        """Name the branch in the journal, once, so that its work can be found when it is gone."""
        once = f"branch:{branch.key}:{branch.name}"
        self._journal.append(NewEvent(_NAMED, _SUBJECT, branch._asdict(), once))

    def note_renames(self) -> None:
        """Before a backup: in another clone, the journal alone says whose each key is."""
        names, waiting = self._names_by_key(), self._waiting()
        for key, event in self._last_known().items():
            was_tied = waiting[key] is None if key in waiting else not key.startswith(_NOT_MINTED)
            if key in names and (event.type, event.data["name"]) != (_NAMED, names[key]):
                self._journal.append(NewEvent(_NAMED, _SUBJECT, Branch(key, names[key])._asdict()))
            elif key not in names and was_tied and event.type == _NAMED:
                self._journal.append(NewEvent(_DELETED, _SUBJECT, event.data))

    def reconnect(self) -> None:
        """After a restore: give work back to the branches of its names, unless they have some."""
        known, names = self._last_known(), self._names_by_key()
        occupied = {names[key] for key in known.keys() & names.keys()}
        waiting: _Waiting = {}
        for key, event in known.items():
            name = event.data["name"]
            if key in names or event.type == _DELETED:
                waiting[key] = None
            elif name not in occupied and not key.startswith(_DETACHED):
                is_nameless = key == _FOLDER and name == "this folder"
                waiting |= {} if is_nameless else {key: name}
        with self._tagging.held(True, _PATIENCE):
            self._save(waiting)
        for name in set(filter(None, waiting.values())):
            if refs.branch_exists(name, self._git):
                self.claim(name)

    def _key(self, name: str) -> str | None:
        if waiting := {name: key for key, name in self._waiting().items() if name}:
            for awaited in self._tags.names_of(name):
                if awaited in waiting:
                    return waiting[awaited]
        tag = self._tags.of(name) if self._layout.git_dir else None
        return tag.key if tag else None

    def _unclaimed_key(self, name: str) -> str | None:
        """Work from before there was a repository, or that the first release left without a tag."""
        keys = [_UNTAGGED + earlier for earlier in self._tags.names_of(name)]
        keys += [_FOLDER] if name == refs.branch_name(self._layout, self._git) else []
        with suppress(StoreError):  # whoever reads the work will say so
            unclaimed = {branch.key for branch in self.known()} - self._waiting().keys()
            return next((key for key in keys if key in unclaimed), None)
        return None

    def _last_known(self) -> dict[str, Event]:
        return {event.data["key"]: event for event in self._journal.about(_SUBJECT)}

    def _names_by_key(self) -> dict[str, str]:
        """Of the branches that are tied to one."""
        tags = {name: self._tags.of(name) for name in {t.section for t in self._tags.all()}}
        return {tag.key: name for name, tag in tags.items() if tag}

    def _waiting(self) -> _Waiting:
        try:
            return dict(json.loads(self._waiting_file.read_bytes()))
        except (OSError, ValueError, TypeError):
            return {}

    def _save(self, waiting: _Waiting) -> None:
        write_atomically(self._waiting_file, json.dumps(waiting).encode(), mode=0o600)


def living_branches(events: Iterable[Event]) -> dict[str, str]:
    """The name of each key that, by a journal's events, belongs to a branch that still exists."""
    last = {event.data["key"]: event for event in events if event.subject == _SUBJECT}
    named = {key: event.data["name"] for key, event in last.items() if event.type == _NAMED}
    return {key: name for key, name in named.items() if not key.startswith(_DETACHED)}
