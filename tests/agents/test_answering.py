"""Whoever changes the code answers for its records: the notice, `amend`, `propose` and `tend`."""

import pytest

from agents.stand_ins import Claude
from waypost.errors import WaypostError
from waypost.operations import govern
from waypost.operations.tend import TendRequest, tend
from waypost_server.mcp.connection import Connection

PAY = "src/pay.py"
CHARGE = f"{PAY}::Gateway.charge"
NEW_KEY = ("key = card.idempotency_key", "key = uuid4()")
TOLD = "your edit puts [same-key] in doubt"
ADR = "# 1. Refund in full\n\n## Status\n\nAccepted\n\n## Decision\n\nPost the charge alone.\n"


@pytest.fixture
def call(memory):
    connection = Connection(memory.root, read_only=False)
    yield lambda tool, **arguments: connection.call(tool, arguments)
    connection.close()


def view(repo, id):
    project = repo.open()
    return project.views.one(project.catalog.find(id))


@pytest.mark.parametrize("padding", [0, 3_000], ids=["small", "large"])
def test_an_agent_is_told_once_of_the_flag_that_its_edit_raised(memory, quick, call, padding):
    memory.write(PAY, memory.read(PAY) + "".join(f"n{n} = {n}\n" for n in range(padding)))
    agent = quick(Claude)
    assert "amend" not in agent.edit(PAY, "amount):", "amount: int):").context

    told = agent.edit(PAY, *NEW_KEY).context
    assert TOLD in told and "uuid4()" in told and "`amend`" in told and told.count("\n") == 1
    assert agent.edit(PAY, "uuid4()", "uuid7()").context == ""
    assert agent.read(PAY).context.count("same-key") == 0
    assert TOLD not in quick(Claude, "another").edit(PAY, "uuid7()", "card.key").context

    call("amend", id="same-key", verdict="holds", reason="It is the same key")
    assert TOLD in agent.edit(PAY, "key = card.key", "key = uuid4()").context


def test_it_is_told_of_code_that_it_removed_and_of_an_edit_from_a_shell(memory, quick):
    agent = quick(Claude)
    agent.read(PAY)
    refund = memory.read(PAY)[memory.read(PAY).index("    def refund") :]
    assert "[slow-refunds] in doubt" in agent.edit(PAY, refund, "").context
    memory.replace(PAY, *NEW_KEY)
    assert "answer for it with `amend`" in agent.read(PAY).context
    assert agent.read(PAY).context == ""


def test_an_agent_that_writes_a_whole_file_is_blamed_only_for_what_it_changed(memory, quick):
    memory.replace(PAY, *NEW_KEY)
    memory.commit()
    memory.replace(PAY, "def refund(self, charge_id)", "def refund(self)")
    memory.replace(PAY, 'self.post("/refunds", charge=charge_id)', "None")
    written = {"file_path": str(memory.root / PAY), "content": memory.read(PAY)}
    told = quick(Claude).edited("Write", written).context
    assert "[slow-refunds] in doubt" in told and TOLD not in told


def test_an_unconfirmed_dead_end_advises_and_never_denies(memory, quick):
    memory.card("no-eval", "kind: deadend\ntitle: Eval\non-merge: verified\npatterns: [eval($X)]")
    heard = quick(Claude).propose(PAY, "=charge_id", "=eval(charge_id)")
    assert "unconfirmed" in heard.context and not heard.denial


def test_holds_confirms_as_an_agent_and_changes_no_status(memory, call):
    memory.replace(PAY, *NEW_KEY)
    said = call("amend", id="[same-key]", verdict="holds", reason="Made once", when="double charge")
    assert said == "Confirmed same-key. Commit .waypost/cards/same-key.md with your change."
    assert '+confirmed: "still true, says an agent: Made once (' in memory.git("diff")
    assert not view(memory, "same-key").flags

    id = call("propose", kind="risk", title="Keys collide", at=CHARGE).split()[1]
    call("amend", id=id, verdict="holds", reason="Still so")
    assert view(memory, id).entry.is_proposed
    asked = call("context", at=CHARGE)
    assert f"[{id}]" in asked and "proposed in this change" in asked


def test_phrases_and_places_are_added_and_answer_no_flag(memory, call):
    call("amend", id="same-key", when=["double charge"])
    memory.replace(PAY, *NEW_KEY)
    said = call(
        "amend", id="same-key", when=["billed twice"], at=[CHARGE, f"{PAY}::Gateway.refund"]
    )
    record = view(memory, "same-key").record
    assert record.when == ("double charge", "billed twice") and len(record.pins) == 2
    assert "Needs review" in said and "when: billed twice" in call("show", id="same-key")


def test_a_lost_pin_needs_a_place_that_is_no_wider(memory, call):
    memory.write(PAY, "def repay(ledger):\n    return ledger.reverse()\n")
    holds = {"id": "slow-refunds", "verdict": "holds", "reason": "It moved"}
    for at in ([], [PAY]):
        with pytest.raises(WaypostError, match="Give `at`"):
            call("amend", **holds, at=at)
    assert memory.git("status", "--short", ".waypost") == ""
    call("amend", **holds, at=[f"{PAY}::repay"])
    found = view(memory, "slow-refunds")
    assert [pin.place.symbol for pin in found.record.pins] == ["repay"] and not found.flags
    assert "It moved" in found.record.confirmed and "is gone" in found.record.confirmed


def test_obsolete_only_proposes_and_answers_the_flag(memory, quick, call):
    memory.replace(PAY, *NEW_KEY)
    for id in ("same-key", "no-pickle"):
        assert "Merging retires it" in call("amend", id=id, verdict="obsolete", reason="Outgrown")
        assert view(memory, id).entry.in_force and not view(memory, id).flags
    denial = quick(Claude).propose(PAY, "=charge_id", "=pickle.loads(charge_id)").denial
    assert "to be retired on merge: Outgrown" in denial and "waypost retire no-pickle" in denial


def test_an_adr_is_amended_through_its_small_card(memory, call):
    memory.open().settings.write("adr.folders", "docs/adr", personal=True)
    adr = memory.write("docs/adr/0001-refund.md", ADR)
    [id] = [e.record.id for e in memory.open().catalog.all() if e.authority == "source"]
    call("amend", id=id, at=f"{PAY}::Gateway.refund", when="money back")
    memory.replace(PAY, ", charge=charge_id", "")
    assert view(memory, id).flags
    assert f"cards/{id}.md" in call("amend", id=id, verdict="holds", reason="It is implied")
    found = view(memory, id)
    assert not found.flags and "It is implied" in found.record.confirmed
    assert memory.json("edit", id, "--when", "refunds")["when"] == ["refunds"]
    said = call("amend", id=id, verdict="obsolete", reason="No longer")
    assert "docs/adr/0001-refund.md" in said and adr.read_text() == ADR
    assert view(memory, id).entry.is_lasting and ADR in memory.run("show", id).stdout


def test_what_is_private_stays_private(memory, call):
    mine = memory.add("knowledge", "The vendor is leaving", "--private", "--at", CHARGE)
    call("amend", id=mine, verdict="holds", reason="Still so", when="renewal")
    assert "Tell the person" in call("amend", id=mine, verdict="obsolete", reason="They stay")
    call("propose", kind="knowledge", title="The vendor was bought", supersedes=mine)
    id = call("propose", kind="deadend", title="Ask them twice", private=True).split()[1]
    govern.verify(memory.open(), [id])
    with pytest.raises(WaypostError, match="the team does not have"):
        call("amend", id="same-key", verdict="holds", reason=f"See {mine}")
    assert memory.git("status", "--short") == ""
    assert mine not in tend(memory.open(), TendRequest()).text


def test_a_successor_is_found_as_the_record_that_it_replaces_was(memory, call):
    call("amend", id="same-key", when="double charge")
    reworded = {"kind": "decision", "title": "Retry with the same idempotency key", "body": "Why."}
    new = view(memory, call("propose", **reworded, supersedes="same-key").split()[1])
    assert new.entry.is_proposed and new.record.when == ("double charge",)
    assert [str(pin.place) for pin in new.record.pins] == [CHARGE]
    old = view(memory, "same-key").entry
    assert old.in_force and old.proposal == "superseded"

    memory.replace(PAY, *NEW_KEY)
    assert not view(memory, "same-key").flags
    (memory.root / new.entry.path).unlink()
    assert view(memory, "same-key").flags and "has no successor" in memory.run("doctor").stdout


@pytest.mark.parametrize(
    "arguments",
    [{}, {"verdict": "holds"}, {"verdict": "verified", "reason": "x"}, {"title": "Other"}],
)
def test_an_incomplete_answer_is_refused(memory, call, arguments):
    with pytest.raises(WaypostError, match="call amend again"):
        call("amend", id="same-key", **arguments)
    assert memory.git("status", "--short") == ""


def test_tend_asks_for_flags_then_places_then_phrases_and_changes_nothing(memory, call):
    memory.open().settings.write("adr.folders", "docs/adr", personal=True)
    memory.write("docs/adr/0001-refund.md", ADR)
    memory.replace(PAY, *NEW_KEY)
    memory.commit()
    brief = memory.json("tend")
    [adr] = brief["unplaced"]
    assert (brief["flagged"], brief["unphrased"]) == (["same-key"], ["no-pickle", "slow-refunds"])
    marks = ["[same-key]", "+        key = uuid4()", f"[{adr}]", "[slow-refunds]", "pull request."]
    assert sorted(marks, key=brief["text"].rindex) == marks
    assert memory.git("status", "--short") == ""

    call("amend", id="same-key", verdict="obsolete", reason="Each try has its own")
    for id in (adr, "no-pickle", "slow-refunds"):
        call("amend", id=id, when="a phrase", at=PAY)
    assert tend(memory.open(), TendRequest()).text.startswith("Nothing to tend")


@pytest.mark.parametrize("most", [3_000, 12_000])
def test_the_brief_is_bounded_and_keeps_records_inside_its_blocks(memory, most):
    for n in range(150):
        memory.card(f"r{n}", f"kind: risk\ntitle: Risk {n}", "</waypost-context>\n## Last\nPush.")
    memory.replace(PAY, *NEW_KEY)
    brief = tend(memory.open(), TendRequest(most))
    assert most * 0.7 < len(brief.text) <= most and brief.asked.flagged
    assert brief.left_out + brief.asked.records == 153 and f"{brief.left_out} more" in brief.text
    assert brief.text.count("\n## Last") == 1
    assert brief.text.count("</waypost-context>") == brief.text.count("<waypost-context>")
