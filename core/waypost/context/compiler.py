"""Compile a request into a manifest. It reads no clock and records nothing."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from itertools import islice
from typing import TYPE_CHECKING

from waypost.context import layout, relevance, work_pieces
from waypost.context.filler import content_words
from waypost.context.gathering import Gatherer
from waypost.context.rule_files import quotable_files, rule_files
from waypost.context.search import Query
from waypost.errors import InputError, StoreError
from waypost.limits import require_query_within
from waypost.present.excerpts import Occasion
from waypost.privacy.display import one_line
from waypost.privacy.secrets import redact
from waypost.repo.worktree import Worktree
from waypost.text.budget import Piece
from waypost.values.manifest import Intent, Manifest
from waypost.values.pin import Place
from waypost.values.request import Request, limits_of, scenario_of, shares, subject_of
from waypost.values.work import Note, Task
from waypost.work.state import Work
from waypost.work.tasks import Tasks, no_task

if TYPE_CHECKING:
    from waypost.settings import Settings
    from waypost.work.activity import Activity

_IMPLIED_PLACES = 40
# More than a budget holds. Laying out 20,000 open notes took a hook past its deadline.
_NEWEST_NOTES = 200
# More hits than this could only be listed by title, at the cost of the better ones' reasons.
_CHARS_PER_RECORD, _FEWEST_HITS = 200, 20
_INCOMPLETE = "This project's memory is incomplete: no project record has been verified yet."
_PLACE_ALONE = "No record matches the task. These are tied to its place only."


class Compiler:
    def __init__(
        self,
        gatherer: Gatherer,
        tree: Worktree,
        tasks: Tasks,
        activity: Callable[[], Activity],
        settings: Callable[[], Settings],
    ) -> None:
        self._gatherer = gatherer
        self._tree = tree
        self._tasks = tasks
        self._activity = activity
        self._settings = settings

    def compile(self, request: Request) -> Manifest:
        require_query_within(request.query)
        limits, max_chars = limits_of(request), self._max_chars(request)
        tasks, notes = self._work(request)
        scenario = scenario_of(request, has_task=bool(tasks or notes))
        query = self._query(request, scenario, tasks)
        most = max(min(max_chars // _CHARS_PER_RECORD, sum(limits.values())), _FEWEST_HITS)
        gathered = self._gatherer.gather(query, request, scenario, most)
        work = self._work_pieces(request, scenario, tasks, notes, limits["activity"])
        paths = [place.path for place in query.places]
        incomplete = scenario == "exploration" and not (
            request.strict or self._gatherer.has_project
        )
        is_off_topic = gathered.by_place_alone and gathered.hits and request.query == query.text
        has_content = bool(gathered.hits or work) and not request.strict
        places = tuple(map(str, query.places))
        return layout.lay_out(
            layout.Material(
                intent=Intent(
                    one_line(redact(request.query), 500), places, scenario, request.scope
                ),
                gathered=gathered,
                work=work,
                occasion=Occasion(content_words(query.text), paths),
                notice=_INCOMPLETE if incomplete else _PLACE_ALONE if is_off_topic else "",
                rule_files=rule_files(self._tree, paths) if has_content else (),
                rule_quote=self._rule_quote(request, paths),
            ),
            limits,
            max_chars,
            request.max_tokens,
        )

    def _max_chars(self, request: Request) -> int:
        if min(request.max_chars or 0, request.max_tokens or 0, *limits_of(request).values()) < 0:
            raise InputError("usage", "A budget or limit cannot be negative.", "Give 0 or more.")
        if request.max_chars is not None:
            return request.max_chars
        if request.max_tokens is not None:
            return 3 * request.max_tokens  # the estimate never allows more
        return int(self._settings()["context.max_chars"])

    def _work(self, request: Request) -> tuple[list[Task], list[Note]]:
        with suppress(StoreError):  # the catalog reports a journal that cannot be read
            if not request.strict:
                work = self._tasks.work()
                if request.context is not None:
                    return _work_in(work, request.context)
                return work.open_tasks(), work.open_notes()[::-1][:_NEWEST_NOTES]
        return [], []

    def _rule_quote(self, request: Request, paths: list[str]) -> layout.RuleQuote | None:
        """Only when asked about a task: an agent's host has already given it the main file."""
        if request.strict or not request.query or not (files := quotable_files(self._tree, paths)):
            return None
        from waypost.context.rule_quote import rule_quote

        return rule_quote(self._tree, files, request.query)

    def _query(self, request: Request, scenario: str, tasks: list[Task]) -> Query:
        """With no query, the cursor, the open and changed files and the checkpoint make one."""
        text, places = subject_of(request, scenario), list(request.at)
        if not request.strict and (not request.query.strip() or scenario in ("resume", "handoff")):
            from waypost.repo.changed import changed_code

            implied = [*request.open_files, *(path for task in tasks[:1] for path in task.files)]
            # What is uncommitted may belong to any of several parallel tasks.
            implied += changed_code(self._tree) if request.context is None else ()
            given = {place.path for place in places}
            places += [Place(p) for p in dict.fromkeys(implied) if p not in given][:_IMPLIED_PLACES]
            places += self._gatherer.places_in(request.scope)[:200] if request.scope else ()
            text = " ".join([text, *map(work_pieces.task_words, tasks[:1])])[:20_000]
        allowed = [place for place in places if not self._tree.ignore.ignores(place.path)]
        return Query(text if content_words(text) else "", allowed)

    def _work_pieces(
        self, request: Request, scenario: str, tasks: list[Task], notes: list[Note], groups: int
    ) -> list[Piece]:
        """All of the work state when that is what is asked for; else only what the query names."""
        if request.strict:
            return []
        wanted = not request.query.strip() or scenario in ("resume", "handoff", "activity")
        paths = {place.path for place in request.at}

        def concerns(title: str, text: str = "") -> bool:
            return relevance.matches(request.query, [(title, text)])[0].is_likely

        if not wanted and request.context is None:
            tasks = [
                task
                for task in tasks
                if paths.intersection(task.files)
                or concerns(task.title, work_pieces.task_words(task))
            ]
            contexts = {task.context for task in tasks}
            notes = [n for n in notes if n.context in contexts or concerns(n.text)]
        pieces = [*map(work_pieces.task_piece, tasks), *map(work_pieces.note_piece, notes)]
        if wanted and shares(scenario)["activity"] and not (request.at and scenario == "unknown"):
            recent = islice(self._activity().recent(), groups)
            pieces += [work_pieces.activity_piece(found.time, str(found)) for found in recent]
        return pieces


def _work_in(work: Work, context: str) -> tuple[list[Task], list[Note]]:
    """One of several parallel tasks, even a closed one, and its open notes."""
    notes = [note for note in reversed(work.open_notes()) if note.context == context]
    if context not in work.tasks and not notes:
        raise no_task(context, work)
    return [task for task in work.tasks.values() if task.context == context], notes
