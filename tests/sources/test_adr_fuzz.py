"""Whatever is in an ADR folder, reading it gives sound records and never fails."""

import random

from waypost.records.card import validate
from waypost.records.ids import is_id
from waypost.sources.adr.reading import Reading
from waypost.values.record import STATUSES

SEEDS = {
    "md": "---\nstatus: accepted\ndate: 2024-01-02\ntags: [a]\n---\n# 1. Use a queue\n\n"
    "| Status | Superseded by [2](0002-x.md) |\n|---|---|\n\n## Context\n\nSee `src/a.py`.\n",
    "rst": "0001 Use a queue\n================\n\n:Status: Accepted\n\nContext\n-------\n\nLoad.\n",
    "adoc": "= 1. Queue\n:status: rejected\n\n== Decision\n\n|===\n|Date\n|2024-13-45\n|===\n",
}
LOG = (
    "# Log\n\n## D-1: Poll (rejected)\n\nSlow.\n\n## 2024-01-02\n\n- **Use a queue** now.\n- B.\n\n"
    "## Decisions\n\n| # | Decision | Status |\n|-|-|-|\n| 2 | Push | Done |\n"
)
PIECES = [
    *("\n", "\n\n", "#", "## ", "=", "---\n", "+++\n", "|", "```\n", "<!--", "<table>", "* ", ":"),
    *(
        "[",
        "](",
        "**",
        "`",
        "../",
        "/",
        ".",
        "\\",
        "\0",
        "\x1b",
        "\u2028",
        "é",
        "状态",
        "²",
        "٣",
        " ",
    ),
    *("Status", "Supersedes ADR-", "Superseded by ", "0001", "9" * 30, "Date: ", "<<<<<<< a\n"),
]


def mangled(rng, text):
    for _ in range(rng.randint(1, 6)):
        at = rng.randrange(len(text) + 1)
        piece = rng.choice(PIECES) * rng.choice([1, 1, 1, 2, 300])
        text = text[:at] + piece + text[at + rng.choice([0, 0, 3, 20]) :]
    return text


def test_mangled_documents_are_read_or_passed_over(repo, rounds):
    rng, tree, found = random.Random(1), repo.open().tree, 0
    for _ in range(rounds(40)):
        for number, suffix in enumerate([*SEEDS] * 3, 1):
            repo.write(f"adr/000{number}-x.{suffix}", mangled(rng, SEEDS[suffix]).encode())
        repo.write("adr/decisions.md", mangled(rng, LOG).encode())
        for record in Reading(tree).run(["adr"]).records:
            assert is_id(record.id)
            assert record.status in STATUSES
            assert validate.storable(record).title == record.title
            assert "\x1b" not in record.title + record.body
            found += 1
    assert found > 100
