"""Setting a host up, or taking Waypost out of it: the same steps from a terminal or an editor."""

from pathlib import Path
from typing import Any, NamedTuple

from waypost.errors import InputError, did_you_mean
from waypost_server.integrations import reach
from waypost_server.integrations.changes import SettingsChange, plan
from waypost_server.integrations.hosts import INTEGRATIONS


class SetUp(NamedTuple):
    host: str
    changes: list[SettingsChange]
    applied: bool
    answers: bool | None = None  # whether the hook then answered; None if it was not tried
    problem: str | None = None

    def to_json(self) -> dict[str, Any]:
        return {
            "host": self.host,
            "applied": self.applied,
            "changes": [{"path": one.file.path, "diff": one.diff()} for one in self.changes],
            "answers": self.answers,
        }


def host_named(word: str) -> str:
    if (host := word.lower()) not in INTEGRATIONS:
        advice = did_you_mean(host, INTEGRATIONS, f"Give one of {', '.join(INTEGRATIONS)}.")
        raise InputError("usage", f'No host "{word}".', advice)
    return host


def set_up(root: Path, host: str, *, apply: bool) -> SetUp:
    """Work out the change. With `apply`, make it, and then prove that the hook answers."""
    host = host_named(host)
    changes = plan(root, host, rewrite=reach.through_git if reach.needs_git(root) else None)
    if not apply:
        return SetUp(host, changes, applied=False)
    for change in changes:
        change.make(root)
    if (launcher := reach.launcher_of(root, host)) == reach.THROUGH_GIT:
        reach.link(root)
    if reach.hook_answers(root, launcher, host):
        return SetUp(host, changes, applied=True, answers=True)
    problem = "The hook did not answer. `waypost doctor` says why."
    return SetUp(host, changes, applied=True, answers=False, problem=problem)


def take_out(root: Path, host: str) -> SetUp:
    """It needs no project, so that it still works after `.waypost/` has gone."""
    changes = plan(root, host := host_named(host), remove=True)
    for change in changes:
        change.make(root)
    return SetUp(host, changes, applied=True)
