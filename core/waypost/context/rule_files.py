"""Agents' own rule files. Context names those that apply, and may quote one section."""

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
    applying = (rule for rule, head in _cursor_rules(tree) if _applies(head, paths))
    return (*filter(tree.exists, there), *applying)[:_MAX_FILES]


def quotable_files(tree: Worktree, paths: Sequence[str]) -> list[str]:
    """Those, and the Cursor rules that are not meant for other paths only."""
    others = (rule for rule, head in _cursor_rules(tree) if not (paths and _globs(head)))
    return list(dict.fromkeys([*rule_files(tree, paths), *others]))


def _cursor_rules(tree: Worktree) -> list[tuple[str, str]]:
    """Each with its frontmatter. That is not valid YAML (`globs: *.ts`), so it is read by lines."""
    rules = []
    for folder, _, names in os.walk(tree.file(_CURSOR) or os.devnull):
        prefix = os.path.relpath(folder, tree.root).replace(os.sep, "/")
        rules += [f"{prefix}/{name}" for name in names if name.endswith((".mdc", ".md"))]
    texts = ((rule, tree.read(rule)) for rule in sorted(rules)[:_MAX_CURSOR_RULES])
    return [(rule, _frontmatter(source.text)) for rule, source in texts if source]


def _frontmatter(text: str) -> str:
    return text[:4000].split("\n---")[0] if text.startswith("---") else ""


def _globs(head: str) -> list[str]:
    listed = re.search(r"(?m)^globs:(.*(?:\n *- .*)*)", head)
    return re.findall(r"(?:[^\s,\"'\[\]{]|\{[^}]*\})+", listed[1]) if listed else []


def _applies(head: str, paths: Sequence[str]) -> bool:
    if re.search(r"(?im)^alwaysApply: *true", head):
        return True
    for glob in _globs(head) if paths else ():
        before, options, after = re.split(r"[{}]", f"{glob}{{}}")[:3]
        for option in options.split(","):
            with suppress(InputError):
                if any(re.match(glob_regex(before + option + after), path) for path in paths):
                    return True
    return False
