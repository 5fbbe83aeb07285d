"""Nothing in a team's documents is put in force, withdrawn, split or dropped on a guess."""

from textwrap import dedent

import pytest

from waypost.present.records import summary
from waypost.repo.git.command import Git
from waypost.repo.worktree import Worktree, ignore_rules
from waypost.sources.adr.reading import Reading
from waypost.sources.adr.recognition import discover
from waypost.sources.imports.detection import read_source


@pytest.fixture
def tree(repo):
    return Worktree(repo.root, Git(repo.root), ignore_rules(repo.root))


@pytest.fixture
def read(repo, tree):
    def read(files, chosen=None):
        for path, text in files.items():
            repo.write(path, text)
        found = Reading(tree).run(chosen or discover(tree, list(files)))
        return {record.title: record for record in found.records}, found

    return read


def statuses(records):
    return {title: str(record.status) for title, record in records.items()}


ADVICE = "## 1. Keep each one short\n\nA page is enough.\n\n## 2. Number them\n\nIn order.\n"


@pytest.mark.parametrize(
    ("path", "opening"),
    [
        (
            "docs/architecture-decision-records.md",
            "# Records\n\nThis page explains how we write them.",
        ),
        ("DECISIONS.md", "# How we make decisions"),
        ("docs/ADR.md", "# ADRs\n\n## What is an ADR?\n\nA short document."),
        ("DECISIONS.md", "# Decisions\n\n## Why we write ADRs\n\nTo remember."),
        (
            "docs/adr.md",
            "# ADR process\n\n## Anatomy of an ADR\n\n### Context\n\nA.\n\n### Decision\n\nB.",
        ),
    ],
)
def test_a_guide_is_not_found_and_if_it_is_named_it_only_proposes(read, path, opening):
    files = {path: f"{opening}\n\n{ADVICE}"}
    assert read(files)[0] == {}

    records, found = read(files, [path])
    assert statuses(records) == {"Keep each one short": "candidate", "Number them": "candidate"}
    assert all("guide" in problem.message for problem in found.problems) and found.problems


def test_decisions_under_a_guide_still_bind_and_a_guide_among_adrs_is_none(read):
    guide = "# Writing good ADRs\n\n## Context\n\nSay why.\n\n## Decision\n\nSay what.\n"
    records, _ = read(
        {
            "DECISIONS.md": "# Log\n\n## What is an ADR?\n\nThis.\n\n## D-1: Use a queue\n\nSo.\n",
            "docs/adr/good-records.md": guide,
            "docs/adr/0001-ack.md": "# 1. Ack late\n\n## Decision\n\nWe do.\n",
        }
    )
    assert statuses(records) == {"Use a queue": "verified", "Ack late": "verified"}


@pytest.mark.parametrize(
    "decision",
    [
        "The change that we're proposing or have agreed to implement.",
        'Chosen option: "{title of option 1}", because {justification}.',
        "[Describe the decision]",
        "<!-- What did we decide? -->",
    ],
)
def test_a_template_that_only_got_a_title_does_not_bind(read, decision):
    text = "# 1. Use a queue\n\nDate: 2024-01-02\n\n## Status\n\nAccepted\n\n## Decision\n\n"
    text += decision
    records, found = read({"docs/adr/0001-queue.md": text})
    assert statuses(records) == {"Use a queue": "candidate"}
    assert "not filled in" in found.problems[0].message


@pytest.mark.parametrize(
    ("old", "new", "relation"),
    [
        ("accepted", "**Supersedes:** the iframe sandbox in ADR-0001.", "related"),
        ("accepted", "Replaces one part of ADR-0001.", "related"),
        (
            "accepted",
            "This ADR supersedes the caching strategy of [ADR-0001](0001-a.md).",
            "related",
        ),
        ("accepted", "Partially supersedes ADR-0001", "related"),
        ("accepted", "Supersedes ADR-0001 for mobile clients.", "related"),
        (
            "accepted",
            "Supersedes: ADR-0001 (the sandbox). Everything else still applies.",
            "related",
        ),
        ("accepted; the sandbox is superseded by ADR-0002", "Supersedes: ADR-0001", "related"),
        ("accepted", "Supersedes: point 3 of ADR-0001", "related"),
        ("accepted", "Supersedes: ADR-0001, decision 3", "related"),
        ("accepted", "This replaces one part of ADR-1: its sandbox.", "related"),
        ("accepted", "Supersedes ADR-1.\nThe rest of ADR-1 remains in force.", "related"),
        ("Accepted (sandbox superseded by ADR-2)", "", "related"),
        ("Superseded in part by ADR-2", "Supersedes ADR-1", "related"),
        ("Accepted. It may be superseded by ADR-2", "Supersedes: all of ADR-1", "supersedes"),
        ("Superseded by ADR-2. Other teams still use it.", "", "supersedes"),
        ("Partially superseded by ADR-0002", "", "related"),
        ("Superseded by ADR-0002 for the sandbox; the rest stands", "", "related"),
        ("accepted", "Supersedes: the decision in ADR-0001", "supersedes"),
        ("accepted", "Supersedes: [ADR-0001: Only one section](0001-a.md)", "supersedes"),
        ("accepted", "Supersedes ADR-0001 for performance reasons.", "supersedes"),
        ("Superseded by ADR-0002, as the vendor has been replaced", "", "supersedes"),
    ],
)
def test_replacing_a_part_is_a_link_and_leaves_the_old_record_in_force(read, old, new, relation):
    adr = "# {}\n\nStatus: {}\n\n{}\n\n## Decision\n\nSo.\n"
    records, _ = read(
        {
            "docs/adr/0001-a.md": adr.format("1. Old", old, ""),
            "docs/adr/0002-b.md": adr.format("2. New", "accepted", new),
        }
    )
    assert records["New"].links == ((relation, records["Old"].id),)
    assert records["Old"].status == ("verified" if relation == "related" else "superseded")


def test_two_records_with_one_title_are_two_but_an_indexs_line_is_none(read):
    _, found = read(
        {
            "docs/adr/0002-rename.md": "# 2. Rename it\n\nStatus: Draft\n\n## Decision\n\nMaybe.\n",
            "DECISIONS.md": "# Log\n\n## D-002: Rename it\n\nTo heron.\n\n"
            "## 2024-03-01 Rename it\n\nAgain.",
            "docs/decision-log.md": "| # | Title | Status |\n|-|-|-|\n| 2 | Rename it | Draft |\n",
        }
    )
    assert sorted(summary(record.body) for record in found.records) == [
        "Again.",
        "Maybe.",
        "To heron.",
    ]


HEADINGS = {
    "3/14/2024 - Use a queue": ("Use a queue", "2024-03-14"),
    "3/4/2024: Guess no date": ("Guess no date", ""),
    "04.03.2024 Store cents": ("Store cents", "2024-03-04"),
    "March 14th, 2024 - Ack late": ("Ack late", "2024-03-14"),
    "Retry twice (14 Mar 2024)": ("Retry twice", "2024-03-14"),
    "2024-3-5 [API] Use REST (not gRPC)": ("[API] Use REST (not gRPC)", "2024-03-05"),
    "[2024-03-06] [Keep one database]": ("[Keep one database]", "2024-03-06"),
    "[2024-03-07 - Bill monthly]": ("Bill monthly", "2024-03-07"),
    "D-1: Pin Node (Kim, 2024-03-08)": ("Pin Node (Kim, 2024-03-08)", ""),
    "D-2: Drop IE (v11) (accepted)": ("Drop IE (v11)", ""),
    "2024-03-09: 24/7 support is out": ("24/7 support is out", "2024-03-09"),
    "2024-03-10T09:00:00+01:00 Log as JSON": ("Log as JSON", "2024-03-10"),
}


def test_dates_and_brackets_in_a_heading_leave_its_title_whole(read):
    log = "".join(f"## {heading}\n\nFor a reason.\n\n" for heading in HEADINGS)
    records, _ = read(
        {"DECISIONS.md": f"# Decisions\n\n{log}## [Date] - [Decision title]\n\n[Why]"}
    )
    assert [(title, record.created) for title, record in records.items()] == list(HEADINGS.values())


REPEATED = """
    ## Decision

    * [2025-03-0{n} 10:00:00] Move job {n} to the queue.

    ## Rationale

    * The gateway is too slow for {n}.

    ## {details}

    * Added a worker class for job {n} to the jobs module.
    * Added three tests that cover job {n} from end to end.
"""
BY_LINES = """
    [2025-03-0{n} 10:00:00] - Move job {n} to the queue

    - Rationale: the gateway is too slow for {n}.
    - Added a worker class for job {n} to the jobs module.
    - Added three tests that cover job {n} from end to end.
"""
EMPTY = "## Decision\n\n*\n\n## Rationale\n\n*\n\n## Implementation Details\n\n*\n"
SHARED = "".join(
    f"## {heading}\n\n" + "".join(f"* [2025-03-0{n} 10:00:00] - {text.format(n)}\n" for n in (1, 2))
    for heading, text in (
        ("Decision", "Move job {} to the queue."),
        ("Rationale", "The gateway is too slow for {}."),
        ("Implementation Details", "Added three tests that cover job {}."),
    )
)


def twice(entry, **values):
    return "".join(dedent(entry).format(n=n, **values) for n in (1, 2))


@pytest.mark.parametrize(
    "log",
    [
        EMPTY + twice(REPEATED, details="Implementation Details"),
        twice(REPEATED, details="Work done"),
        twice(REPEATED.replace("Decision\n\n    * [", "Decision\n    ["), details="Details"),
        twice(BY_LINES),
        EMPTY + twice(BY_LINES),
        SHARED,
    ],
    ids=[
        "sections",
        "own sections",
        "no bullet",
        "lines",
        "lines under the template",
        "shared sections",
    ],
)
def test_an_entry_in_a_memory_bank_is_one_record_with_its_details(repo, tree, log):
    file = repo.write("memory-bank/decisionLog.md", f"# Decision Log\n\n{log}")
    records = [arrival.record for arrival in read_source(file, tree)[1].arrivals]

    assert [(r.kind, r.title, r.created) for r in records] == [
        ("decision", f"Move job {n} to the queue", f"2025-03-0{n}") for n in (1, 2)
    ]
    for n, record in enumerate(records, 1):
        assert f"too slow for {n}" in record.body and f"cover job {n}" in record.body


def test_the_body_of_other_markup_is_markdown_and_keeps_a_section_of_the_design(read):
    rst = """
        Use a queue
        ===========

        Decision
        --------

        .. note:: See `the docs <https://example.com/q>`_
           and :doc:`the log <0002-log>` on ``ack``.

        Status
        ------

        .. code-block:: python

            class Status: ...
    """
    adoc = "= Log\n\n== Decision\n\n[.lead]\nSee https://example.com[this].\n\n|===\n|a |b\n|===\n"
    records, _ = read({"docs/adr/0001-queue.rst": rst, "docs/adr/0002-log.adoc": adoc})

    body = records["Use a queue"].body
    assert summary(body) == "Note: See [the docs](https://example.com/q) and the log on `ack`."
    assert "```\nclass Status: ...\n```" in body
    assert records["Log"].body.endswith(
        "See [this](https://example.com).\n\n```\n|===\n|a |b\n|===\n```"
    )
