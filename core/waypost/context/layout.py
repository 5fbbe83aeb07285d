"""Laying out what was gathered, within the limits and the budget. A pure function of values."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from waypost.context.gathering import Gathered
from waypost.context.search import Hit
from waypost.present import agent
from waypost.text.budget import Budget, Piece, fit
from waypost.values.manifest import MAX_EXCLUDED, Excluded, Intent, Manifest, SectionUse, Selected
from waypost.values.request import SECTIONS, section_of, shares

_TITLES = (
    "Task",
    "Dead ends",
    "Decisions",
    "Risks",
    "Knowledge",
    "Notes",
    "Activity",
    "Project map",
)
_HEADINGS = {section: f"## {title}\n" for section, title in zip(SECTIONS, _TITLES, strict=True)}
# The line that names rule files is dropped from a budget where it would take more than this.
_RULES_SHARE = 0.15
# A quoted section shrinks until it takes no more than this: beside records, and with none.
_QUOTE_SHARE, _LONE_QUOTE_SHARE = 0.3, 0.6


class RuleQuote(NamedTuple):
    path: str
    forms: list[str]  # each whole in itself, from the longest


class Material(NamedTuple):
    intent: Intent
    gathered: Gathered
    work: Sequence[Piece]
    near: Sequence[str]  # the paths that the request is about
    notice: str
    rule_files: tuple[str, ...]
    rule_quote: RuleQuote | None


def lay_out(
    material: Material, limits: Mapping[str, int], max_chars: int, max_tokens: int | None
) -> Manifest:
    offered: list[tuple[Piece, Hit | None]] = [
        (p, None) for p in material.work if p.section == "task"
    ]
    marks = _marks(material.gathered.hits)
    offered += [
        (_piece(hit, material.near, marks[hit.view.record.id]), hit)
        for hit in material.gathered.hits
    ]
    offered += [(piece, None) for piece in material.work if piece.section != "task"]
    totals: Counter[str] = Counter()
    allowed, excluded = [], []
    for piece, hit in offered:
        totals[piece.section] += 1
        if totals[piece.section] <= limits[piece.section]:
            allowed.append((piece, hit))
        elif hit:
            excluded.append(Excluded(piece.id, "section-limit"))

    pieces = [piece for piece, _ in allowed]
    text, chosen, rules = _text(material, pieces, len(offered), Budget.of(max_chars, max_tokens))
    records = [(number, piece, hit) for number, (piece, hit) in enumerate(allowed) if hit]
    unfitted = [Excluded(piece.id, "over-budget") for n, piece, _ in records if n not in chosen]
    return Manifest(
        text=text,
        intent=material.intent,
        selected=tuple(
            Selected(hit.view, piece.section, _detail(piece, chosen[number]), hit.reasons)
            for number, piece, hit in records
            if number in chosen
        ),
        excluded=_bounded([*unfitted, *excluded, *material.gathered.excluded]),
        sections=tuple(
            _section(name, pieces, chosen, totals[name]) for name in SECTIONS if totals[name]
        ),
        rule_files=rules,
        max_chars=max_chars,
        max_tokens=max_tokens,
    )


def _text(
    material: Material, pieces: list[Piece], offered: int, budget: Budget
) -> tuple[str, dict[int, str], tuple[str, ...]]:
    opening = agent.OPENING + (material.notice and agent.line(material.notice))
    section_shares = shares(material.intent.scenario)
    rules, rule_files = _rules(material, budget, alone=not offered)
    room = budget.less(f"{opening}{rules}{agent.CLOSING}\n")  # a terminal adds that line end
    chosen = fit(pieces, section_shares, _HEADINGS, room) if len(pieces) == offered else {}
    if len(chosen) < offered:
        room = room.less(agent.left_out(max(offered, 2), or_more=material.gathered.cut_short))
        chosen = fit(pieces, section_shares, _HEADINGS, room)
    if room.overdrawn or not (offered or material.notice or rules):
        return "", {}, ()
    text = opening
    for section in SECTIONS:
        forms = [form for number, form in chosen.items() if pieces[number].section == section]
        text += "".join([_HEADINGS[section], *forms]) if forms else ""
    omitted = agent.left_out(offered - len(chosen), or_more=material.gathered.cut_short)
    return text + rules + omitted + agent.CLOSING, chosen, rule_files


def _rules(material: Material, budget: Budget, *, alone: bool) -> tuple[str, tuple[str, ...]]:
    """The quote and the line that names rule files, as far as they fit, and the files in them."""
    text, paths = "", list[str]()
    if quote := material.rule_quote:
        room = budget.part(_LONE_QUOTE_SHARE if alone else _QUOTE_SHARE)
        text = next((form for form in quote.forms if not room.less(form).overdrawn), "")
        paths += [quote.path] if text else []
    named = agent.line(f"Rules that apply here: {', '.join(material.rule_files)}")
    if material.rule_files and not budget.part(_RULES_SHARE).less(named).overdrawn:
        text += named
        paths += material.rule_files
    return text, tuple(dict.fromkeys(paths))


def _piece(hit: Hit, near: Sequence[str], marks: list[str]) -> Piece:
    record = hit.view.record
    return Piece(section_of(record.kind), record.id, agent.record_forms(hit.view, near, marks[:4]))


def _marks(hits: list[Hit]) -> dict[str, list[str]]:
    """A link is worth a line when the reader is given both of its ends."""
    marks: dict[str, list[str]] = {hit.view.record.id: [] for hit in hits}
    for record in (hit.view.record for hit in hits):
        for relation, target in (link for link in record.links if link.target in marks):
            if relation == "contradicts":
                marks[record.id].insert(0, f"CONTRADICTS {target}")
                marks[target].insert(0, f"CONTRADICTS {record.id}")
            else:
                marks[record.id].append(f"{relation} {target}")
    return {id: list(dict.fromkeys(found)) for id, found in marks.items()}


def _detail(piece: Piece, form: str) -> str:
    return "body" if form == piece.forms[-1] else "title" if form == piece.forms[0] else "summary"


def _section(name: str, pieces: list[Piece], chosen: dict[int, str], offered: int) -> SectionUse:
    forms = [form for number, form in chosen.items() if pieces[number].section == name]
    return SectionUse(name, len(forms), offered - len(forms), sum(map(len, forms)))


def _bounded(excluded: list[Excluded]) -> tuple[Excluded, ...]:
    """Weak matches say the least, so they are the first to go."""
    return tuple(sorted(excluded, key=lambda item: item.reason == "weak-match")[:MAX_EXCLUDED])
