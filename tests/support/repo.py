"""A real git repository, and the real `waypost` command run inside it."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from textwrap import dedent

from waypost.project import Project

WAYPOST = [sys.executable, "-P", "-m", "waypost_server"]


def wait_for(condition, seconds=30):
    """The condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.02)
    return value


class Repo:
    def __init__(self, root):
        self.root = Path(root).resolve()
        self.root.mkdir(parents=True, exist_ok=True)

    def git(self, *args):
        done = subprocess.run(["git", *args], cwd=self.root, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def write(self, path, content):
        """Text is dedented. Bytes are written as they are."""
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, str):
            content = dedent(content).removeprefix("\n").encode()
        file.write_bytes(content)
        return file

    def read(self, path):
        return (self.root / path).read_text(encoding="utf-8")

    def replace(self, path, old, new):
        text = self.read(path)
        assert old in text
        self.write(path, text.replace(old, new).encode())

    def commit(self, message="Change"):
        self.git("add", "--all")
        self.git("commit", "--quiet", "--allow-empty", "--message", message)
        return self.git("rev-parse", "HEAD")

    def clone(self, name, *options):
        target = self.root.parent / name
        self.git("clone", "--quiet", *options, self.root.as_uri(), str(target))
        return Repo(target)

    def run(self, *args, status=0, stdin="", env=None, cwd=".", before=None):
        """The finished process. No run may end in a traceback."""
        done = subprocess.run(
            [*WAYPOST, *map(str, args)],
            cwd=self.root / cwd,
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            env=os.environ | (env or {}),
            timeout=120,
            preexec_fn=before,
        )
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == status, done.stdout + done.stderr
        return done

    def json(self, command, *args, **options):
        return json.loads(self.run(command, "--json", *args, **options).stdout)

    def error(self, command, *args, status=2, **options):
        """The `code` and `message` of a refusal."""
        return self.json(command, *args, status=status, **options)["error"]

    def add(self, kind, title, *args):
        """Add a verified record, and return its id."""
        return self.json("add", kind, title, "--verified", *args)["id"]

    def card(self, id, frontmatter, body=""):
        """Write a card by hand."""
        return self.write(
            f".waypost/cards/{id}.md", f"---\n{dedent(frontmatter).strip()}\n---\n{body}".encode()
        )

    def titles(self, command, *args):
        return [record["title"] for record in self.json(command, *args)["records"]]

    def open(self):
        """The project in this process, as a new one-shot command would see it."""
        return Project.open(self.root)
