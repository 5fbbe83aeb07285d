"""One decision record at a time, in the layouts and languages that teams use."""

from textwrap import dedent

import pytest

from waypost.present.records import summary
from waypost.sources.adr import fields
from waypost.sources.adr.document import Document
from waypost.sources.adr.mentions import named_paths
from waypost.sources.adr.status import status_of


def document(text, path="docs/adr/0007-queue.md"):
    return Document.parse(path, dedent(text).removeprefix("\n"))


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        ("md", "# 7. Use a queue\n\nDate: 2024-01-02\n\n## Status\n\nRejected\n\n## Context\n"),
        ("md", "---\nstatus: rejected # or accepted\n---\n# Use a queue\n"),
        ("md", "---\ntitle: ADR 7: Use a queue\nStatus: Rejected\n---\n## Context\n"),
        ("md", '+++\ntitle = "Use a queue"\nstatus = "rejected"\n+++\nText.\n'),
        ("md", "# ADR-007: Use a `queue`\n\n* **Status:** Rejected\n* **Date:** 2024-01-02\n"),
        ("md", "# [ADR-7] Use a queue\n\n**Date**: 2024-01-02 | **Status**: ❌ Rejected\n"),
        ("md", "# 7 Use a queue\n\n> **Status: rejected** after a trial\n"),
        ("md", "# Use a queue\n\n| | |\n|---|---|\n| **Status** | Rejected |\n| By | us |\n"),
        ("md", "# Use a queue\n\n| Status | Rejected |\n|---|---|\n| Date | 2024-01-02 |\n"),
        ("md", "# Use a queue\n\n| Status | Date |\n|---|---|\n| Rejected | 2024-01-02 |\n"),
        ("md", "# Use a queue\n\nDate | By | Status\n---|---|---\n2024-01-02 | us | Rejected\n"),
        ("md", "# Use a queue\n\n<table><tr><th>Status</th><td>Rejected</td></tr></table>\n"),
        ("md", "# Use a queue\n\n![](https://img.shields.io/badge/status-rejected-red)\n"),
        ("md", "Use a queue\n===========\n\nStatus\n------\n\nRejected\n"),
        ("md", "# Use a queue\n\n**Status**\n\nRejected\n\n**Context**\n\nLoad.\n"),
        ("md", "# Use a queue\n\n## Status: Rejected\n\n## Context\n"),
        ("md", "# Use a queue\n\n## 1. Context\n\nLoad.\n\n## 2. 🚦 Status\n\nRejected\n"),
        ("md", "# Use a queue\n\n## Status\n\n- [ ] Accepted\n- [x] Rejected\n"),
        ("md", "# Use a queue\n\n## Status\n\n<!-- Accepted\nor not -->\nRejected\n"),
        (
            "md",
            "# Use a queue\n\n## Status\n\n| Date | Status |\n|--|--|\n| 2024-01-02 | Rejected |",
        ),
        ("md", "# ADR 7\n\n## Title\n\nUse a queue\n\n## Status\n\nRejected\n"),
        ("md", "## ADR007: Use a queue\n\n### Status\nRejected\n"),
        ("md", "# Use a queue\n\n_Rejected_\n\n## Context\n"),
        (
            "rst",
            ".. _adr-7:\n\n0007 Use a queue\n################\n\nStatus\n******\n\n**Rejected**",
        ),
        ("rst", "===========\nUse a queue\n===========\n\n:Status: Rejected\n:Date: 2024-01-02\n"),
        ("rst", "Use a queue\n===========\n\n.. list-table::\n\n   * - Status\n     - Rejected\n"),
        (
            "rst",
            "Use a queue\n===========\n\n+--------+----------+\n| Status | Rejected |\n+---+---+",
        ),
        ("adoc", "= 7. Use a queue\n\n== Status\n\n// Accepted\nRejected\n\n== Context\n"),
        ("adoc", "= Use a queue\n:status: rejected\n\nText.\n"),
        ("adoc", "= Use a queue\n\nStatus:: Rejected\n"),
        ("adoc", "= Use a queue\n\n|===\n|Date\n|2024-01-02\n\n|Status\n|Rejected\n|===\n"),
    ],
)
def test_title_and_status_are_found_in_any_layout(suffix, text):
    adr = document(text, f"docs/adr/0007-q.{suffix}")
    assert (fields.title_of(adr), status_of(adr).value) == ("Use a queue", "rejected")


@pytest.mark.parametrize(
    ("written", "status"),
    [
        ("Accepted on 2024-01-02 by the team", "verified"),
        ("2024-01-02: approved", "verified"),
        ("Partially implemented", "verified"),
        ("Partially superseded by ADR 9", "verified"),
        ("Accepted\n\nSupersedes [3](0003-x.md)", "verified"),
        ("Supersedes [3](0003-x.md)", "verified"),
        ("Accepted\n\nReview in a year, when the contract ends.", "verified"),
        ("Proposed 2024-01-02\n\nAccepted 2024-02-03", "verified"),
        ("Proposed → Accepted", "verified"),
        ("{Proposed | Accepted | Deprecated}", "verified"),
        ("Proposed\n\nAccepted practice elsewhere is to poll, as most clients do.", "candidate"),
        ("Under review", "candidate"),
        ("Not accepted", "rejected"),
        ("Accepted\n\nSuperseded by [9](0009-x.md)", "superseded"),
        ("Accepted, superseded by ADR 9", "superseded"),
        ("~~Accepted~~ Superceded", "superseded"),
        ("Deprecated", "retired"),
        ("Akzeptiert", "verified"),
        ("Ersetzt ADR-3", "verified"),
        ("Ersetzt durch ADR-9", "superseded"),
        ("Acceptée", "verified"),
        ("Remplacée par l'ADR 9", "superseded"),
        ("Propuesta", "candidate"),
        ("Rejeitado", "rejected"),
        ("Принято", "verified"),
        ("承認済み", "verified"),
        ("承認待ち", "candidate"),
        ("已被 ADR 9 取代", "superseded"),
        ("채택됨", "verified"),
        ("Proposed\n\nApproved by: TBD", "candidate"),
        ("Proposed\n\nApproved by: Kim", "candidate"),
        ("Proposed\n\nAccepted: YYYY-MM-DD", "candidate"),
        ("Proposed\n\nAccepted: 2024-02-03", "verified"),
        ("Proposed\n\nFinal review pending", "candidate"),
        ("Proposed\n\nSteps:\n\n- Done\n- Approved", "candidate"),
        ("Proposed\n\n- [x] Implemented in a branch\n- [ ] Tested", "candidate"),
        ("Proposed\n\nPartially implemented", "candidate"),
        ("Approved by: TBD", "candidate"),
        ("Final draft", "candidate"),
        ("Approved (draft)", "candidate"),
        ("Accepted: not yet implemented", "verified"),
        ("Accepted\n\nRejected options:\n\n- Kafka", "verified"),
        ("Accepted\n\nWithdrawn on 2024-05-01 because the vendor left", "rejected"),
        ("Accepted\n\nThis ADR has been superseded by ADR 9.", "superseded"),
        ("Accepted\n\n> Note: Deprecated since v3.", "retired"),
        ("Accepted then reverted", "retired"),
        ("Accepted - no longer applicable", "retired"),
        ("Resolved: won't do", "rejected"),
        ("承認済み\uff08ADR-9により置き換え\uff09", "superseded"),
        ("Proposed\n\nEffective: 2025-01-01", "candidate"),
        ("- 2023-01-01: Proposed\n- 2023-02-01: Accepted by the architecture board", "verified"),
        ("Accepted?", "candidate"),
        ("Accepted (pending security review)", "candidate"),
        ("Accepted, pending implementation", "verified"),
        ("Accepted; review in a year", "verified"),
        ("Accepted\n\nSuperseded by: N/A", "verified"),
        ("Accepted (Kafka was rejected)", "verified"),
        ("Accepted in 2021, later deprecated", "retired"),
        ("Accepted by the team; superseded by ADR 9", "superseded"),
        ("Deprecated (2024-05-01)\n\nAccepted (2021-01-01)", "retired"),
        ("Rejected\n\nAccepted", "rejected"),
        ("Rejected 2021-01-01\n\nAccepted 2024-05-01", "verified"),
        ("Superseded by ADR 9, partly because of cost", "superseded"),
        ("Superseded partly by 9 and partly by 10", "superseded"),
    ],
)
def test_status_words(written, status):
    found = status_of(document(f"# Use a queue\n\n## Status\n\n{written}\n\n## Context\n"))
    assert (found.value, found.unknown) == (status, "")


@pytest.mark.parametrize(
    "written", ["Marinating", "TBD", "Not yet accepted", "We think it is done"]
)
def test_an_unknown_status_is_never_guessed(written):
    found = status_of(document(f"# Use a queue\n\n## Status\n\n{written}\n"))
    assert (found.value, found.unknown, found.line) == ("candidate", written, 3)


def test_a_status_in_an_example_or_an_option_is_not_the_record_s():
    adr = document("""
        # Add a status field

        ## Considered options

        ```markdown
        ## Status
        Rejected
        ```

        ### A badge
        Status: rejected

        ### A field
        Status: accepted
    """)
    assert status_of(adr).value == "verified"


def test_a_folder_named_for_a_status_speaks_only_for_a_silent_record():
    path = "docs/adr/rejected/0007-queue.md"
    assert status_of(document("# Use a queue\n", path)).value == "rejected"
    assert status_of(document("# Use a queue\nStatus: accepted", path)).value == "verified"


@pytest.mark.parametrize(
    ("heading", "title"),
    [
        ("# PAY-ADR-DB-0007 - Keep `__init__` and snake_case", "Keep __init__ and snake_case"),
        ("# ADR-7 · Use a queue", "Use a queue"),
        ("# ADR 7 / Use a queue", "Use a queue"),
        ("# ADR_0007_Use a queue", "Use a queue"),
        ("# 7 → Use a queue", "Use a queue"),
        ("# #7: Use a queue", "Use a queue"),
        ("# (ADR-7) Use a queue", "Use a queue"),
        ("# KEP-7: Use a queue", "Use a queue"),
        ("# 7、使用队列", "使用队列"),
        ("# ADR-7: .NET everywhere", ".NET everywhere"),
        ("# 7. /api is versioned", "/api is versioned"),
        ("Number: 7\nTitle: Use a queue\n\nGoals\n=====\n\nSpeed.", "Use a queue"),
        ("---\ntitle: Use a queue\n---\n# Goals\n\n# Design\n", "Use a queue"),
        ("# 12 Factor configuration", "12 Factor configuration"),
        ("# 2.0 API drops XML", "2.0 API drops XML"),
        ("# Return `List<T>` in **all** [cases](x.md)", "Return List<T> in all cases"),
        ("# {short title}", "Queue"),
        ("No heading at all.", "Queue"),
    ],
)
def test_titles_lose_their_number_and_markup_only(heading, title):
    assert fields.title_of(document(heading)) == title


def test_the_body_leads_with_the_decision_and_drops_the_paperwork():
    adr = document("""
        # Use a queue

        - Status: accepted
        - Date: 2024-01-02
        - Tags: load, jobs

        ## Context

        Bursts.

        ## Decision Drivers

        Cost.

        ## Decision Outcome

        One queue.

        ### Consequences

        Delay.
    """)
    assert fields.body_of(adr).split("\n\n") == [
        *("## Decision Outcome", "One queue.", "### Consequences", "Delay."),
        *("## Context", "Bursts.", "## Decision Drivers", "Cost."),
    ]
    assert (fields.date_of(adr), fields.tags_of(adr)) == ("2024-01-02", ("load", "jobs"))


@pytest.mark.parametrize("joint", [" ", "\n\n"])
@pytest.mark.parametrize("heading", ["", "## Decision\n\n"])
def test_a_y_statement_leads_with_what_was_decided(heading, joint):
    clauses = ["**In the context of** exports,", f"facing {'slow reports, ' * 30}"]
    clauses += ["*we decided for* streaming rows", "and neglected batches,", "to achieve speed."]
    body = fields.body_of(document(f"# Export\n\n{heading}{joint.join(clauses)}\n"))
    assert summary(body) == "We decided for streaming rows."
    assert "to achieve speed" in body


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("# Queue\n\nApproved by: TBD\n\n## Decision\n", "candidate"),
        ("# Queue\n\nApproved by: Kim\n\n## Decision\n", "verified"),
        ("# Queue\n\nStatus: accepted\nApproved by: TBD\n", "verified"),
        ("---\ndraft: true\n---\n# Queue\n", "candidate"),
        ("---\nstatus: active\n---\n# Queue\n\n## Status\n\nProposed\n", "candidate"),
        ("# Queue\n\n| Status | Approved by |\n|-|-|\n| Proposed | TBD |", "candidate"),
        ("# Queue\n\n## Status\n\n## Approved by\n\nTBD", "candidate"),
        ("# Queue\n\n## Decision\n\nTBD", "candidate"),
        ("# Queue\n\nStatus: ~~Accepted~~", "candidate"),
        ("---\nstatus: accepted\ndeprecated: true\n---\n# Queue", "retired"),
        ("# DRAFT: Queue\n", "candidate"),
        ("# RFC: Queue\n\nStatus: accepted", "verified"),
        ("# Queue - rejected\n", "rejected"),
        ("# Open questions: ask early\n", "verified"),
        (
            "# Queue\n\n> **Note:** this ADR was superseded by ADR 9.\n\nStatus: accepted",
            "superseded",
        ),
        ("# Queue\n\n> Partly superseded by ADR 9.\n\nStatus: accepted", "verified"),
        ("# Queue\n\nDeprecated APIs pile up.\n", "verified"),
        ("# Queue\n\n- Status: accepted\n- Superseded by: none\n", "verified"),
    ],
)
def test_other_signs_that_a_record_does_not_bind(text, status):
    assert status_of(document(text)).value == status


def test_a_long_body_is_cut_and_says_where_the_rest_is():
    body = fields.body_of(document("# Use a queue\n\n```\n" + "A line.\n\n" * 5000))
    assert len(body) < fields.BODY_CHARS + 100
    assert body.endswith("```\n\nThe rest is in docs/adr/0007-queue.md.")


def test_paths_come_from_prose_and_links_but_not_from_code_blocks():
    adr = document("""
        # Use a queue

        See `src/queue.py:12`, [the worker](../../src/worker.go#L3), `jobs/` and lib/retry.rb.
        Not and/or, e.g. `enqueue`, ![a picture](flow.png), ../../../outside.py or `docs/`.

        ```
        cat examples/demo.py
        ```
    """)
    assert sorted(named_paths(adr)) == ["jobs", "lib/retry.rb", "src/queue.py", "src/worker.go"]
