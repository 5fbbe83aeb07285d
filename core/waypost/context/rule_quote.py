"""The one section of the agents' rule files that clearly bears on a task."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from waypost.context import relevance
from waypost.context.layout import RuleQuote
from waypost.present import agent
from waypost.privacy.secrets import redact_file
from waypost.repo.worktree import Worktree
from waypost.sources.adr.markup import lines_of

# Rule files of more than a few hundred lines are rare, and a request must not pay for one.
_READ_CHARS, _READ_SECTIONS = 60_000, 300


class _Section(NamedTuple):
    path: str
    line: int
    heading: str
    text: str


def rule_quote(tree: Worktree, files: Sequence[str], query: str) -> RuleQuote | None:
    """Of two sections that bear equally, that of the earlier file."""
    every = (section for path in files for section in _sections(tree, path))
    sections = list(islice(every, _READ_SECTIONS))
    matches = relevance.matches(query, [(section.heading, section.text) for section in sections])
    clear = [number for number, match in enumerate(matches) if match.is_clear]
    if not clear:
        return None
    path, line, heading, text = sections[max(clear, key=lambda number: matches[number].evidence)]
    head = "## Rules\n" + agent.line(" ".join(filter(None, (f"- {path}:{line}", heading))))
    texts = dict.fromkeys([text, _best_passage(text, query)])
    return RuleQuote(path, [*(head + agent.quoted(text) for text in texts), head])


def _sections(tree: Worktree, path: str) -> Iterator[_Section]:
    """What stands under each heading. A Cursor rule's description heads its opening."""
    source = tree.read(path)
    whole = redact_file(path, source.text[:_READ_CHARS]) if source else ""
    front = re.match(r"(?s)---\n.*?\n---.*?\n", whole)
    head = front[0] if front else ""
    description = "".join(re.findall(r"(?m)^description: *(.*)", head)[:1]).strip("\"' ")
    start, heading, lines = head.count("\n") + 1, description, list[str]()
    for line in lines_of(path, whole[len(head) :], start):
        if not line.level:
            lines.append(line.text)
            continue
        if any(lines):
            yield _Section(path, start, heading, "\n".join(lines).strip("\n"))
        start, heading, lines = line.number, ": ".join(filter(None, (description, line.text))), []
    if any(lines):
        yield _Section(path, start, heading, "\n".join(lines).strip("\n"))


def _best_passage(text: str, query: str) -> str:
    """The paragraph or list item that bears most, for a budget that cannot hold the section."""
    passages = re.split(r"\n\n+(?=\S)|\n(?=[-*] |\d+\. )", text)
    matches = relevance.matches(query, [("", passage) for passage in passages])
    return max(zip(passages, matches, strict=True), key=lambda pair: pair[1].evidence)[0]
