import pytest

from waypost.history.excerpts import excerpt
from waypost.history.messages import explanation_of, issues_in, shortened
from waypost.history.quoting import quotes_from

WHY = "The gateway drops calls when it fails over."


@pytest.mark.parametrize(
    "message",
    [
        f"{WHY}\r\n\r\nSigned-off-by: A <a@example.com>\r\nChange-Id: I12\r\n",
        f"{WHY}\nCloses #12\nReported-by: A",
        f'{WHY}\n\nFixes: 1a2b3c4d5e6f ("net: Add it")\nReported-at: https://example.com/1',
        f"<!-- Say why -->\n## Summary\n\n{WHY}\n\n- [x] Tests\n\n## Test plan\n\nRan it.",
        f"**- What I did**\n\n{WHY}\n\n**- How to verify it**\n\nRun it.",
        f"* fix lint\n\n* address review\n\n{WHY}\n\n---------\n\nCo-authored-by: A <a@b.c>",
        f"Problem\n-------\n\n{WHY}\n\nTesting\n=======\n\nRan it.",
        f"## Test plan\n\nRan it.\n\n### Why are the changes needed?\n{WHY}",
        f"Test Plan: ran it\ntwice\n\n**Motivation**\n{WHY}",
        f"* fix typo\n\n---------\n\n{WHY}",
        f"1a2b3c4d net: add it (A B)\n\nPull request description:\n\n  {WHY}\n\n"
        "ACKs for top commit:\n  ada:\n    ACK 1a2b3c4d fine\n\nTree-SHA512: 12ab",
        f"* topic:\n  Add it\n  Mend it\n\n{WHY}",
        f"This reverts commit 1a2b3c4d.\n\n{WHY}\n(cherry picked from commit 1a2b3c4d)",
    ],
)
def test_only_the_explanation_is_kept(message):
    assert explanation_of(message).text == WHY


@pytest.mark.parametrize(
    "message",
    [
        "It fails in two ways:\n\n- a timeout\n- a reset",
        "- Drop the cache, because it leaks across tenants",
        "This is the crash that was described in\n#12.",
        "- Ledger proxy holds calls 45 s\n- Outlast it",
        "* Slow replies broke the tests",
        "It needs:\n\n```sh\n# a comment\nrun\n```",
        "1a2b3c4d made the gateway drop calls.",
        "Note: the key must outlive the call.",
        "网关在切换时会丢弃请求。",
    ],
)
def test_an_explanation_is_kept_whole(message):
    explanation = explanation_of(message)
    assert (explanation.text, explanation.is_stated) == (message, True)


def test_a_long_explanation_ends_with_a_whole_sentence():
    assert shortened(f"{WHY} {WHY} {WHY}", 2 * len(WHY) + 9) == f"{WHY} {WHY}"
    assert shortened(f"{WHY}\n\nAs in:\n\n{WHY * 9}", 99) == WHY
    assert shortened("```\none two three four", 14) == "```\none two…\n```"


def test_of_a_long_message_the_reason_and_what_names_the_lines_are_kept():
    done = "".join(f"- Rewrote page {number} of the guide for operators\n" for number in range(50))
    assert explanation_of(f"## Changes\n\n{done}\n## Why\n\n{WHY}").text.startswith(WHY)
    pinned = "- Pinned yaml, as older ones hang"
    reason, passage = quotes_from(f"{done}{pinned}\n{done}", {"yaml": 1})
    assert pinned in passage and passage in reason and len(reason) <= 1200
    assert excerpt(f"One, e.g. Two. {WHY} Three.", {"gateway": 1}, len(WHY) + 1) == WHY


def test_issues_are_told_from_standards_and_other_links():
    message = "UTF-8, SHA-256: a/b#3, PAY-12, #4, https://a.org/doc https://a.org/x/issues/5 #4"
    assert issues_in(message) == ("a/b#3", "PAY-12", "#4", "https://a.org/x/issues/5")
