"""`config` and `completion`: the settings, and the shell's."""

from waypost.layout import CONFIG
from waypost.operations.config import Configured, all_settings, get_setting, set_setting
from waypost_server.cli.command import Call, Reply, arg, command, flag
from waypost_server.cli.completion import SHELLS, script
from waypost_server.cli.terminal import bold, dim


@command(
    arg("key", metavar="KEY", nargs="?"),
    arg("value", metavar="VALUE", nargs="?"),
    flag("--personal", "change it for yourself alone"),
    examples=[
        "waypost config",
        "waypost config activity.enabled false",
        "waypost config editor.knowledge off --personal",
    ],
)
def config(call: Call) -> Reply:
    """A change goes to the team's .waypost/config.toml, but activity settings are your own."""
    project, args = call.project, call.args
    if args.key is None:
        settings = all_settings(project)
        lines = (line for found in settings for line in _described(found))
        return Reply({"settings": {found.key: found.value for found in settings}}, lines)
    if args.value is None:
        now = get_setting(project, args.key)
        text = _shown(now.value)
    else:
        now, value, is_personal = set_setting(project, args.key, args.value, personal=args.personal)
        where = "for you alone" if is_personal else f"in {CONFIG}"
        text = f"{now.key} = {_shown(value)}, {where}"
        if not is_personal and now.source == "personal":
            call.warn("Your personal setting still wins. Add --personal to change that one.")
    return Reply({"key": now.key, "value": now.value, "source": now.source}, text)


def _described(found: Configured) -> list[str]:
    setting = found.setting
    choices = f": {', '.join(setting.choices)}" if setting.choices else ""
    value = f"{bold(found.key)} = {_shown(found.value)} {dim(f'({found.source})')}"
    return [value, dim(f"  {setting.meaning}{choices}")]


def _shown(value: object) -> str:
    return (", ".join(value) or "none") if isinstance(value, tuple) else str(value).lower()


@command(
    arg("shell", metavar="SHELL", choices=SHELLS, help=", ".join(SHELLS)),
    examples=["waypost completion bash", "waypost completion fish"],
)
def completion(call: Call) -> Reply:
    """In ~/.bashrc: eval "$(waypost completion bash)"
    In ~/.zshrc, after compinit: eval "$(waypost completion zsh)"
    In config.fish: waypost completion fish | source"""
    text = script(call.args.shell)
    return Reply({"script": text}, text)
