"""What happened on a branch: paths, switches, commits and agents' spans. Never content."""

import time
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple

from waypost.errors import StoreError
from waypost.files import MISSING
from waypost.plural import count
from waypost.privacy.display import one_line
from waypost.privacy.secrets import redact
from waypost.repo.worktree import Worktree
from waypost.store.journal import timestamp
from waypost.store.log import DAY, Log
from waypost.work.branches import Branches

if TYPE_CHECKING:
    from waypost.settings import Settings

EDITS, BRANCH, COMMIT = "edits", "branch", "commit"
# Lists in a group of edits, beside its `paths`. A path that is in neither was changed.
_CREATED, _DELETED = "created", "deleted"
GROUP_PATHS = 100
_GROUP_SECONDS = 600
_NAMED_PATHS = 5


class Happening(NamedTuple):
    time: str
    type: str
    data: dict[str, Any]

    def to_json(self) -> dict[str, Any]:
        return {**self.data, "time": self.time, "type": self.type, "summary": str(self)}

    def __str__(self) -> str:
        paths = self.data.get("paths", [])
        unlisted = max(self.data.get("count", 0) - len(paths), 0)
        if self.type == EDITS:
            return _edits_text(
                paths, self.data.get(_CREATED, []), self.data.get(_DELETED, []), unlisted
            )
        if self.type == BRANCH:
            return f"Switched from {self.data['from']} to {self.data['to']}"
        if self.type == COMMIT:
            others = self.data.get("count", 1) - 1
            before = f" (after {count(others, 'other')})" if others else ""
            return f"Commit {self.data['commit'][:10]}: {self.data['subject']}{before}"
        summary = self.data.get("summary") or self.type.capitalize()
        return f"{summary}: {_named(paths, unlisted)}" if paths else str(summary)


def _edits_text(paths: list[str], created: list[str], deleted: list[str], unlisted: int) -> str:
    changed = [path for path in paths if path not in created and path not in deleted]
    groups = {"created": created, "changed": changed, "deleted": deleted}
    parts = [f"{verb} {_named(group)}" for verb, group in groups.items() if group]
    text = "; ".join([*parts, f"and {count(unlisted, 'other file')}"] if unlisted else parts)
    return text[:1].upper() + text[1:]


def _named(paths: list[str], unlisted: int = 0) -> str:
    more = len(paths) + unlisted - _NAMED_PATHS
    return ", ".join(paths[:_NAMED_PATHS]) + (f" and {more:,} more" if more > 0 else "")


class Activity:
    """Ignore rules apply when something is recorded, and again when it is read."""

    def __init__(
        self, log: Log, branches: Branches, tree: Worktree, settings: Callable[[], "Settings"]
    ) -> None:
        self.log = log
        self._branches = branches
        self._tree = tree
        self._settings = settings

    @property
    def enabled(self) -> bool:
        return bool(self._settings()["activity.enabled"])

    @property
    def kept_seconds(self) -> int:
        return int(self._settings()["activity.days"]) * DAY

    def record(self, type: str, data: dict[str, Any], key: str | None = None) -> None:
        """Once for each key. Of `data`, a person is shown `summary` and `paths`."""
        if not self.enabled:
            return
        data = {name: redact(v) if isinstance(v, str) else v for name, v in data.items()}
        if "paths" in data:
            paths = self._allowed(data["paths"])
            data |= {"paths": paths[:GROUP_PATHS], "count": len(paths)}
        with self.log.writing():
            if key is not None:
                if self.log.get(f"seen:{key}"):
                    return
                self.log.set(f"seen:{key}", True, self.kept_seconds)
            self.log.append(self._entry(type, data), self.kept_seconds)

    def record_edits(self, changed: dict[str, int], created: Collection[str] = ()) -> None:
        """Paths with their stamps. A change that another window has recorded is passed over."""
        if not (self.enabled and self._allowed(changed)):
            return
        with self.log.writing():
            seen = self.log.get(name := f"stamps:{self._tree.root}") or {}
            paths = [path for path in self._allowed(changed) if seen.get(path) != changed[path]]
            if not paths:
                return
            self.log.set(name, {path: changed[path] for path in self._allowed(changed)}, DAY)
            listed = paths[:GROUP_PATHS]
            data = {
                "paths": listed,
                "count": len(paths),
                _CREATED: [path for path in listed if path in created],
                _DELETED: [path for path in listed if changed[path] == MISSING],
            }
            entry = self._entry(EDITS, data)
            last = next(self.log.newest_first(), None)
            group = last and _merged(last, entry)
            self.log.append(group or entry, self.kept_seconds, replace_last=bool(group))

    def recent(self) -> Iterator[Happening]:
        """This branch's, newest first. Nothing, if the log cannot be read."""
        key = self._branches.current().key
        with suppress(StoreError):
            for entry in self.log.newest_first():
                if entry["branch"] != key:
                    continue
                data = entry["data"]
                if "paths" in data:
                    paths = self._allowed(data["paths"])
                    data |= {
                        "paths": paths,
                        "count": data["count"] - len(data["paths"]) + len(paths),
                    }
                if entry["type"] == EDITS:
                    data |= {key: self._allowed(data.get(key, ())) for key in (_CREATED, _DELETED)}
                if entry["type"] != EDITS or data["paths"]:
                    yield Happening(entry["time"], entry["type"], data)

    def _entry(self, type: str, data: dict[str, Any]) -> dict[str, Any]:
        return {
            "time": timestamp(),
            "branch": self._branches.claim().key,
            "type": type,
            "data": data,
        }

    def _allowed(self, paths: Iterable[str]) -> list[str]:
        kept = {p for p in paths if not self._tree.ignore.ignores(p) and one_line(redact(p)) == p}
        return sorted(kept)


def _merged(last: dict[str, Any], new: dict[str, Any]) -> dict[str, Any] | None:
    """The last group with the new edits in it, if they belong together and fit."""
    if (last["type"], last["branch"]) != (EDITS, new["branch"]):
        return None
    paths = sorted({*last["data"]["paths"], *new["data"]["paths"]})
    whole = max(len(paths), last["data"]["count"], new["data"]["count"]) <= GROUP_PATHS
    if not whole or last["time"] < timestamp(time.time() - _GROUP_SECONDS):
        return None
    was_created, was_deleted = (set(last["data"].get(key, ())) for key in (_CREATED, _DELETED))
    deleted = was_deleted.difference(new["data"]["paths"]).union(new["data"][_DELETED])
    created = was_created.union(set(new["data"][_CREATED]) - was_deleted) - deleted
    lists = {"paths": paths, _CREATED: sorted(created), _DELETED: sorted(deleted)}
    return last | {"data": {**lists, "count": len(paths)}}
