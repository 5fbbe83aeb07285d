"""The quick path says "nothing here" only when the full path would, and it usually does."""

import random
import time
from collections import Counter

import pytest

from agents.stand_ins import SILENCE, Claude, Cursor, hook_command
from support.attempts import CACHED, PLAIN, REASON, TITLE
from support.repo import Repo, wait_for
from waypost.agents.summarising import summarise
from waypost.files import FINE_TICK_NS
from waypost.operations import add, work
from waypost.operations.glance import Glance, glance
from waypost.operations.hook import handle
from waypost.records.index import freshness
from waypost.values.work import TaskUpdate
from waypost_server.hooks.translation import answer_json, event_of, payload_of

FILES = ["src/pay.py", "src/auth.py", "src/util.py", "lib/cart.py", "notes.py"]
ERRORS = ["UnpicklingError: invalid load key", "QuotaError: tenant exceeded", "3 passed"]


def settle():
    """A file that was written within the last tick of the clock has no stamp yet."""
    time.sleep(FINE_TICK_NS / 1e9)


def checked(host, seen):
    """A host whose every event takes both paths."""

    class Checked(host):
        def run(self, data):
            event = event_of(self.name, payload := payload_of(data))
            if event is None:
                return b""
            seen[verdict := glance(event, str(self.repo.root))] += 1
            stale = verdict == Glance.STALE
            handled = handle(self.repo.open(), event, time.monotonic() + 600, is_stale=stale)
            assert not (verdict == Glance.SILENT and any(handled.answer)), (event, handled.answer)
            if handled.background_work:
                handled.background_work()
            return answer_json(self.name, payload, handled.answer)

    return Checked


class Team:
    """Each method that starts with `do_` is something that happens between two events."""

    def __init__(self, repo, chance):
        self.repo, self.chance, self.count = repo, chance, 0

    def card(self, text, id=None):
        self.count += 1
        self.repo.card(id or f"made-up-{self.count}", f"title: Record {self.count}\n{text}")

    def do_pin(self):
        self.card(f"kind: risk\nat: [{self.chance.choice([*FILES, 'lib'])}]")

    def do_scope(self):
        self.card(f"kind: risk\nscope: ['{self.chance.choice(['lib/**', '*.py', 'src/u*'])}']")

    def do_delete(self):
        for card in list(self.repo.root.glob(".waypost/cards/made-up-*"))[:2]:
            card.unlink()

    def do_edit_a_dead_end_in_place(self):
        error, call = self.chance.choice(ERRORS[:2]), self.chance.choice(["eval", "pickle.loads"])
        self.card(f"kind: deadend\npatterns: ['{call}($X)']\nerrors: ['{error}']", "no-pickle")

    def do_edit_in_place_and_run_a_command(self):
        self.card(f"kind: risk\nat: [{self.chance.choice(FILES)}]", "slow-refunds")
        self.repo.open().refresh(sweep=True)

    def do_cite(self):
        comment = self.chance.choice(["# see same-key\n", ""])
        self.repo.write("notes.py", f"{comment}x = 1\n")

    def do_change_pinned_code(self):
        text = self.repo.read("src/pay.py")
        self.repo.write("src/pay.py", text.replace("key=key", f"key=fresh{self.count}()"))

    def do_move_pinned_code(self):
        texts = [self.repo.read(path) for path in ("src/pay.py", "src/util.py")]
        self.repo.write("src/pay.py", texts[1])
        self.repo.write("src/util.py", texts[0])
        self.repo.open().views.refresh_moved_pins(["src/util.py"])

    def do_switch_branch(self):
        self.repo.commit()
        here = self.repo.git("branch", "--show-current")
        self.repo.git("checkout", "--quiet", "side" if here == "main" else "main")

    def do_propose(self):
        self.card("kind: risk\nstatus: candidate\non-merge: verified\nat: [lib/cart.py]")
        self.repo.commit()

    def do_fetch(self):
        self.repo.git("update-ref", "refs/remotes/origin/main", "HEAD")

    def do_record_privately(self):
        self.count += 1
        new = add.NewRecord(
            "risk", f"Mine {self.count}", scope=["lib/*"], verified=True, private=True
        )
        add.add(self.repo.open(), new)

    def do_checkpoint(self):
        work.checkpoint(self.repo.open(), TaskUpdate(title="Some work"))

    def do_damage(self):
        local = self.repo.open().layout.local
        for file in [*local.glob("derived/*.summary"), *local.glob("conversations/*")]:
            data = bytearray(file.read_bytes())
            data[self.chance.randrange(len(data))] ^= self.chance.random() < 0.5
            file.write_bytes(data)


def act(agent, chance):
    path = chance.choice(FILES)
    code = chance.choice(["y = 2\n", "y = 3\n", "pickle.loads(x)\n", "eval(x)\n", CACHED])
    steps = [
        *[lambda: agent.read(path)] * 4,
        *[lambda: agent.write(path, agent.repo.read(path) + code)] * 3,
        lambda: agent.fail(chance.choice(ERRORS)),
        lambda: agent.compact() if chance.random() < 0.2 else None,
    ]
    chance.choice(steps)()


@pytest.fixture
def town(memory):
    for path in FILES[1:]:
        memory.write(path, PLAIN if path == "src/auth.py" else "x = 1\n")
    memory.commit()
    memory.write("src/auth.py", CACHED)
    add.abandon(memory.open(), add.Attempt(TITLE, REASON, verified=True))
    memory.write("src/auth.py", PLAIN)
    memory.commit()
    memory.git("branch", "side")
    memory.git("remote", "add", "origin", str(memory.root.parent / "nowhere"))
    memory.git("update-ref", "refs/remotes/origin/main", "HEAD")
    return memory


@pytest.mark.parametrize("always_swept", [0, 300], ids=["large store", "small store"])
def test_it_is_silent_only_when_a_full_answer_would_be(town, rounds, monkeypatch, always_swept):
    monkeypatch.setattr(freshness, "ALWAYS_SWEEP_CARDS", always_swept)
    chance, seen = random.Random(always_swept), Counter()
    team = Team(town, chance)
    happenings = [getattr(team, name) for name in dir(team) if name.startswith("do_")]
    agents = [checked(host, seen)(town, host.name) for host in (Claude, Cursor)]
    for number in range(rounds(2)):
        for happening in chance.sample(happenings, len(happenings)):
            happening()
            settle()
            for _ in range(12):
                act(chance.choice(agents), chance)
        agents[0] = checked(Claude, seen)(town, f"later-{number}")
    assert min(seen[verdict] for verdict in Glance) >= 20, seen


def test_the_usual_silences_need_no_full_answer(town):
    town.card("money", "kind: decision\ntitle: Money is never a float\nscope: ['lib/**']")
    town.git("worktree", "add", "--quiet", "../other")
    settle()
    seen = Counter()
    agent = checked(Claude, seen)(town)
    elsewhere = checked(Claude, seen)(Repo(town.root.parent / "other"))
    elsewhere.start()
    assert agent.read("src/pay.py").context and agent.read("lib/cart.py").context
    settle()
    summarise(town.open())
    seen.clear()
    heard = [
        agent.read("notes.py"),
        agent.read("src/pay.py", 2, 4),
        agent.read("lib/cart.py"),
        agent.propose("src/pay.py", "range(3)", "range(4)"),
        agent.write("src/new.py", "y = 2\n"),
        agent.shell("make test", "All good"),
        agent.fail("KeyError: 'name'"),
        elsewhere.read("notes.py"),
    ]
    assert set(heard) == {SILENCE} and seen == {Glance.SILENT: len(heard)}


def test_a_silent_hook_opens_no_store(memory, patient_hooks, tmp_path):
    memory.write("notes.py", "x = 1\n")
    agent = Claude(memory)
    agent.start()
    event = event_of("claude", agent.sent[0])
    wait_for(lambda: glance(event, str(memory.root)) != Glance.STALE or not agent.read("notes.py"))
    agent.command = hook_command(
        "entry.DEADLINE_SECONDS = 60",
        "import os, sys",
        f"exit, file = os._exit, open({str(tmp_path / 'modules')!r}, 'a')",
        "os._exit = lambda status: (print(*sys.modules, file=file, flush=True), exit(status))",
    )
    assert agent.propose("notes.py", "1", "2") == agent.read("notes.py") == SILENCE
    imported = set((tmp_path / "modules").read_text().split())
    assert "waypost.agents.silence" in imported and not {"lmdb", "pathlib"} & imported


def test_a_card_edited_in_place_in_a_large_store_is_seen_by_the_next_prompt(
    memory, quick, monkeypatch
):
    monkeypatch.setattr(freshness, "ALWAYS_SWEEP_CARDS", 0)
    memory.write("notes.py", "x = 1\n")
    settle()
    agent = quick(Claude)
    assert agent.read("notes.py") == SILENCE
    memory.card("slow-refunds", "kind: risk\ntitle: Notes are generated\nat: [notes.py]")
    agent.prompt("thanks")
    assert "[slow-refunds]" in agent.read("notes.py").context
