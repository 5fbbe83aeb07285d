"""What is asked of the compiler, and how each scenario shares out the budget."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from waypost.errors import InputError, did_you_mean
from waypost.values.pin import Place
from waypost.values.record import MAP_KINDS

SECTIONS = ("task", "deadends", "decisions", "risks", "knowledge", "notes", "activity", "map")

# Each section's share, in the order above. What a section does not need goes to the others.
_SHARES = {
    "resume": (35, 12, 15, 5, 8, 15, 10, 0),
    "implementation": (10, 25, 30, 10, 20, 5, 0, 0),
    "debugging": (15, 35, 10, 10, 15, 10, 5, 0),
    "verification": (15, 15, 25, 25, 15, 5, 0, 0),
    "handoff": (30, 15, 20, 10, 5, 12, 5, 3),
    "exploration": (5, 5, 25, 5, 20, 0, 0, 40),
    "activity": (10, 5, 5, 0, 5, 5, 70, 0),
    "unknown": (15, 20, 25, 10, 20, 5, 2, 3),
}
SCENARIOS = tuple(_SHARES)

HISTORY = "history"  # it has no share, and gets what the other sections leave
LIMITED = (*SECTIONS, HISTORY)
DEFAULT_LIMITS = dict(zip(LIMITED, (3, 10, 10, 10, 10, 20, 20, 10, 3), strict=True))

_SIGNS = (
    ("resume", r"where (?:was i|were we|did (?:i|we) (?:stop|leave))|what was i|^resume$"),
    ("debugging", r"^(?:please |(?:can|could) you )?fix\b|^(?:请|帮我)*修(?:复|復|一下)"),
    (
        "activity",
        r"(?:^|\b(?:show|list|see|what|summari[sz]e)\b.{0,20})(?:recent|latest) "
        r"(?:changes|activity|edits)\b(?! (?:broke|cause))"
        r"|^what(?:.s| has| have i| did i)? changed?(?: recently| lately| today|\W*$)"
        r"|(?:最近|近期|今天).{0,6}(?:改|变更|變更|变化|變化|变动|變動|更新|活动|活動|做了)",
    ),
    ("handoff", r"hand ?(?:off|over)"),
    (
        "exploration",
        r"\b(?:overview|onboard)|what is this (?:project|repo)|where (?:do|should) i start"
        r"|\b(?:i.?m|i am) new\b|\bnew (?:here|to this)\b|\bjust joined\b|新来的|刚加入|我是新人",
    ),
    ("debugging", r"traceback|exception|error\b|\b(?:debug|bug|crash|fail|panic|broken)"),
    ("verification", r"\b(?:review|verify|audit)\b"),
    ("implementation", r"^(?:add|implement|refactor|build|write|change)\b"),
)


class Request(NamedTuple):
    query: str = ""
    at: tuple[Place, ...] = ()
    scope: str | None = None  # a glob: leave out what is tied only to other paths
    scenario: str | None = None  # by default, read from the query
    max_chars: int | None = None
    max_tokens: int | None = None
    limits: Mapping[str, int] | None = None  # by section
    context: str | None = None  # which of several parallel tasks
    open_files: tuple[str, ...] = ()  # they count only when there is no query
    without: frozenset[str] = frozenset()  # ids that the reader already has
    strict: bool = False  # unasked context: only clear matches, no work state, and no git


def scenario_of(request: Request, *, has_task: bool) -> str:
    if request.scenario is not None:
        return _known("scenario", request.scenario, SCENARIOS)
    query = request.query.strip().lower()
    if not query:
        return "resume" if has_task and not request.at else "unknown"
    return next((name for name, sign in _SIGNS if re.search(sign, query)), "unknown")


def subject_of(request: Request, scenario: str) -> str:
    """The query, less a request for recent changes: that is no search for the word "recent"."""
    if scenario != "activity":
        return request.query
    return re.sub(dict(_SIGNS)[scenario], " ", request.query, flags=re.IGNORECASE)


def shares(scenario: str) -> dict[str, int]:
    return dict(zip(SECTIONS, _SHARES[scenario], strict=True))


def limits_of(request: Request) -> dict[str, int]:
    given = (request.limits or {}).items()
    return DEFAULT_LIMITS | {_known("section", name, LIMITED): limit for name, limit in given}


def section_of(kind: str) -> str:
    if kind in MAP_KINDS:
        return "map"
    return f"{kind}s" if f"{kind}s" in SECTIONS else "knowledge"


def _known(what: str, given: str, names: tuple[str, ...]) -> str:
    word = re.sub(r"[ _-]", "", given.lower())
    if found := next((name for name in names if name in (word, f"{word}s")), None):
        return found
    advice = f"{did_you_mean(word, names)} Use one of {', '.join(names)}.".strip()
    raise InputError(f"bad-{what}", f'No {what} "{given[:40]}".', advice)
