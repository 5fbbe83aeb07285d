"""The health of the records, of git and of the ignore rules."""

import re
from collections.abc import Iterator, Sequence
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from waypost import limits
from waypost.files import read_regular
from waypost.maintenance.legacy import crowded_cards, renewals
from waypost.privacy.secrets import redact
from waypost.project import Project
from waypost.records.card.unshared import ignored_cards
from waypost.records.graph import ACYCLIC
from waypost.records.twins import twins
from waypost.repo.git.command import INCOMPLETE, PARTIAL_CLONE, NotFetched
from waypost.repo.git.gone import lacks_objects
from waypost.repo.git.log import is_partial
from waypost.repo.git.refs import head_commit
from waypost.settings import SETTINGS, Settings
from waypost.text.source import decode
from waypost.values.record import Authority, Entry, FlagCode, Record, Status, View


class Symptom(NamedTuple):
    code: str
    message: str  # it ends with the next step
    fails: bool = False  # advice does not
    id: str | None = None


# Ordinary English. The compiler's estimate is a ceiling, and would nag about sound cards.
_BYTES_PER_TOKEN = 4
_MIGRATE = "Run `waypost migrate`."


def examine(project: Project) -> list[Symptom]:
    entries = [entry for entry in project.catalog.all() if entry.present]
    active = [entry for entry in entries if entry.active]
    by_id = {entry.record.id: entry for entry in entries}
    views = project.views.of(active)
    return [
        *(
            Symptom(
                "invalid-card" if problem.fatal else "doubtful-source", str(problem), problem.fatal
            )
            for problem in project.catalog.problems()
        ),
        *(Symptom("bad-config", problem, fails=True) for problem in project.settings.problems),
        *(symptom for view in views for symptom in _flags(view)),
        *_idle_scopes(views, project),
        *(
            Symptom("old-layout", f"Two branches that confirm {path} would conflict. {_MIGRATE}")
            for path in crowded_cards(project, (e for e in active if e.path))
        ),
        *(Symptom("ignored-card", str(warning)) for warning in ignored_cards(project.git)),
        *(_old_anchors(entry.record.id) for entry in renewals(project, views)),
        *(
            symptom
            for entry in entries
            for symptom in _links(entry, by_id, project.settings["cards.max_links"])
        ),
        *_cycles(entries),
        *_duplicates(project),
        *(
            symptom
            for entry in active
            if entry.authority != Authority.SOURCE
            for symptom in _size(entry.record, project.settings)
        ),
        *(symptom for entry in entries for symptom in _secrets(entry, project)),
    ]


def _flags(view: View) -> Iterator[Symptom]:
    id = view.record.id
    for flag in view.flags:
        yield Symptom(flag.code, f"{id}: {flag.message}. Run `waypost review`.", id=id)


def _idle_scopes(views: Sequence[View], project: Project) -> Iterator[Symptom]:
    scopes = project.views.scopes()
    for record in (view.record for view in views if not view.flags):
        for warning in scopes.warnings(record.id, record.scope):
            yield Symptom(FlagCode.SCOPE_EMPTY, str(warning), id=record.id)


def _old_anchors(id: str) -> Symptom:
    message = f"{id} pins a file that is not UTF-8, and its code has not really changed."
    return Symptom("old-anchor", f"{message} {_MIGRATE}", id=id)


def _links(entry: Entry, by_id: dict[str, Entry], most: int) -> Iterator[Symptom]:
    id, links = entry.record.id, entry.record.links
    for relation, target in links:
        if target not in by_id:
            advice = f"Run `waypost unlink {id} {relation} {target}`, or restore that card."
            message = f"{id} links to {target}, which is not here. {advice}"
            yield Symptom("dangling-link", message, id=id)
        elif relation == "supersedes" and entry.in_force and by_id[target].is_lasting:
            advice = f"Run `waypost supersede {target} --by {id}`."
            if by_id[target].authority == Authority.SOURCE:
                advice = f"Change its status to superseded in {by_id[target].path}."
            message = f"{id} supersedes {target}, which is still verified. {advice}"
            yield Symptom("still-verified", message, id=target)
    if entry.proposal == Status.SUPERSEDED and not any(
        other.present and id in other.record.targets("supersedes") for other in by_id.values()
    ):
        message = f"{id} is to be superseded, but has no successor. Run `waypost verify {id}`."
        yield Symptom("no-successor", message, id=id)
    if len(links) > most:
        message = f"{id} has {len(links)} links. Keep the {most} that matter, or split it."
        yield Symptom("many-links", message, id=id)


def _cycles(entries: Sequence[Entry]) -> Iterator[Symptom]:
    """Cycles among links. `link` refuses one, but a merge or a hand edit can still make it."""
    for relation in ACYCLIC:
        try:
            TopologicalSorter({e.record.id: e.record.targets(relation) for e in entries}).prepare()
        except CycleError as error:
            route = error.args[1][::-1]
            message = f"A cycle of {relation}: {' → '.join(route)}. Unlink one of them."
            yield Symptom("cycle", message, id=route[0])


def _duplicates(project: Project) -> Iterator[Symptom]:
    for other, one in twins(project.catalog, project.cache).items():
        advice = f"If so, merge them: `waypost supersede {other} --by {one}`."
        yield Symptom("duplicate", f"{one} and {other} seem to say the same. {advice}", id=other)


def _size(record: Record, settings: Settings) -> Iterator[Symptom]:
    tokens = len(record.body.encode()) // _BYTES_PER_TOKEN
    own = f"cards.{record.kind}_tokens"
    if tokens > (advised := settings[own if own in SETTINGS else "cards.other_tokens"]):
        size = (
            f"{record.id} has about {tokens:,} tokens; {advised:,} is plenty for a {record.kind}."
        )
        yield Symptom("oversized", f"{size} {_split_advice(record.body)}", id=record.id)


def _split_advice(body: str) -> str:
    sections = re.split(r"(?m)^#+ +", body)[1:]
    if len(sections) < 2:
        return "Split it: keep the outcome here, and link the detail as knowledge."
    longest = max(sections, key=len).partition("\n")[0].strip()
    return f'Split it: move the section "{longest}" to a record of its own, and link the two.'


def _secrets(entry: Entry, project: Project) -> Iterator[Symptom]:
    """Waypost shows such a card redacted, but git would publish it as it is."""
    if entry.authority == Authority.CARD and entry.path and "[REDACTED]" in repr(entry.record):
        text = decode(read_regular(project.root / entry.path, limits.CARD_BYTES) or b"") or ""
        if redact(text) != text:
            message = f"{entry.path} seems to hold a secret. Remove it, and revoke the secret."
            yield Symptom("secret", message, id=entry.record.id)


def examine_surroundings(project: Project) -> Iterator[Symptom]:
    """A partial clone is somebody's choice, so it is only advice."""
    yield from (Symptom("bad-ignore-rule", why, True) for why in project.tree.ignore.mistakes())
    git = project.git
    if git.present:
        head_commit(git)  # which notes a refusal
        if is_partial(git) and lacks_objects(git):
            yield Symptom(INCOMPLETE, str(PARTIAL_CLONE))
        faults = (fault for fault in git.faults.values() if not isinstance(fault, NotFetched))
        yield from (Symptom(fault.code, fault.message, fails=True) for fault in faults)
