"""`demo`: build a small repository, and run the real commands in it."""

import json
import os
import shlex
import subprocess
import sys
import tempfile
from contextlib import closing
from math import inf
from pathlib import Path

from waypost.errors import InputError, StoreError
from waypost.operations.hook import handle
from waypost.operations.init import branch_example, commit_example, start_example
from waypost.project import Project
from waypost.values.event import Edit, HookEvent
from waypost.values.pin import Place
from waypost_server.cli import example, terminal
from waypost_server.cli.command import Call, Reply, arg, command
from waypost_server.cli.terminal import bold, cyan
from waypost_server.mcp.connection import Connection

_ROOM = 4_000  # characters, for a hook's answer


@command(
    arg("dir", metavar="DIR", nargs="?", help="a new or empty folder; by default a temporary one"),
    examples=["waypost demo"],
)
def demo(call: Call) -> Reply:
    given = call.args.dir
    root = (call.folder / given if given else Path(tempfile.mkdtemp(prefix="waypost-"))).resolve()
    if root.exists() and (not root.is_dir() or any(root.iterdir())):
        raise InputError("not-empty", f"{root} is not an empty folder.", "Name a new one.")
    root.mkdir(parents=True, exist_ok=True)
    stage = _Stage(root, quiet=call.json)
    start_example(root)
    _tell(stage)
    ending = f"\nThe example is in {bold(str(root))}. Open it in an editor to see the lenses."
    return Reply({"root": str(root), "steps": stage.steps}, ending)


def _tell(stage: "_Stage") -> None:
    stage.write({"pay.py": f"{example.CHARGE}\n\n{example.FIRST_REFUND}"})
    stage.write({"auth.py": example.AUTH})
    stage.run("init --no-mine", shown=False)
    stage.run("config review.main main", shown=False)  # it has no remote
    stage.commit("Add payments")
    branch_example(stage.root, "main")
    fixed = example.REFUND.replace('"', "'")
    stage.write({"pay.py": f"{example.CHARGE}\n\n{fixed}"})
    stage.commit(example.REFUND_FIX)
    stage.write({"pay.py": f"{example.CHARGE}\n\n{example.REFUND}"})
    stage.commit("Run the formatter")

    stage.say("1. Why `net=False`? Nothing is recorded yet, and blame says: Run the formatter.")
    stage.run("why pay.py:11")

    stage.say("2. Record a decision, pinned to the code that it explains.")
    stage.run(
        'add decision "Retry with the same idempotency key" --at pay.py::charge --verified'
        ' --body "A fresh key on each retry charged customers twice."'
    )

    stage.say("3. charge() moves to billing.py. The decision goes with it.")
    stage.write({"pay.py": example.REFUND, "billing.py": example.CHARGE})
    stage.run("why billing.py:3")
    stage.commit("Move charge() to billing.py")

    _tell_of_a_pull_request(stage)

    stage.say("8. An experiment in auth.py fails. Record it before throwing it away.")
    stage.write({"auth.py": example.CACHED_AUTH})
    stage.run('abandon "Cache tokens per thread" --reason "Leaks across tenants." --verified')
    stage.write({"auth.py": example.AUTH})
    stage.commit("Record what we learned")

    stage.say("9. Later, someone writes the same idea in worker.py, with other names.")
    stage.write({"worker.py": example.WORKER})
    stage.run("check")


def _tell_of_a_pull_request(stage: "_Stage") -> None:
    stage.say("4. On a branch, an agent moves to the gateway's new API. Its hooks speak up.")
    branch_example(stage.root, "gateway-v2")
    edit = Edit("billing.py", old="key=key", new="key=uuid4()")
    stage.hook("edits billing.py", HookEvent("before-edit", "demo", "one", edits=(edit,)))
    stage.write({"billing.py": example.CHARGE.replace("key=key", edit.new)})
    stage.hook("has made the edit", HookEvent("after-tool", "demo", "one", edits=(edit,)))

    stage.say("5. Until someone answers, everyone sees the doubt. So the agent answers.")
    stage.run("review")
    stage.run("compile --at billing.py")
    stage.tool("amend", id="retry-with", verdict="obsolete", reason=example.WHY_OBSOLETE)
    stage.tool("propose", **example.PROPOSAL)
    stage.commit("Move to the gateway's v2")

    stage.say("6. The pull request shows its reviewer the code and the memory together.")
    stage.run("impact --since main")

    stage.say("7. It is merged. The next agent gets the new record, and not the retired one.")
    branch_example(stage.root, "main")  # a fast-forward
    read = HookEvent("after-tool", "demo", "two", reads=(Place("billing.py"),))
    stage.hook("reads billing.py", read)


class _Stage:
    def __init__(self, root: Path, *, quiet: bool) -> None:
        self.root = root
        self._quiet = quiet
        self.steps: list[dict[str, str]] = []

    def say(self, text: str) -> None:
        if not self._quiet:
            terminal.say(f"\n{bold(text)}")

    def write(self, files: dict[str, str]) -> None:
        for path, text in files.items():
            (self.root / path).write_bytes(text.encode())

    def commit(self, message: str) -> None:
        commit_example(self.root, message)

    def hook(self, doing: str, event: HookEvent) -> None:
        """With no deadline, so that a busy machine does not silence it."""
        handled = handle(Project.open(self.root), event._replace(room=_ROOM), inf)
        self._agent(doing, handled.answer.context)

    def tool(self, name: str, **arguments: object) -> None:
        with closing(Connection(self.root, read_only=False)) as connection:
            answer = connection.call(name, arguments)
        self._agent(f"calls {name} {json.dumps(arguments)}", answer)

    def _agent(self, doing: str, heard: str) -> None:
        if not self._quiet:
            terminal.say(f"{cyan(f'agent {doing}')}\n{heard}")
        self.steps.append({"command": f"agent {doing}", "output": heard})

    def run(self, line: str, *, shown: bool = True) -> None:
        """In a process of its own, as a person would. Without input, it asks nothing."""
        live = shown and not self._quiet
        if live:
            terminal.say(cyan(f"$ waypost {line}"))
        done = subprocess.run(
            [sys.executable, "-P", "-m", "waypost_server", *shlex.split(line)],
            cwd=self.root,
            input="",
            stdout=None if live else subprocess.PIPE,
            encoding="utf-8",
            env={name: value for name, value in os.environ.items() if name != "WAYPOST_HOME"},
            check=False,
        )
        if done.returncode not in (0, 1):
            raise StoreError("demo-failed", f"`waypost {line}` failed, for the reason above.")
        self.steps.append({"command": f"waypost {line}", "output": done.stdout or ""})
