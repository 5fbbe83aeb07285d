"""A whole working conversation with each host, against the real command."""

import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from agents.stand_ins import HOSTS, SILENCE, Claude
from support.repo import Repo
from waypost.operations.hook_errors import last_failure
from waypost.values.work import TaskUpdate

pytestmark = pytest.mark.usefixtures("patient_hooks")

FILE = "src/café crème/pay.py"


@pytest.fixture
def project(memory):
    """Under a folder with spaces and accents, with a file that has them too."""
    repo = Repo(shutil.copytree(memory.root, memory.root.parent / "mon dépôt"))
    repo.write(FILE, "import json\n\n\ndef load(blob):\n    return json.loads(blob)\n")
    repo.card("signed", f"kind: decision\ntitle: Cookies are signed\nat: ['{FILE}::load']")
    repo.card("queue", "kind: knowledge\ntitle: The invoice queue drops duplicate webhooks")
    repo.commit()
    repo.open().tasks.checkpoint(
        TaskUpdate("Fix retry with the idempotency key", pending=["Timeouts"])
    )
    return repo


@pytest.mark.parametrize("host", HOSTS)
def test_a_working_conversation(project, host):
    agent, windows_path = host(project), FILE.replace("/", "\\")

    briefing = agent.start().context
    assert "Fix retry" in briefing and "Timeouts" in briefing and "[same-key]" in briefing
    assert agent.prompt("thanks, that looks great!") == SILENCE

    told = agent.prompt("why does the invoice queue drop duplicate webhooks?").context
    told += agent.read(windows_path).context
    assert told.count("[queue]") == told.count("[signed]") == 1 and "[same-key]" not in told
    assert agent.read(FILE) == SILENCE

    assert (
        "A forged cookie ran code." in agent.fail("UnpicklingError: invalid load key, 'x'").context
    )

    denial = agent.edit(windows_path, "json.loads", "pickle.loads").denial
    assert f"{FILE}:5" in denial and "A forged cookie ran code." in denial
    assert "same edit again" in denial and "# waypost: allow no-pickle" in denial
    assert not agent.edit(windows_path, "json.loads", "pickle.loads").denial
    assert "pickle.loads" in project.read(FILE)
    assert agent.write("src/new file.py", "import pickle\nuser = pickle.loads(cookie)\n").denial

    project.run("retire", "queue", "--reason", "The queue is gone")
    assert "[queue] was retired" in agent.read("src/pay.py").context

    told = agent.compact().context + agent.read(FILE).context
    assert "Fix retry" in told and "[signed]" in told

    assert agent.stop().context == "" and agent.end() == SILENCE
    span = next(h.data for h in project.open().activity.recent() if h.type == "conversation")
    assert (span["host"], span["paths"]) == (host.name, [FILE]) and span["started"] <= span["ended"]
    assert last_failure(project.open().layout) is None
    assert project.git("status", "--short").count("\n") == 1  # the file, and the retired card


def test_parallel_reads_deliver_a_record_once(memory):
    memory.open().refresh()
    with ThreadPoolExecutor(6) as pool:
        heard = list(pool.map(Claude(memory).read, ["src/pay.py"] * 6))
    assert "".join(h.context for h in heard).count("[same-key]") == 1


def test_a_file_in_another_worktree_gets_that_worktrees_records(memory):
    memory.git("worktree", "add", "--quiet", "trees/other")
    Repo(memory.root / "trees/other").card("theirs", "kind: risk\ntitle: Theirs\nat: [src/pay.py]")
    agent = Claude(memory)
    assert "[theirs]" in agent.read("trees/other/src/pay.py").context
    assert "[theirs]" not in agent.read("src/pay.py").context
