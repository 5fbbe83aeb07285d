"""`config`: show or change settings."""

from waypost.repo.layout import CONFIG
from waypost.settings import SETTINGS, Settings, setting_named
from waypost_server.cli.command import Call, Reply, arg, command, flag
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
    settings, key = call.project.settings, call.args.key
    if key is None:
        lines = (line for name in SETTINGS for line in _described(settings, name))
        return Reply({"settings": {name: settings[name] for name in SETTINGS}}, lines)
    personal = setting_named(key).personal or call.args.personal
    if call.args.value is None:
        text = _shown(settings[key])
    else:
        settings.write(key, call.args.value, personal=personal)
        where = "for you alone" if personal else f"in {CONFIG}"
        text = f"{key} = {_shown((settings.personal if personal else settings.team)[key])}, {where}"
        if not personal and key in settings.personal:
            call.warn("Your personal setting still wins. Add --personal to change that one.")
    return Reply({"key": key, "value": settings[key], "source": settings.source(key)}, text)


def _described(settings: Settings, key: str) -> list[str]:
    setting = SETTINGS[key]
    choices = f": {', '.join(setting.choices)}" if setting.choices else ""
    value = f"{bold(key)} = {_shown(settings[key])} {dim(f'({settings.source(key)})')}"
    return [value, dim(f"  {setting.meaning}{choices}")]


def _shown(value: object) -> str:
    return (", ".join(value) or "none") if isinstance(value, tuple) else str(value).lower()
