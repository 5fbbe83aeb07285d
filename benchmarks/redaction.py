"""How often the secret filter fires on public source and prose, where nearly every hit is false.

    python benchmarks/redaction.py [--show] GIT_DIR...

It reads the text files at each repository's HEAD, and its last 10,000 commit messages.
"""

import argparse
import json
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from waypost.privacy.secrets import secrets_in
from waypost.repo.git.command import Git
from waypost.repo.worktree import source_text

# Tests and their data hold made-up secrets on purpose, so a hit there is not false.
TESTS = r"(?i)test|spec\b|fixture|vendor/|\.(pem|key)$"
PROSE = (".md", ".rst", ".txt", ".adoc")
BATCH = 500


def texts(git: Git) -> Iterator[tuple[str, str, str]]:
    """Each text's sort, name and content."""
    paths = git.paths("ls-tree", "-r", "-z", "--name-only", "HEAD")
    names = [f"HEAD:{path}" for path in paths if not re.search(TESTS, path)]
    for start in range(0, len(names), BATCH):
        for name, data in git.blobs(names[start : start + BATCH]).items():
            if source := source_text(name, data):
                yield "prose" if name.endswith(PROSE) else "source", name, source.text
    for message in git.paths("log", "-z", "-10000", "--format=%B"):
        yield "messages", "a commit", message


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="+", type=Path)
    parser.add_argument("--show", action="store_true", help="print each hit")
    args = parser.parse_args()
    lines, hits = Counter[str](), Counter[str]()
    for repository in args.repositories:
        for sort, name, text in texts(Git(repository)):
            lines[sort] += text.count("\n")
            for start, end, what in secrets_in(text):
                hits[sort] += 1
                if args.show:
                    print(name, what, ascii(text[max(0, start - 30) : end][:100]), sep="\t")
    print(json.dumps({sort: {"lines": lines[sort], "hits": hits[sort]} for sort in lines}))


if __name__ == "__main__":
    main()
