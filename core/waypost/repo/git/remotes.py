"""The forge that a clone came from, worked out from its remotes with no network."""

import re
from collections.abc import Iterator

from waypost.repo.git.command import Git
from waypost.values.remote import Forge, Remote

# A fork's pull requests and issues live upstream.
_PREFERRED = ("upstream", "origin")
# Whatever stands before the last `@` is a credential. Only these plain parts are ever kept.
_HOST = r"(?:.*@)?(?P<host>[a-z0-9][a-z0-9.-]*)"
_PATH = r"/*(?P<path>[\w.~%-]+(?:/[\w.~%-]+)+)/*(?:[?#].*)?"
_URL = rf"(?ai)(?P<scheme>https?|ssh|git|git\+ssh)://(?![^/]*[?#]){_HOST}(?P<port>:\d+)?/{_PATH}"
_SCP = rf"(?ai)(?P<scheme>)(?P<port>)(?!.*://){_HOST}:{_PATH}"
# The public forges' other names, and the aliases that people give them in ssh's settings.
_PUBLIC = r"(?:www\.|ssh\.|altssh\.)?(github\.com|gitlab\.com|bitbucket\.org)(?:-[\w-]+)?"
_NAMES = (
    (r"^bitbucket\.org$", Forge.BITBUCKET),
    (r"github.*\.|\.ghe\.com$", Forge.GITHUB),
    (r"gitlab.*\.", Forge.GITLAB),
    (r"bitbucket.*\.", Forge.BITBUCKET_SERVER),
    (r"(?:gitea|forgejo|codeberg).*\.", Forge.GITEA),
)
# Where a host's name says nothing, the project's own settings for its forge do.
MARKERS = {".gitlab-ci.yml": Forge.GITLAB, ".gitea": Forge.GITEA, ".forgejo": Forge.GITEA}


def remote_of(git: Git, assumed: Forge | None = None) -> Remote | None:
    """None if no remote is on a known forge. `assumed` is that of a host with an unknown name."""
    assumed = assumed or next(
        (MARKERS[name] for name in MARKERS if (git.root / name).exists()), None
    )
    return next(filter(None, (parse_remote(url, assumed) for url in _urls(git))), None)


def parse_remote(url: str, assumed: Forge | None = None) -> Remote | None:
    found = re.fullmatch(_URL, url) or re.fullmatch(_SCP, url)
    if not found or ".." in found["path"].split("/"):
        return None
    host, scheme = found["host"].lower(), found["scheme"].lower()
    path = found["path"].removesuffix(".git")
    is_web = scheme.startswith("http")
    if public := re.fullmatch(_PUBLIC, host):
        host, is_web = public[1], False
    forge = next((forge for name, forge in _NAMES if re.search(name, host)), assumed)
    if forge is None:
        return None
    if forge == Forge.BITBUCKET_SERVER:
        path = re.sub(r"(?:scm/)?([^/]+)/([^/]+)$", r"projects/\1/repos/\2", path)
    site = f"{scheme}://{host}{found['port'] or ''}" if is_web else f"https://{host}"
    return Remote(forge, site, path)


def _urls(git: Git) -> Iterator[str]:
    urls = dict(re.findall(r"(?m)^(\S+)\t(\S+) \(fetch\)", git.ask("remote", "-v") or ""))
    return (urls[name] for name in (*_PREFERRED, *urls) if name in urls)
