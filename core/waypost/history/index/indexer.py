"""Bringing the index up to HEAD, newest commits first, for as long as there is time.

A worktree's reach always holds this: each commit that HEAD reaches is marked, or is reached from
the frontier. So the walk can stop anywhere, and go on next time.
"""

import os
from collections.abc import Callable, Generator, Iterator
from contextlib import AbstractContextManager, closing, suppress
from functools import cached_property
from itertools import compress, islice

from waypost.errors import StoreError
from waypost.history.index.tables import BLOCK, CommitIndex, Document, Header, Reach
from waypost.history.index.terms import MOST_FILES, terms_of
from waypost.layout import FOLDER
from waypost.progress import Progress
from waypost.repo.git import walk
from waypost.repo.git.command import GitError
from waypost.repo.git.file_log import logged_commits
from waypost.repo.git.log import file_changes, is_partial
from waypost.repo.git.stoppable import StoppableGit
from waypost.repo.worktree import Worktree
from waypost.store.table import Table

# Batches start small, so that the shortest deadline still sees one to its end.
_FIRST_BATCH, _LARGEST_BATCH = 16, 512
# How many fit on a command line, on any system.
_MOST_TIPS = 200
_DOING = "Indexing history"


class Indexer:
    """For one request. `writing` opens a transaction."""

    def __init__(
        self,
        git: StoppableGit,
        tree: Worktree,
        writing: Callable[[], AbstractContextManager[Table]],
        worktree: str,
        progress: Progress,
    ) -> None:
        self._git = git
        self._tree = tree
        self._writing = writing
        self._worktree = worktree
        self._progress = progress
        self._numbers: dict[str, int] = {}  # of the indexed commits, by name
        self._reached: set[str] = set()
        self._frontier: set[str] = set()
        self._unsaved: list[Document] = []
        self._unmarked: list[str] = []  # the names of those reached since the last save

    def extend(self, rules: str, goal: Reach, cut: set[str], most: int | None = None) -> None:
        """Index up to `most` commits. What is done is saved, also if git is stopped or fails."""
        with self._writing() as table:
            index = CommitIndex(table)
            if not index.header.birth:
                index.set_header(Header(rules, os.urandom(8).hex()))
            self._header, names = index.header._replace(rules=rules), index.names()
            before = index.reach(self._worktree)
        self._numbers = {name: number for number, name in enumerate(names)}
        self._cut, self._goal, self._marks = cut, goal, bytearray(len(names))
        if before.head and before.cut == goal.cut:
            self._carry_over(before, names)
        self._frontier |= {goal.head} - self._reached - {""}
        try:
            for batch in self._batches(most):
                self._take(batch)
        finally:
            self._progress(_DOING, 0, 0)
            self._save()

    def _carry_over(self, before: Reach, names: list[str]) -> None:
        """Keep what the last HEAD reached and this one does too, if git still has that one."""
        with suppress(GitError):
            head = self._goal.head
            gone = walk.left_behind(self._git, before.head, head) if before.head != head else []
            self._reached = {name.rstrip("-") for name in compress(names, before.marks)} - {*gone}
            self._frontier = set(before.frontier) - {*gone}
            self._unmarked = list(map(self._name, self._reached))

    def _batches(self, most: int | None) -> Iterator[list[list[str]]]:
        size = _FIRST_BATCH
        with closing(self._unreached()) as commits:
            wanted = islice(commits, most)
            while batch := list(islice(wanted, size)):
                yield batch
                size = min(2 * size, _LARGEST_BATCH)

    def _unreached(self) -> Generator[list[str], None, None]:
        """Git is stopped as soon as every line of descent has met a commit that is marked."""
        ahead, seen = set(self._frontier), set(self._reached)
        while ahead:
            with closing(walk.ancestry(self._git, sorted(ahead)[:_MOST_TIPS])) as listing:
                for commit in (each for each in listing if each[0] not in seen):
                    seen.add(commit[0])
                    ahead.discard(commit[0])
                    ahead.update(parent for parent in commit[1:] if parent not in seen)
                    yield commit
                    if not ahead:
                        return

    def _take(self, batch: list[list[str]]) -> None:
        ids = [id for id, *_ in batch]
        self._unsaved += self._documents([id for id in ids if self._name(id) not in self._numbers])
        self._reached.update(ids)
        self._unmarked += map(self._name, ids)
        self._frontier = self._frontier.union(*batch) - self._reached
        if self._unsaved and len(batch) >= _LARGEST_BATCH // 4:
            self._progress(_DOING, len(self._reached), self._total)
        if len(self._numbers) % BLOCK + len(self._unsaved) >= BLOCK:
            self._save()

    def _documents(self, ids: list[str]) -> list[Document]:
        whole = [id for id in ids if id not in self._cut]
        files = {
            id: [file for file in changed if self._is_read(file.path)]
            for id, changed in file_changes(self._git, whole, roots=True).items()
            if len(changed) <= MOST_FILES
        }
        hunks = walk.changed_lines(self._git, files) if files and self._has_blobs else {}
        documents = []
        for commit in (logged.commit for logged in logged_commits(self._git, ids)):
            self._git.check()
            paths = [file.path for file in files.get(commit.id, ())]
            terms = terms_of(commit, paths, hunks.get(commit.id, ()))
            documents.append(Document(self._name(commit.id), min(commit.time, 1 << 40), terms))
        return documents

    def _save(self) -> None:
        with self._writing() as table:
            index = CommitIndex(table)
            if index.header[:2] != self._header[:2]:
                raise StoreError("store-busy", "Another process has started the index over.")
            self._number(index.names(len(self._numbers)))  # another process may have added some
            new = [document for document in self._unsaved if document.name not in self._numbers]
            index.add(new)
            self._number([document.name for document in new])
            for name in self._unmarked:
                self._marks[self._numbers[name]] = 1
            reach = self._goal._replace(frontier=sorted(self._frontier), marks=bytes(self._marks))
            index.set_reach(self._worktree, reach)
        self._unsaved, self._unmarked = [], []

    def _number(self, names: list[str]) -> None:
        self._numbers.update({name: at for at, name in enumerate(names, len(self._numbers))})
        self._marks += bytes(len(names))

    def _name(self, id: str) -> str:
        """Where a shallow clone ends, a commit is indexed again once the clone is deepened."""
        return f"{id}-" if id in self._cut else id

    def _is_read(self, path: str) -> bool:
        return not (path.startswith(f"{FOLDER}/") or self._tree.ignore.ignores(path))

    @cached_property
    def _has_blobs(self) -> bool:
        return not is_partial(self._git)

    @cached_property
    def _total(self) -> int:
        return walk.count_commits(self._git, self._goal.head)
