"""The names by which a comment may cite a decision record."""

import re

from waypost.records.cited_names import adr_name
from waypost.records.index.schema import CITED_AS, trace_of
from waypost.sources.adr import names
from waypost.values.record import Authority, Entry

_LABEL = re.compile(r"[a-z-]+ ?\d[\d.-]*")  # of a log's entry


def citation_terms(entry: Entry) -> dict[str, int]:
    """`ADR-7`, `0007-use-queue`, `adr/0007-use-queue.md`, and a label such as `OPS-ADR-0007`."""
    if entry.authority != Authority.SOURCE or not entry.path:
        return {}
    name = names.name_of(entry.path).lower()
    found = [] if names.is_log(entry.path) else ["/".join(entry.path.lower().split("/")[-2:])]
    if names.number_of(name) is not None and (label := re.match(r"\D*(\d+(?:-\d+\b)*)", name)):
        found += [name, label[0], adr_name(label[1])]
    for alias in filter(_LABEL.fullmatch, map(str.lower, entry.record.aliases)):
        found += [alias, names.unpadded(alias)]
        found += map(adr_name, re.findall(r"^adr\W*(\d+)$", alias))
    return {term: 1 for name in found for term in (CITED_AS + name, trace_of(name))}
