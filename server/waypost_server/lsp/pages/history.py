"""Commits as sections of a page: quoted, labelled as unverified, and linked to their forge."""

import re
from collections.abc import Iterator, Sequence
from urllib.parse import quote

from waypost.present.history import commit_facts
from waypost.values.history import History, PastCommit, Pull
from waypost.values.record import Kind, Record
from waypost_server.lsp.offers import Offer
from waypost_server.lsp.page import Aside, Block, Section
from waypost_server.markdown import literal, safe

_KINDS = ((Kind.DECISION, "a decision"), (Kind.KNOWLEDGE, "knowledge"))


def sections(past: History, known: Sequence[Record], where: dict[str, object]) -> list[Section]:
    """What is not among the `known` records can be made one, pinned to `where`."""
    if not (past.commits or past.notes):
        return []
    about = Aside("Quoted from git. Nobody has verified it.")
    found = [Section("## History", [about, *map(literal, past.notes)])]
    keep = Offer("", "add", where)
    for commit in past.commits:
        is_recorded = any(record.origin.commit == commit.commit for record in known)
        found.append(_commit(commit, None if is_recorded else keep, is_first=not found[1:]))
        found += _pull(commit.pull, known, keep) if commit.pull else ()
    return found


def _commit(past: PastCommit, keep: Offer | None, *, is_first: bool) -> Section:
    facts = [*commit_facts(past, _linked), _linked(past.short_id, past.url)]
    facts += ["a revert"] if past.revert else []
    facts += [f"explained by the merge {past.merge[:10]}"] if past.merge else []
    buttons = [
        keep.given(kind=kind, **{"from": past.commit})._replace(
            label=f"Record as {what}", title=f"Record commit {past.short_id} as {what}"
        )
        for kind, what in _KINDS
        if keep
    ]
    text = (past.reason or past.passage) if is_first else (past.passage or past.reason)
    blocks: list[Block] = [Aside(" · ".join(facts)), safe(text, 3)]
    return Section(f"### {literal(past.subject)}", blocks, buttons)


def _pull(pull: Pull, known: Sequence[Record], keep: Offer) -> Iterator[Section]:
    def quoted(heading: str, url: str, text: str) -> Section:
        is_kept = any(record.body.endswith(url) for record in known)
        button = keep.given(kind=Kind.KNOWLEDGE, **{"from": url})._replace(label="Keep as a record")
        blocks: list[Block] = [Aside("From the pull request, unverified"), safe(text, 4)]
        return Section(f"#### {_linked(heading, url)}", blocks, () if is_kept else [button])

    if pull.description:
        yield quoted(f"#{pull.number} {pull.title}", pull.url, pull.description)
    for passage in pull.passages:
        yield quoted(f"{passage.author} on #{pull.number}", passage.url, passage.text)


def _linked(text: str, url: str | None) -> str:
    if not url:
        return literal(text)
    label = re.sub(r"[][\\`*_<&~]", r"\\\g<0>", " ".join(text.split()))
    return f"[{label}]({quote(url, safe=':/#?=&%@')})"
