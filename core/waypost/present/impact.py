"""The sentences of `check`'s findings and of an impact report."""

from collections.abc import Iterator

from waypost.plural import count
from waypost.present import proposals
from waypost.present.records import place_text, warning
from waypost.values.impact import How, Impact, Touched
from waypost.values.record import Entry, Kind, Status, View

NOTHING_TO_COMPARE = "Nothing was examined: that revision already has everything that is here."
_FOLDED_AS = {
    How.IN_SCOPE: "in scope",
    How.CODE_MOVED: "moved",
    How.CITED: "cited",
    How.CODE_CHANGED: "with a minor change",
}


def caution(entry: Entry) -> str:
    """What a finding says of its record."""
    guards = proposals.still_guards(entry) if entry.record.kind == Kind.DEADEND else None
    doubt = proposals.UNCONFIRMED if entry.unconfirmed else ""
    return " ".join(filter(None, (warning(entry.record), doubt, guards and guards.text)))


def tally(found: Impact) -> str:
    """The whole report in a line, in which what is folded is counted."""
    if found.is_void:
        return NOTHING_TO_COMPARE
    if found.to_decide:
        lead = f"{count(len(found.to_decide), 'record')} to review"
    else:
        lead = "Nothing to review" if found.records else "No record touched"
    parts = [lead, folded_tally(found), f"{count(found.files, 'file')} changed"]
    parts += [f"{len(found.unexamined)} not examined"] if found.unexamined else []
    return "; ".join(filter(None, parts)) + "."


def folded_tally(found: Impact) -> str:
    """Such as `3 records in scope, 1 moved, 2 past fixes rewritten`."""
    ways = [_FOLDED_AS.get(touched.effects[0].how, "with a minor edit") for touched in found.folded]
    parts = [
        f"{ways.count(way) if number else count(ways.count(way), 'record')} {way}"
        for number, way in enumerate(dict.fromkeys(ways))
    ]
    if fixes := len(found.fixes):
        parts.append(f"{fixes} past {'fix' if fixes == 1 else 'fixes'} rewritten")
    return ", ".join(parts)


def doings(touched: Touched) -> list[str]:
    """What the change did to a record. What is minor is told only if there is nothing else."""
    effects = [effect for effect in touched.effects if not effect.is_minor] or touched.effects
    texts = (": ".join(filter(None, (effect.text, effect.evidence))) for effect in effects)
    said = [f"{text[:1].upper()}{text[1:]}." for text in texts]
    entry = touched.view.entry
    if touched.is_proposal:
        said += [proposals.what_merging_does(entry), proposals.how_to_decline(entry)]
    if touched.effects[0].how == How.DEADEND_BACK and (guards := proposals.still_guards(entry)):
        said.append(guards.text)
    return said


def terms(view: View) -> Iterator[tuple[str, list[str]]]:
    """All that a proposal would put in force, beside its title and body."""
    record = view.record
    rows = {
        "At": [place_text(*pair) for pair in zip(record.pins, view.placements, strict=True)],
        "Scope": list(record.scope),
        "When": list(record.when),
        "Patterns": list(record.patterns),
        "Errors": list(record.errors),
        "Links": [f"{link.relation} {link.target}" for link in record.links],
        "Tags": [*record.tags, *record.aliases],
        "Recognises": ["the abandoned code, by its fingerprint"] if record.fingerprint else [],
    }
    is_new = view.entry.proposal == Status.VERIFIED
    return ((name, values) for name, values in rows.items() if values and is_new)
