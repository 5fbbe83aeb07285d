"""History in compiled context. It takes only the room that the records have left."""

from collections.abc import Sequence
from math import log1p

from waypost.present import agent
from waypost.present.history import commit_facts
from waypost.text.budget import Budget, Piece, fit
from waypost.text.words import words
from waypost.values.history import SHALLOW, Found, History, PastCommit
from waypost.values.manifest import Manifest, SectionUse
from waypost.values.pin import Place
from waypost.values.request import HISTORY

_HEADING = "## History (commit messages from git; unverified)\n"
# Even of a budget that is otherwise unused, history takes no more than this.
_SHARE = 0.6
# What a commit gains from the task's words. With two of them, a commit of the lines around
# draws level with the one that wrote the lines.
_WORDS_WEIGHT = 2.5


def with_history(
    manifest: Manifest, found: Sequence[tuple[Place, Found]], matched: History, limit: int
) -> Manifest:
    """`found` explains the request's places, and `matched` bears on its task."""
    offered = _shared_out(_best(found, manifest.intent.query), matched.commits, limit)
    cut_short = [each.note for _, each in found if not each.is_complete]
    # A shallow clone is worth a line beside commits. Otherwise every task there would get it.
    cut_short += [matched.note] if matched.commits or matched.note != SHALLOW else []
    notes = dict.fromkeys(filter(None, cut_short))
    if not (offered or notes):
        return manifest
    before = manifest.text.removesuffix(agent.CLOSING) or agent.OPENING
    heading = _HEADING + "".join(map(agent.line, notes))
    whole = Budget.of(manifest.max_chars, manifest.max_tokens)
    left = whole.less(f"{before}{agent.CLOSING}\n")
    room = Budget(*map(min, left, whole.part(_SHARE))).less(heading)
    pieces = [Piece(HISTORY, past.commit, _forms(past, place)) for place, past in offered]
    chosen = fit(pieces, {HISTORY: 1}, {HISTORY: ""}, room)
    body = "".join(chosen.values())
    section = SectionUse(HISTORY, len(chosen), len(offered) - len(chosen), len(body))
    manifest = manifest._replace(sections=(*manifest.sections, section))
    if room.overdrawn or not (chosen or notes):
        return manifest
    return manifest._replace(
        text=before + heading + body + agent.CLOSING,
        history=tuple(offered[number][1] for number in chosen),
    )


def _shared_out(
    at_places: list[tuple[Place, PastCommit]], matched: Sequence[PastCommit], limit: int
) -> list[tuple[Place | None, PastCommit]]:
    """Places come first, but leave the task one commit. An attempt keeps its revert and return."""
    kept = at_places[: max(limit - 1, 1) if matched else limit]
    offered: dict[str, tuple[Place | None, PastCommit]] = {p.commit: (at, p) for at, p in kept}
    sequels: set[str | None] = set()
    for past in matched:
        if past.commit in offered or past.commit in sequels or len(offered) < limit:
            offered[past.commit] = offered.get(past.commit, (None, past))[0], past
            sequels |= {past.reverted_by, past.returned_in}
    for place, past in at_places:
        if len(offered) < limit:
            offered.setdefault(past.commit, (place, past))
    return list(offered.values())


def _best(found: Sequence[tuple[Place, Found]], query: str) -> list[tuple[Place, PastCommit]]:
    """The commits of all the places, each once. Every place's best starts out equal."""
    asked = set(words(query))
    scored = []
    for place, each in found:
        for score, past in each.ranked:
            shared = asked.intersection(words(f"{past.subject}\n{past.reason}")) if asked else ()
            behind = each.ranked[0].score - score
            scored.append((_WORDS_WEIGHT * log1p(len(shared)) - behind, place, past))
    best: dict[str, tuple[Place, PastCommit]] = {}
    for _, place, past in sorted(scored, key=lambda item: -item[0]):
        best.setdefault(past.commit, (place, past))
    return list(best.values())


def _forms(past: PastCommit, place: Place | None) -> list[str]:
    """From the subject alone, through a passage, to the whole explanation."""
    head = agent.line(
        f"- commit {past.short_id}{' (a revert)' if past.revert else ''}: {past.subject}"
    )
    where = f"{'near' if past.nearby else 'at'} {place}" if place else "matches the task"
    head += "  " + agent.line("; ".join([where, *commit_facts(past)]))
    passage = "" if past.passage == past.subject else past.passage
    texts = dict.fromkeys(["", passage, past.reason or passage])
    return [head + agent.quoted(text) for text in texts]
