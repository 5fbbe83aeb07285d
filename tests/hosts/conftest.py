import re
import sys

import pytest

from agents.stand_ins import hook_command
from waypost.values.work import TaskUpdate
from waypost_server.integrations.changes import plan

# A busy machine must not silence a hook. Deadlines have their own tests, in `agents/`.
PATIENT = hook_command(
    "from waypost_server.hooks import worker",
    "entry.DEADLINE_SECONDS = worker._LOCK_TIMEOUT_SECONDS = 60",
)[-1]


def with_patience(settings):
    """The same settings, with a host's 3 seconds for a hook and 10 for a server made longer."""
    settings = re.sub(r'("timeout": |TIMEOUT_MS = )3', r"\g<1>90", settings)
    settings = settings.replace("env_vars =", "startup_timeout_sec = 90\nenv_vars =")
    return settings.replace("grace_ms = 10000", "grace_ms = 90000")


@pytest.fixture
def project(repo):
    """One record for each way of reaching the model, each with a mark as its body."""
    repo.write("pay.py", "import json\n\n\ndef load(blob):\n    return json.loads(blob)\n")
    repo.write("scripts/test.sh", "echo 'OperationalError: database table is locked'; exit 1\n")
    repo.card("json", "kind: decision\ntitle: Plain JSON\nat: [pay.py::load]", "MARK_READ")
    repo.card("pickle", "kind: deadend\ntitle: Pickle\npatterns: [pickle.loads($X)]", "MARK_DENIAL")
    errors = "errors: ['OperationalError: database table is locked']"
    repo.card("one-db", f"kind: deadend\ntitle: One database\n{errors}", "MARK_FAILURE")
    repo.card("zeppelin", "kind: knowledge\ntitle: Zeppelin mooring", "MARK_MCP")
    repo.commit()
    return repo


@pytest.fixture
def set_up(project, tmp_path):
    """Makes a host, with the settings that `integrate` writes for it or for `hosts`."""

    def make(program, hosts=None, *, installed=True):
        for host in (program.name,) if hosts is None else hosts:
            for change in plan(project.root, host):
                change._replace(text=with_patience(change.text)).make(project.root)
        project.commit()
        project.open().tasks.checkpoint(TaskUpdate("MARK_BRIEFING"))
        made = program(project, tmp_path / "host")
        if installed:
            (made.bin / "waypost").write_text(f"#!{sys.executable}\n{PATIENT}")
            (made.bin / "waypost").chmod(0o755)
        return made

    return make
