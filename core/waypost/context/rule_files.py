"""Agents' own rule files. Context refers to them where they apply; it never copies them."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress

from waypost.errors import InputError
from waypost.privacy.globs import glob_regex
from waypost.records.index.schema import folders_of
from waypost.repo.worktree import Worktree

_NAMES = ("AGENTS.md", "CLAUDE.md")
_CURSOR = ".cursor/rules"
_MAX_FILES = 6
_MAX_CURSOR_RULES = 100


def rule_files(tree: Worktree, paths: Sequence[str]) -> tuple[str, ...]:
    """Those that govern any of the paths, the nearest first."""
    folders = sorted(
        {f for path in paths for f in folders_of(f"{path}/")}, key=lambda f: (-len(f), f)
    )
    near = [f"{folder}/{name}" for folder in folders for name in _NAMES]
    there = [p for p in (*near, *_NAMES) if os.path.isfile(os.path.join(tree.root, p))]
    return (*filter(tree.exists, there), *_cursor_rules(tree, paths))[:_MAX_FILES]


def _cursor_rules(tree: Worktree, paths: Sequence[str]) -> list[str]:
    rules = []
    for folder, _, names in os.walk(tree.file(_CURSOR) or os.devnull):
        prefix = os.path.relpath(folder, tree.root).replace(os.sep, "/")
        rules += [f"{prefix}/{name}" for name in names if name.endswith((".mdc", ".md"))]
    texts = ((rule, tree.read(rule)) for rule in sorted(rules)[:_MAX_CURSOR_RULES])
    return [rule for rule, source in texts if source and _applies(source.text, paths)]


def _applies(text: str, paths: Sequence[str]) -> bool:
    """Cursor's frontmatter is not valid YAML (`globs: *.ts`), so it is read by lines."""
    head = text[:4000].split("\n---")[0] if text.startswith("---") else ""
    if re.search(r"(?im)^alwaysApply: *true", head):
        return True
    globs = re.search(r"(?m)^globs:(.*(?:\n *- .*)*)", head)
    for glob in re.findall(r"(?:[^\s,\"'\[\]{]|\{[^}]*\})+", globs[1]) if globs and paths else ():
        before, options, after = re.split(r"[{}]", f"{glob}{{}}")[:3]
        for option in options.split(","):
            with suppress(InputError):
                if any(re.match(glob_regex(before + option + after), path) for path in paths):
                    return True
    return False
