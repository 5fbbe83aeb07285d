"""The cache that a worktree's processes share."""

import subprocess
import sys

COUNT = """
from waypost.project import Project
cache = Project.open(".").cache
for _ in range(40):
    cache.rewrite(lambda: {"count": (cache.get("count") or 0) + 1})
"""


def test_processes_never_lose_each_others_updates(repo):
    writers = [subprocess.Popen([sys.executable, "-c", COUNT], cwd=repo.root) for _ in range(3)]
    assert [writer.wait() for writer in writers] == [0, 0, 0]
    assert repo.open().cache.get("count") == 120
