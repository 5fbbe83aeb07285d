"""How likely it is that some lines are a pin's code: a weighted sum of plain observations."""

from math import log
from operator import mul
from posixpath import basename
from typing import NamedTuple

from waypost.pins.analysis.code import Code, Span
from waypost.pins.anchor.signature import Trace
from waypost.pins.match.candidates import Matches
from waypost.pins.match.past import Past
from waypost.pins.pin import Place

_FULL_SIZE = 400  # the weight of a body past which being longer proves no more


class Sought(NamedTuple):
    """A pin's code, and everything that is known of it."""

    place: Place
    trace: Trace
    home: Code | None  # the pin's own file today
    past: Past | None = None


class Evidence(NamedTuple):
    """Each observation runs from 0 to 1."""

    prior: float
    copy: float  # the same code, which had no twin
    body: float  # how alike the code is
    long_body: float  # the same, counted for more the longer it is
    size: float
    own: float  # how much of what only the pinned code had
    comments: float
    commented: float
    head: float
    above: float
    below: float
    definition: float  # a whole definition, as the pin was
    neighbours_of_definition: float  # a definition changes neighbours more easily than a line
    scope: float
    name: float  # the same name, or inside a definition of the same name
    name_elsewhere: float  # another definition here has the pin's name
    name_at_home: float  # another file, though the pin's name is still in its own
    home: float
    file_name: float  # another file of the same name
    # Known only with history.
    letters: float = 0
    new_name: float = 0
    new_file: float = 0
    taken: float = 0
    existed: float = 0


# Fitted by benchmarks/pin_weights.py, which also scores each repository on the others' weights.
WEIGHTS = {
    # With history, and from the anchor alone.
    "prior": (-12.1, -10.9),
    "copy": (1.1, 1.0),
    "body": (2.6, 4.2),
    "long_body": (4.6, 4.3),
    "size": (-2.5, -2.2),
    "own": (4.0, 4.3),
    "comments": (4.6, 3.4),
    "commented": (-1.0, -0.4),
    "head": (1.5, 0.7),
    "above": (3.0, 3.3),
    "below": (0.9, 1.5),
    "definition": (1.5, 1.7),
    "neighbours_of_definition": (-2.2, -3.0),
    "scope": (1.3, 0.9),
    "name": (2.6, 1.6),
    "name_elsewhere": (-1.8, -2.1),
    "name_at_home": (-2.3, -4.7),
    "home": (2.9, 2.7),
    "file_name": (1.3, 1.6),
    "letters": (2.1, 0),
    "new_name": (1.2, 0),
    "new_file": (1.5, 0),
    "taken": (-3.1, 0),
    "existed": (-9.0, 0),
}
_WITH_HISTORY, _FROM_ANCHOR = zip(*(WEIGHTS[name] for name in Evidence._fields), strict=True)


def score(evidence: Evidence, sought: Sought) -> float:
    """The log of the odds that this is the code, against its being gone."""
    return float(sum(map(mul, evidence, _WITH_HISTORY if sought.past else _FROM_ANCHOR)))


def observe(sought: Sought, matches: Matches, span: Span) -> Evidence:
    place, trace, home, past = sought
    code = matches.code
    lines, heading, name = code.code_lines(span), code.heading(span), code.name(span)
    is_home, is_copy = code.path == place.path, span in matches.copies
    body = 1 if is_copy else matches.body.likeness(lines)
    size = min(1, log(1 + matches.body.total) / log(_FULL_SIZE))
    above = matches.above.likeness(code.above(span))
    below = matches.below.likeness(code.below(span))
    is_definition = trace.shape.is_block and code.outline.name_at(heading) is not None
    evidence = Evidence(
        prior=1,
        copy=is_copy and not trace.shape.has_twin,
        body=body,
        long_body=body * size,
        size=size,
        own=matches.body.own(lines),
        comments=matches.comments.recall(code.comment_lines(span)),
        commented=matches.comments.total > 0,
        head=matches.head.likeness([heading]),
        above=above,
        below=below,
        definition=is_definition,
        neighbours_of_definition=is_definition * (above + below) / 2,
        scope=matches.scope.likeness(code.scope_lines(span)),
        name=name == trace.name,
        name_elsewhere=name != trace.name and trace.name in code.definitions,
        name_at_home=not is_home and home is not None and trace.name in home.definitions,
        home=is_home,
        file_name=not is_home and basename(code.path) == basename(place.path),
    )
    if past is None:
        return evidence
    return evidence._replace(
        letters=past.letters(code, span),
        new_name=name != trace.name and not past.knew(name, code.path),
        new_file=not is_home and code.path not in past.others,
        taken=past.taken(code, span),
        existed=0 if is_home else past.existed(code, span),
    )
