"""A single file of decisions, read in place: one record for each entry."""

import pytest

from waypost.present.records import summary
from waypost.sources.adr.recognition import discover
from waypost.text.source import SourceText

LABELLED = """
    # Decisions

    ## How to use this log

    Add an entry at the end.

    ## D-000: <title>

    - **Status:** proposed | accepted

    ## D-001: Poll the bank (2023-05-01)

    **Status:** Accepted

    ## D-002 — Take webhooks

    **Date:** 2024-01-02
    **Context:** Polling was slow.
    **Decision:** The bank calls `src/pay.py`.
    **Supersedes:** D-001

    ## D-003: Shard by tenant

    ### Status

    Marinating

    ### Decision

    One table each.

    ## The bank's terms

    A mandate is a standing order.
"""


def entries(repo, text, path="DECISIONS.md"):
    repo.write(path, text)
    repo.write(".waypost/config.toml", f'[adr]\nfolders = ["{path}"]\n')
    return {entry.record.title: entry.record for entry in repo.open().catalog.all()}


def test_init_finds_a_log_and_each_entry_follows_the_file(shop):
    shop.write("DECISIONS.md", LABELLED)
    found = shop.json("init")
    assert (found["adr_folders"], found["adrs"]) == (["DECISIONS.md"], 3)
    assert found["warnings"][0].startswith('DECISIONS.md:24: Unknown status "Marinating"')
    [hooks] = shop.json("why", "src/pay.py")["records"]
    assert (hooks["title"], hooks["created"]) == ("Take webhooks", "2024-01-02")
    assert summary(hooks["body"]) == "**Decision:** The bank calls `src/pay.py`."
    poll = shop.json("show", "D-001")
    assert (poll["status"], poll["created"]) == ("superseded", "2023-05-01")
    [cited] = shop.open().views.cited_in(SourceText("a.py", "poll()  # D-1"))
    assert cited.record.id == hooks["id"]

    shop.replace("DECISIONS.md", "Take webhooks", "Let the bank call")
    assert shop.json("show", hooks["id"])["title"] == "Let the bank call"
    assert not list(shop.root.glob(".waypost/cards/*"))


@pytest.mark.parametrize(
    "text",
    [
        "# Log\n\n## Use a queue\n\nA.\n\n## Use Kafka (rejected)\n\nB.\n\n## Shard?\n\nC.",
        "# 1. Use a queue\n\nA.\n\n# 2. Use Kafka\n\nStatus: rejected\n\n# 3. Shard?\n\nC.",
        "## Accepted\n\n### Use a queue\n\nA.\n\n## Rejected\n\n### Use Kafka\n\nB.\n\n"
        "## Open questions\n\n### Shard?\n\nC.",
        "# Decisions\n\n## Context\n\nA shop.\n\n## Decision\n\n* Use a queue\n\n## Why\n\nA.\n\n"
        "## Use Kafka\n\n## Status\n\nRejected\n\n## Decision\n\nNo.\n\n## Shard?\n\nStatus: open",
        "## 2024-01-02\n\n- Use a queue. It evens.\n- **Use Kafka** — Too big. (rejected)\n\n"
        "## Pending decisions\n\n1. Shard?",
        "# Decisions\n\n- 2024-01-02: Use a queue\n- **2024-01-03** — Use Kafka [rejected]\n"
        "- [2024-01-04] Shard?",
        "| # | Date | Decision | Status |\n|--|--|--|--|\n| 1 | 2024-01-02 | Use a queue | Done |\n"
        "| 2 | 2024-01-03 | Use Kafka | Rejected |\n| 3 | | Shard? | Proposed |",
        "## 2024-01-02\n\n**Decision:** Use a queue.\n\n## [2024-01-03] ADR-2: Use Kafka\n\n"
        "| Status | Rejected |\n|--|--|\n| Decision | No |\n\n## Decision 3: Shard?\n\nLater.\n\n"
        "## 2024-01-05 Team meeting\n\nWe talked.",
    ],
)
def test_the_layouts_of_a_log(repo, text):
    statuses = {title: record.status for title, record in entries(repo, text).items()}
    assert statuses == {"Use a queue": "verified", "Use Kafka": "rejected", "Shard?": "candidate"}


@pytest.mark.parametrize(
    "text",
    [
        "---\nstatus: draft\n---\n## D-1: Use a queue\n\nBursts.",
        "# Decisions\n\nStatus: Draft\n\n## D-1: Use a queue\n\nBursts.",
        "## Superseded\n\n### D-1: Use a queue\n\nStatus: accepted",
        "## ~~D-1: Use a queue~~\n\nBursts.",
        "- 2024-01-02: ~~Use a queue~~",
        "- D-1: Use a queue. It evens out bursts. Superseded by D-2.",
        "## 2024-01-02 — SUPERSEDED — Use a queue\n\nBursts.",
        "## TBD: Use a queue\n\nBursts.",
        "## D-1: Use a queue\n\nA.\n\nB.\n\nC.\n\n**Reverted** on 2024-05-01, as it lost jobs.",
        "- Use a queue. It evens out bursts. Status: proposed.",
        "## Deferred to v2\n\n### Use a queue\n\nBursts.",
        "## Things we decided against\n\n### Use a queue\n\nBursts.",
        "## Verworfene Alternativen\n\n### Use a queue\n\nBursts.",
        "# Decisions\n\n## Usage\n\nAdd.\n\n## Status\n\nDraft\n\n## Decision\n\nUse a queue.",
        "## Future work\n\n### Use a queue\n\nBursts.",
    ],
)
def test_an_entry_does_not_bind_against_what_surrounds_it(repo, text):
    [record] = entries(repo, text).values()
    assert (record.title, record.status != "verified") == ("Use a queue", True)


def test_an_index_of_adrs_adds_no_record(repo):
    repo.write("docs/adr/0001-queue.md", "# Use a queue\n\nStatus: rejected\n")
    repo.write("docs/adr/decision-log.md", "- [ADR-1](0001-queue.md) - Queues for all jobs\n")
    repo.write(
        "DECISIONS.md",
        "## ADR-1: Queues\n\nSee [it](docs/adr/0001-queue.md).\n\n## ADR-2: Two\n\nB.",
    )
    repo.run("init")
    assert sorted(repo.titles("list", "--kind", "decision")) == ["Two", "Use a queue"]


def test_any_file_can_be_named_as_a_log(repo):
    repo.write("NOTES.md", "## Use a queue\n\nBursts.\n\n## Poll less\n\nCost.\n")
    found = repo.json("init", "--adr", "NOTES.md")
    assert (found["adrs"], found.get("warnings", [])) == (2, [])


def test_which_files_are_logs(repo):
    logs = ["DECISIONS.md", "docs/decision-log.md", "web/DesignDecisions.md"]
    for path in (
        *logs,
        "tests/DECISIONS.md",
        "memory-bank/decisionLog.md",
        "decisions-template.md",
    ):
        repo.write(path, LABELLED)
    repo.write("docs/api/decisions.md", "# Decisions\n\n## List decisions\n\nCall `GET /d`.\n")
    repo.write("docs/ADR.md", "# ADRs\n\n## Why we write them\n\nTo remember.\n")
    tree = repo.open().tree
    assert discover(tree, tree.paths()) == logs
