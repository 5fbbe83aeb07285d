"""Of a long record, an agent gets the decision and the passage that matched."""

import random

import pytest

from agents.stand_ins import Claude, hook_command
from waypost.present.excerpts import Occasion, excerpts
from waypost.values.request import Request

DECISION = "We put every webhook on a durable queue."
PASSAGE = "A poison message is parked after five redeliveries, by `src/pay.py`, and pages someone."
TASK = "what happens to a poison message after its redeliveries"


def filler(word, count):
    sentence = "Paragraph {0} weighs {1}{0} against option{0}, at some length and to no end."
    return "\n\n".join(" ".join([sentence.format(n, word)] * 2) for n in range(count))


@pytest.fixture
def long(shop):
    sections = (f"## Decision\n\n{DECISION}", filler("broker", 25), f"## Failures\n\n{PASSAGE}")
    body = "\n\n".join((*sections, filler("outage", 25)))
    shop.card("queue", "kind: decision\ntitle: Queue the webhooks\nat: [src/pay.py]", body)
    lesser = f"A poison message is logged.\n\n{filler('format', 15)}"
    shop.card("logs", "kind: decision\ntitle: Log as JSON", lesser)
    return shop


def test_the_best_record_gets_its_passage_and_a_lesser_one_no_more_room(long):
    compiler = long.open().compiler
    manifest = compiler.compile(Request(TASK))
    _, best, lesser = manifest.text.split("\n- [")
    assert [(s.id, s.detail) for s in manifest.selected] == [
        ("queue", "summary"),
        ("logs", "summary"),
    ]
    assert f"…\n  > ## Failures\n  > {PASSAGE}" in best
    assert len(lesser) < len(best)
    tight = compiler.compile(Request(TASK, max_chars=480)).text
    assert DECISION in tight
    assert PASSAGE in tight
    ample = compiler.compile(Request(TASK, max_chars=20_000))
    assert [found.detail for found in ample.selected] == ["body", "body"]


def test_a_hook_gives_the_passage_that_matches_the_prompt_or_names_the_file(long):
    class Patient(Claude):
        command = hook_command("entry.DEADLINE_SECONDS = 60")

    for told in (Patient(long).prompt(TASK), Patient(long, "c2").read("src/pay.py")):
        assert DECISION in told.context
        assert PASSAGE in told.context


def test_an_excerpt_is_only_ever_the_records_own_lines_in_order(rounds):
    rng = random.Random(3)
    parts = ("queue ", "drain. ", "\n", "\n\n", "\n## Decision\n", "\n```\n", "缓存。", "x" * 400)
    quoted = 0
    for _ in range(rounds(200)):
        body = "".join(rng.choices(parts, k=rng.randint(1, 80)))
        for text in excerpts("Title", body, Occasion(["drain", "queue"])).texts:
            at, quoted = 0, quoted + 1
            for line in (line for line in text.split("\n") if line != "…" and line[:1] != "#"):
                at = body.index(line, at) + len(line)
            assert len(text) < len(body)
    assert quoted > 50
