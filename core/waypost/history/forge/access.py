"""Which API may be asked, and the ways in which asking fails."""

import re
from typing import NamedTuple

from waypost.values.remote import Forge, Remote

_API = r"(?ai)(https?)://([a-z0-9.-]+|\[[0-9a-f:]+\])(:[0-9]{1,5})?((?:/[\w.~-]+)*)/?"


class ForgeError(Exception):
    """The cause and the next step. It never holds a token, or the forge's own words."""


class Missing(ForgeError):
    """What was asked for does not exist, or is private."""


class Api(NamedTuple):
    url: str
    host: str  # as tokens are kept: github.com for api.github.com, and with any port
    is_local: bool = False

    @property
    def is_private(self) -> bool:
        """Whether a token sent there is seen by nobody on the way."""
        return self.is_local or self.url.startswith("https:")

    @property
    def variables(self) -> tuple[str, ...]:
        """Those that may hold its token, as GitHub's own CLI reads them."""
        if self.host == "github.com" or self.host.endswith(".ghe.com"):
            return "GH_TOKEN", "GITHUB_TOKEN"
        return "GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"


def api_of(remote: Remote | None, named: str) -> Api:
    """`named` is the person's own `forge.api`. A remote alone can only choose github.com."""
    if remote and remote.forge != Forge.GITHUB:
        raise ForgeError("Only GitHub can be read, and the remote is on another forge.")
    if not named:
        if remote and remote.site == "https://github.com":
            return Api("https://api.github.com", "github.com")
        step = "waypost config forge.api https://HOST/api/v3"
        raise ForgeError(f"No remote is on github.com. For another host, run `{step}`.")
    if remote is None:
        raise ForgeError("No remote names the repository. Add one with `git remote add`.")
    if not (found := re.fullmatch(_API, named)):
        raise ForgeError("`forge.api` must be like https://HOST/api/v3, with no user or password.")
    scheme, name, port = found[1].lower(), found[2].lower(), found[3] or ""
    host = re.sub(r"^api\.(?=github\.com$|.*\.ghe\.com$)", "", name)
    is_local = bool(re.fullmatch(r"localhost|127(?:\.[0-9]+){3}|\[::1\]", name))
    return Api(f"{scheme}://{name}{port}{found[4]}", host + port, is_local)
