"""What the compiler reads out of prose: a query's scenario, and a body's summary."""

import pytest

from waypost.present.records import summary
from waypost.values.request import Request, scenario_of


@pytest.mark.parametrize(
    ("query", "scenario"),
    [
        ("KeyError: 'token'", "debugging"),
        ("NullPointerException in charge", "debugging"),
        ("Where did I stop?", "resume"),
        ("resume the upload", "unknown"),
        ("Fix the onboarding form", "debugging"),
        ("Show recent changes", "activity"),
        ("what changed?", "activity"),
        ("显示最近的变更", "activity"),
        ("the recent changes broke it, it crashes", "debugging"),
        ("I'm new here", "exploration"),
        ("add a new header", "implementation"),
        ("Add refunds", "implementation"),
        ("preview the address", "unknown"),
    ],
)
def test_the_scenario_is_read_from_the_query(query, scenario):
    assert scenario_of(Request(query), has_task=False) == scenario


@pytest.mark.parametrize("aside", ["(cf.", "(e.g.", "vs."])
def test_a_summary_never_ends_at_an_abbreviation(aside):
    body = f"Keys are reused. The gateway dedupes them {aside} its manual, which is very long."
    assert summary(body, 60) == "Keys are reused."
