"""Reading and changing settings."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from waypost.layout import git_dir_of
from waypost.project import Project
from waypost.repo.git.alias import aliased_command, set_alias
from waypost.repo.git.command import Git
from waypost.settings import SETTINGS, Setting, Value, setting_named


class Configured(NamedTuple):
    key: str
    setting: Setting
    value: Value  # the one in effect
    source: str  # personal, team or default


class Written(NamedTuple):
    now: Configured
    value: Value  # as it was written; a personal one may still win
    is_personal: bool


def all_settings(project: Project) -> list[Configured]:
    return [get_setting(project, key) for key in SETTINGS]


def get_setting(project: Project, key: str) -> Configured:
    project.reload_settings()
    setting, settings = setting_named(key), project.settings
    return Configured(key, setting, settings[key], settings.source(key))


def set_setting(project: Project, key: str, value: str, *, personal: bool) -> Written:
    """Change a setting for the team, or for this person. Some are always personal."""
    personal = personal or setting_named(key).personal
    settings = project.settings
    settings.write(key, value, personal=personal)
    written = (settings.personal if personal else settings.team)[key]
    return Written(get_setting(project, key), written, personal)


def git_alias(root: Path) -> list[str] | None:
    """What `git waypost` runs in this clone: nothing, if it has no alias. None outside git."""
    return aliased_command(Git(root)) if git_dir_of(root) else None


def set_git_alias(root: Path, command: Sequence[str]) -> None:
    set_alias(Git(root), command)
