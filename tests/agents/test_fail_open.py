"""Nothing that goes wrong blocks or fails the host's action, and `doctor` can say what it was."""

import json
import os
import subprocess
import sys

import pytest

from agents.stand_ins import SILENCE, Claude, Cursor, Host, hook_command
from support.repo import WAYPOST, wait_for
from support.sandbox import read_only
from waypost.errors import StoreError
from waypost.layout import find_layout
from waypost.operations.hook_errors import last_failure
from waypost.store.lock import FileLock

PAY = "src/pay.py"
PICKLE = (PAY, "return reply", "return pickle.loads(reply)")
PATIENT = "entry.DEADLINE_SECONDS = 60"

posix_only = pytest.mark.skipif(
    sys.platform == "win32", reason="needs POSIX permissions or signals"
)


def cause(repo):
    failure = last_failure(find_layout(repo.root))
    return failure and failure.cause


def workers_lock(repo):
    return FileLock(find_layout(repo.root).derived / "main.hook.lock")


def no_worker_stays(repo):
    try:
        with workers_lock(repo).held(True, 0):
            return True
    except StoreError:
        return False


@pytest.mark.parametrize(
    ("words", "stdin", "said"),
    [
        ([], "{}", "No host"),
        (["clod"], "{}", 'No host "clod"'),
        (["claude", "--json"], "{}", "No host"),
        (["claude"], "", "not a JSON object"),
        (["claude"], '{"hook_event_name": ', "not a JSON object"),
        (["claude"], "[" * 100_000, "not a JSON object"),
        (["claude"], '{"hook_event_name": "BeforeTool"}', "not an event of claude"),
    ],
    ids=range(7),
)
def test_bad_arguments_and_payloads(repo, words, stdin, said):
    done = subprocess.run(
        [*hook_command(PATIENT), "hook", *words],
        cwd=repo.root,
        input=stdin.encode(),
        capture_output=True,
    )
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
    assert said in cause(repo)


def test_the_plain_command_answers_and_doctor_shows_the_last_failure(repo):
    assert repo.run("hook", "gemini", stdin="nonsense").stdout == ""
    shown = subprocess.run([*WAYPOST, "doctor"], cwd=repo.root, capture_output=True, text=True)
    assert cause(repo) in " ".join(shown.stdout.split()) and "gemini" in shown.stdout


def test_a_repository_without_waypost_is_not_written_to(plain_repo):
    before = set(plain_repo.root.rglob("*"))
    assert Claude(plain_repo).start() == SILENCE
    plain_repo.run("hook", "claude", stdin="nonsense")
    assert set(plain_repo.root.rglob("*")) == before


def test_the_rest_of_the_command_line_as_cmd_exe_passes_it(memory, patient_hooks):
    agent = Claude(memory)
    agent.name = "claude; exit 0"
    assert "[same-key]" in agent.read(PAY).context


def test_cursor_hears_once_from_claudes_hooks_or_else_from_its_own(memory, patient_hooks):
    def through(name, conversation):
        agent = Cursor(memory, conversation)
        agent.name = name
        return agent

    borrowed = through("claude", "a")
    assert "[same-key]" in borrowed.read(PAY).context and borrowed.propose(*PICKLE).denial
    assert through("cursor", "a").resend(borrowed.sent[-1]) == SILENCE
    assert borrowed.send("subagentStop") == SILENCE

    memory.run("integrate", "cursor", "--apply")
    assert through("claude", "b").read(PAY) == SILENCE
    assert "[same-key]" in through("cursor", "b").read(PAY).context
    assert memory.json("doctor")["last_hook_failure"] is None


def test_a_tool_of_another_host_is_passed_over(memory, patient_hooks):
    edit = {"filePath": PAY, "content": "pickle.loads(x)"}
    assert Claude(memory).tool("PreToolUse", "create_file", edit) == SILENCE


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_payload_as_powershell_pipes_it(memory, patient_hooks, encoding):
    agent = Claude(memory)
    agent.read(PAY)
    payload = json.dumps(agent.sent[0] | {"session_id": "other"}, indent=1).replace("\n", "\r\n")
    assert b"[same-key]" in agent.run(payload.encode(encoding))


def test_input_that_never_ends(repo):
    with subprocess.Popen(
        [*WAYPOST, "hook", "claude"], cwd=repo.root, stdin=subprocess.PIPE
    ) as hook:
        assert hook.wait(30) == 0
        assert "no answer within a second" in cause(repo)


def test_a_lock_that_never_frees(memory, patient_hooks):
    project = memory.open()
    with project.index.database.alone():
        assert Claude(memory).propose(*PICKLE) == SILENCE
    assert "Another Waypost process holds" in cause(memory)


def test_a_denial_that_cannot_be_remembered_is_advice(memory, patient_hooks):
    memory.run("status")
    with FileLock(memory.open().layout.local / "conversations.lock").held(True, 1):
        heard = Claude(memory).propose(*PICKLE)
    assert not heard.denial and "[no-pickle]" in heard.context


@posix_only
def test_a_read_only_store_advises_and_never_denies(memory, patient_hooks):
    agent = Claude(memory)
    with read_only(memory.root / ".git") as options:
        agent.before = options["before"]
        heard = agent.propose(*PICKLE)
    assert not heard.denial and "[no-pickle]" in heard.context


@posix_only
def test_a_store_that_kills_its_reader(memory, patient_hooks):
    database = memory.open().index.database
    with open(database.data_file, "r+b") as file:
        file.truncate(2 * os.sysconf("SC_PAGE_SIZE"))
    database.seal.renew()  # as if the disk had lost the pages without a trace
    assert Claude(memory).propose(*PICKLE) == SILENCE
    assert "crashed" in cause(memory)


def held_up(gate):
    """A hook whose indexing waits for a file to appear, as if there were very many cards."""
    return hook_command(
        "import os, time",
        "from waypost.records.index.indexer import Indexer",
        "run = Indexer.run",
        "def slow(*args):",
        f"    while not os.path.exists({str(gate)!r}): time.sleep(0.01)",
        "    return run(*args)",
        "Indexer.run = slow",
    )


@posix_only
def test_a_long_rebuild_goes_on_after_the_hook_and_nothing_counts_as_delivered(
    memory, tmp_path, monkeypatch
):
    index = memory.open().index.database
    index.discard()
    monkeypatch.setattr(Host, "command", held_up(tmp_path / "go"))
    try:
        assert Claude(memory).read(PAY) == SILENCE
        wait_for(lambda: not no_worker_stays(memory))
    finally:
        (tmp_path / "go").touch()
    wait_for(lambda: no_worker_stays(memory))
    assert index.data_file.exists()
    monkeypatch.setattr(Host, "command", hook_command(PATIENT))
    assert "[same-key]" in Claude(memory).read(PAY).context


def test_only_one_worker_takes_on_a_long_rebuild(memory, patient_hooks):
    for n in range(1_100):
        memory.card(f"r{n}", f"kind: risk\ntitle: Risk {n}")
    with workers_lock(memory).held(True, 0):
        assert Claude(memory).read(PAY) == SILENCE
    assert "not indexed yet" in cause(memory)


def test_without_fork_the_worker_is_a_new_process(memory, monkeypatch):
    monkeypatch.setattr(
        Host, "command", hook_command(PATIENT, "import os", "vars(os).pop('fork', 0)")
    )
    agent = Claude(memory)
    assert agent.propose(*PICKLE).denial and not agent.propose(*PICKLE).denial
    assert agent.run(b"nonsense") == b""


HEAVY = {"argparse", "ast_grep_py", "attr", "attrs", "cattrs", "dataclasses", "git", "inspect"}
HEAVY |= {"logging", "mcp", "pathspec", "pygls", "rapidfuzz", "rich", "Stemmer", "subprocess"}
HEAVY |= {"waypost.work"}
HEAVY |= {"tomlkit", "tomllib", "watchfiles", "yaml", "difflib", "shutil", "tempfile"}


def imported(repo, step):
    """What the worker and the supervisor have imported by the end of a step that says something."""
    listing = repo.root.parent / "modules"
    agent = Claude(repo, "watched")
    agent.command = hook_command(
        PATIENT,
        "import os, sys",
        "exit = os._exit",
        f"listing = open({str(listing)!r}, 'a')",
        "os._exit = lambda status: (print(*sys.modules, file=listing, flush=True), exit(status))",
    )
    assert step(agent).context
    return [set(line.split()) for line in listing.read_text().splitlines()]


@posix_only
def test_the_usual_edit_imports_nothing_heavy(memory, patient_hooks):
    Claude(memory).read(PAY)
    worker, supervisor = imported(memory, lambda agent: agent.propose(PAY, "range(3)", "range(4)"))
    assert "lmdb" in worker and not HEAVY & worker
    assert not {"lmdb", "json", "pathlib", "waypost"} & supervisor


@posix_only
def test_a_large_files_pins_are_placed_again_after_the_answer(memory, patient_hooks):
    memory.write(PAY, (memory.read(PAY) + "# padding\n" * 3_000).encode())
    agent = Claude(memory)
    agent.edit(PAY, "range(3)", "range(4)")
    wait_for(lambda: no_worker_stays(memory))
    worker, _ = imported(memory, lambda agent: agent.propose(PAY, "range(4)", "range(5)"))
    assert "waypost.pins.locator" in worker and "waypost.pins.resolve.in_file" not in worker
