"""`demo`: build a small repository, and run the real commands in it."""

import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from waypost.errors import InputError, StoreError
from waypost.operations.init import commit_example, start_example
from waypost_server.cli import example, terminal
from waypost_server.cli.command import Call, Reply, arg, command
from waypost_server.cli.terminal import bold, cyan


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
    stage.commit("Add payments")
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

    stage.say("3. An experiment in auth.py fails. Record it before throwing it away.")
    stage.write({"auth.py": example.CACHED_AUTH})
    stage.run('abandon "Cache tokens per thread" --reason "Leaks across tenants." --verified')
    stage.write({"auth.py": example.AUTH})
    stage.commit("Record what we learned")

    stage.say("4. Later, someone writes the same idea in worker.py, with other names.")
    stage.write({"worker.py": example.WORKER})
    stage.run("check")

    stage.say("5. charge() moves to billing.py. The decision goes with it.")
    stage.write({"pay.py": example.REFUND, "billing.py": example.CHARGE})
    stage.run("why billing.py:3")

    stage.say("6. Someone gives each retry a new key. The decision now asks for a second look.")
    stage.write({"billing.py": example.CHARGE.replace("key=key", "key=uuid4()")})
    stage.run("review")

    stage.say("7. An agent asks what it must know.")
    stage.run('compile "speed up token minting in retries" --at billing.py --at auth.py')


class _Stage:
    def __init__(self, root: Path, *, quiet: bool) -> None:
        self._root = root
        self._quiet = quiet
        self.steps: list[dict[str, str]] = []

    def say(self, text: str) -> None:
        if not self._quiet:
            terminal.say(f"\n{bold(text)}")

    def write(self, files: dict[str, str]) -> None:
        for path, text in files.items():
            (self._root / path).write_bytes(text.encode())

    def commit(self, message: str) -> None:
        commit_example(self._root, message)

    def run(self, line: str, *, shown: bool = True) -> None:
        """In a process of its own, as a person would. Without input, it asks nothing."""
        live = shown and not self._quiet
        if live:
            terminal.say(cyan(f"$ waypost {line}"))
        done = subprocess.run(
            [sys.executable, "-P", "-m", "waypost_server", *shlex.split(line)],
            cwd=self._root,
            input="",
            stdout=None if live else subprocess.PIPE,
            encoding="utf-8",
            env={name: value for name, value in os.environ.items() if name != "WAYPOST_HOME"},
            check=False,
        )
        if done.returncode not in (0, 1):
            raise StoreError("demo-failed", f"`waypost {line}` failed, for the reason above.")
        self.steps.append({"command": f"waypost {line}", "output": done.stdout or ""})
