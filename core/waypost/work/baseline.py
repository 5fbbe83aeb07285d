"""How things stood at a checkpoint, so that `resume` can tell what is new. Never content."""

from typing import Any

from waypost.repo.changed import changed_code
from waypost.repo.worktree import Worktree
from waypost.text.digests import digest

_MAX_REMEMBERED = 500


def take_baseline(tree: Worktree, flagged: list[str]) -> dict[str, Any]:
    files = {path: _digest(tree, path) for path in changed_code(tree)[:_MAX_REMEMBERED]}
    return {"files": files, "flagged": [id_digest(id) for id in flagged[:_MAX_REMEMBERED]]}


def files_changed_since(tree: Worktree, commit: str | None, baseline: dict[str, Any]) -> list[str]:
    before = baseline.get("files", {})
    paths = {*changed_code(tree, commit or "HEAD"), *before}
    changed = (p for p in paths if p not in before or before[p] != _digest(tree, p))
    return sorted(path for path in changed if not tree.ignore.ignores(path))


def id_digest(id: str) -> str:
    """An id spells its record's title, which `forget` must be able to erase."""
    return digest(id, 6).hex()


def _digest(tree: Worktree, path: str) -> str:
    return digest(tree.read_bytes(path) or b"", 6).hex()
