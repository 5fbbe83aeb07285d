"""One search of the history by words: catch the index up, rank the commits, and quote the best."""

import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cache, partial

from waypost.errors import StoreError
from waypost.history.excerpts import excerpt
from waypost.history.index.scoring import Match, best_matches
from waypost.history.index.tables import BLOCK, CommitIndex, Reach, term
from waypost.history.quoting import quoted
from waypost.history.reverts import undone_by
from waypost.history.setup import Setup, history_state
from waypost.history.stories import Stories
from waypost.layout import Layout
from waypost.plural import count
from waypost.privacy.display import one_line, printable
from waypost.privacy.secrets import redact
from waypost.progress import Progress
from waypost.repo.git.command import GitError
from waypost.repo.git.file_log import Logged, logged_commits
from waypost.repo.git.log import Commit, file_changes
from waypost.repo.git.stoppable import StoppableGit, Stopped
from waypost.repo.worktree import Worktree
from waypost.store.database import Database
from waypost.store.table import MemoryTable, Table
from waypost.text.digests import digest
from waypost.text.words import spellings, words
from waypost.values.history import SHALLOW, History, PastCommit, Question

# Raise it when a commit's terms or the format change, so that the index is built anew.
_VERSION = 2
# Saving and quoting what is indexed always get this long.
_LEAST_SECONDS = 0.3
_MOST_NAMESAKES, _SHOWN_PATHS = 50, 3
_TOO_SLOW = "Indexing ran out of time (`history.seconds`), and goes on with the next search."


class PrecedentSearch:
    """It never fails, and says what cut it short."""

    def __init__(
        self,
        git: StoppableGit,
        tree: Worktree,
        layout: Layout,
        setup: Callable[[], Setup],
        deadline: float,
    ) -> None:
        """Indexing ends at git's own deadline, and the rest at this later one."""
        self._git = git
        self._tree = tree
        self._layout = layout
        self._setup = cache(setup)  # only a quotation needs it
        self._deadline = deadline
        self._in_memory: MemoryTable | None = None  # where the store cannot be used
        self._logged: dict[str, Logged] = {}
        self._trouble: str | None = None

    def answer(self, question: Question, progress: Progress) -> History:
        found: list[PastCommit] = []
        with self._until_stopped():
            try:
                self._catch_up(progress)
            except StoreError as error:
                self._in_memory = MemoryTable()
                self._catch_up(progress)
                self._trouble = error.message if self._reach().frontier else None
        self._git.allow(self._seconds_left())
        reach = Reach()
        with self._until_stopped(), self._reading() as table:
            index = CommitIndex(table)
            reach = index.reach(self._layout.worktree_name)
            if reach.state != self._state:
                raise Stopped  # it is about another HEAD
            found += self._quoted(index, reach.marks, question)
        if reach.frontier:
            newest = count(reach.marks.count(1), "commit")
            cause = self._trouble or _TOO_SLOW
            self._trouble = f"Only the newest {newest} could be searched. {cause}"
        trouble = self._trouble or (SHALLOW if reach.cut else None)
        return History(tuple(found), trouble, is_complete=trouble is None)

    def _catch_up(self, progress: Progress) -> None:
        ignored = digest(repr(self._tree.ignore.rules), 12).hex()
        self._state = digest(f"{_VERSION} {ignored} {history_state(self._layout)}", 12).hex()
        reach = self._reach()
        if reach.state == self._state and not reach.frontier:
            return
        from waypost.history.index.indexer import Indexer
        from waypost.repo.git.refs import head_or_unborn
        from waypost.repo.git.walk import shape_of

        shape = shape_of(self._git, self._layout.repository)
        rules = digest(f"{_VERSION} {ignored} {shape.replaced}", 12).hex()
        with self._reading() as table:
            is_outdated = CommitIndex(table).header.rules not in ("", rules)
        if is_outdated:
            self._store.discard()
        cut = digest(" ".join(shape.cut), 12).hex() if shape.cut else ""
        goal = Reach(self._state, head_or_unborn(self._git) or "", cut)
        indexer = Indexer(
            self._git, self._tree, self._writing, self._layout.worktree_name, progress
        )
        indexer.extend(rules, goal, set(shape.cut), BLOCK if self._in_memory else None)

    def _quoted(self, index: CommitIndex, marks: bytes, question: Question) -> Iterator[PastCommit]:
        matches = best_matches(index, marks, question)
        self._load([match.commit for match in matches])
        stories = Stories(self._git, partial(self._named, index, marks))
        matched = {match.commit: match for match in matches}
        told: set[str] = set()
        for match in matches:
            story = [] if match.commit in told else stories.of(self._logged[match.commit].commit)
            ids = [commit.id for commit in story]
            if told and len(told.union(ids)) > question.most:
                continue  # no attempt is shown without what became of it
            for at, id in enumerate(ids):
                if id not in told:
                    past = self._quote(id, matched.get(id), question)
                    yield _with_fate(past, story, at)
            told.update(ids)

    def _quote(self, id: str, match: Match | None, question: Question) -> PastCommit:
        wanted = match.words if match else {}
        past = quoted(self._git, self._logged[id], None, self._setup().remote, wanted)
        if not match or wanted.keys() & words(f"{past.subject}\n{past.passage}"):
            return past._replace(passage=past.passage or past.subject)
        # The words may be in what no explanation quotes, such as a test plan.
        passage = excerpt(printable(redact(self._logged[id].commit.body)).strip(), wanted)
        if wanted.keys().isdisjoint(words(passage)):
            passage = self._in_changes(id, match, question) or past.subject
        return past._replace(passage=passage)

    def _in_changes(self, id: str, match: Match, question: Question) -> str:
        """For a match outside the message: the files, and the question's words. No code."""
        changed = file_changes(self._git, [id], roots=True).get(id, ())
        paths = [file.path for file in changed if not self._tree.ignore.ignores(file.path)]
        spelled = spellings(question.text)
        names = ", ".join(dict.fromkeys(spelled.get(word, word) for word in match.words))
        files = ", ".join([*paths[:_SHOWN_PATHS], *(["…"] if paths[_SHOWN_PATHS:] else [])])
        return files and one_line(redact(f"In its changes to {files}: {names}"), 300)

    def _named(self, index: CommitIndex, marks: bytes, names: list[str]) -> list[Commit]:
        numbers = {number for name in names for number, _ in index.postings(term(name), marks)}
        ids = [index.id(number) for number in sorted(numbers)[:_MOST_NAMESAKES]]
        self._load(ids)
        return [self._logged[id].commit for id in ids]

    def _load(self, ids: list[str]) -> None:
        unread = [id for id in ids if id not in self._logged]
        self._logged.update(zip(unread, logged_commits(self._git, unread), strict=True))

    def _reach(self) -> Reach:
        with self._reading() as table:
            return CommitIndex(table).reach(self._layout.worktree_name)

    def _seconds_left(self) -> float:
        return max(self._deadline - time.monotonic(), _LEAST_SECONDS)

    @property
    def _store(self) -> Database:
        """It waits for another process only as long as this request may."""
        folder = self._layout.derived / "shared.commits"
        return Database(folder, self._seconds_left(), before_write=self._layout.make_local)

    def _reading(self) -> AbstractContextManager[Table]:
        return nullcontext(self._in_memory) if self._in_memory else self._store.reading()

    def _writing(self) -> AbstractContextManager[Table]:
        return nullcontext(self._in_memory) if self._in_memory else self._store.writing()

    @contextmanager
    def _until_stopped(self) -> Iterator[None]:
        try:
            yield
        except Stopped:
            self._trouble = self._trouble or _TOO_SLOW
        except (GitError, StoreError) as error:
            self._trouble = f"The history is incomplete. {error.message}"


def _with_fate(past: PastCommit, story: list[Commit], at: int) -> PastCommit:
    """A story takes turns. It starts with a revert if this clone lacks the attempt."""
    starts_with_attempt = undone_by(story[0]) is None
    if (at % 2 == 0) != starts_with_attempt:
        return past
    revert, again, *_ = [*(commit.id for commit in story[at + 1 :]), None, None]
    return past._replace(revert=False, reverted_by=revert, returned_in=again)
