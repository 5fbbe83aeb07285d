"""Laying out what was gathered, within the limits and the budget. A pure function of values."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from waypost.context.gathering import Gathered
from waypost.context.search import Hit
from waypost.present import agent
from waypost.present.excerpts import Occasion
from waypost.present.records import caption
from waypost.privacy.display import one_line
from waypost.text.budget import Budget, Piece, fit
from waypost.values.manifest import MAX_EXCLUDED, Excluded, Intent, Manifest, SectionUse, Selected
from waypost.values.record import View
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
_NO_MATCH = "No record clearly matches the task."
_NEAR_MISSES = "## Near misses (titles only; they may not apply)\n"
_NEAR_MISSES_SHARE, _TITLE_CHARS = 0.2, 120
# A record that is given for a link or for the map has no score. The best match of words has 1.
_LEAST_SCORE = 0.3


class RuleQuote(NamedTuple):
    path: str
    forms: list[str]  # each whole in itself, from the longest


class Material(NamedTuple):
    intent: Intent
    gathered: Gathered
    work: Sequence[Piece]
    occasion: Occasion
    notice: str
    rule_files: tuple[str, ...]
    rule_quote: RuleQuote | None


def lay_out(
    material: Material, limits: Mapping[str, int], max_chars: int, max_tokens: int | None
) -> Manifest:
    hits, work = material.gathered.hits, material.work
    offered: list[Piece | Hit] = [piece for piece in work if piece.section == "task"]
    offered += [*hits, *(piece for piece in work if piece.section != "task")]
    totals: Counter[str] = Counter()
    marks, pieces, records, excluded = _marks(hits), list[Piece](), [], []
    for item in offered:
        section = item.section if isinstance(item, Piece) else section_of(item.view.record.kind)
        totals[section] += 1
        if isinstance(item, Piece):
            pieces += [item] if totals[section] <= limits[section] else []
        elif totals[section] <= limits[section]:
            piece = agent.record_piece(item.view, material.occasion, marks[item.view.record.id][:4])
            records.append((len(pieces), piece, item))
            pieces.append(piece._replace(section=section, worth=max(item.score, _LEAST_SCORE)))
        else:
            excluded.append(Excluded(item.view.record.id, "section-limit"))
    budget = Budget.of(max_chars, max_tokens)
    text, chosen, rules, near_misses = _text(material, pieces, len(offered), budget)
    unfitted = [Excluded(piece.id, "over-budget") for n, piece, _ in records if n not in chosen]
    return Manifest(
        text=text,
        intent=material.intent,
        selected=tuple(
            Selected(hit.view, pieces[number].section, _detail(piece, chosen[number]), hit.reasons)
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
        near_misses=near_misses,
    )


class _Text(NamedTuple):
    text: str = ""
    forms: Mapping[int, str] = {}  # of each piece that is in it
    rule_files: tuple[str, ...] = ()
    near_misses: tuple[View, ...] = ()


def _text(material: Material, pieces: list[Piece], offered: int, budget: Budget) -> _Text:
    near, near_misses = _near_misses(material.gathered.near_misses, budget)
    notice = material.notice or (near and _NO_MATCH)
    opening = agent.OPENING + (notice and agent.line(notice))
    section_shares = shares(material.intent.scenario)
    rules, rule_files = _rules(material, budget, alone=not offered)
    ending = near + rules
    room = budget.less(f"{opening}{ending}{agent.CLOSING}\n")  # a terminal adds that line end
    chosen = fit(pieces, section_shares, _HEADINGS, room) if len(pieces) == offered else {}
    if len(chosen) < offered:
        room = room.less(agent.left_out(max(offered, 2), or_more=material.gathered.cut_short))
        chosen = fit(pieces, section_shares, _HEADINGS, room)
    if room.overdrawn or not (offered or notice or rules):
        return _Text()
    text = opening
    for section in SECTIONS:
        forms = [form for number, form in chosen.items() if pieces[number].section == section]
        text += "".join([_HEADINGS[section], *forms]) if forms else ""
    omitted = agent.left_out(offered - len(chosen), or_more=material.gathered.cut_short)
    return _Text(text + ending + omitted + agent.CLOSING, chosen, rule_files, near_misses)


def _near_misses(views: Sequence[View], budget: Budget) -> tuple[str, tuple[View, ...]]:
    """As many as fit, by their titles alone."""
    text, named = _NEAR_MISSES, []
    for view in views:
        title = one_line(view.record.title, _TITLE_CHARS)
        line = agent.line(f"- {caption(view)}: {title} ({view.record.id})")
        if not budget.part(_NEAR_MISSES_SHARE).less(text + line).overdrawn:
            text += line
            named.append(view)
    return text if named else "", tuple(named)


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


def _section(name: str, pieces: list[Piece], chosen: Mapping[int, str], offered: int) -> SectionUse:
    forms = [form for number, form in chosen.items() if pieces[number].section == name]
    return SectionUse(name, len(forms), offered - len(forms), sum(map(len, forms)))


def _bounded(excluded: list[Excluded]) -> tuple[Excluded, ...]:
    """Weak matches say the least, so they are the first to go."""
    return tuple(sorted(excluded, key=lambda item: item.reason == "weak-match")[:MAX_EXCLUDED])
