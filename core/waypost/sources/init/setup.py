"""The files that make a repository a Waypost project."""

from waypost.repo.files import writable_path, write_atomically
from waypost.repo.layout import CARDS, CONFIG, FOLDER, IGNORE, Layout

_FILES = {
    CONFIG: "# The team's Waypost settings. `waypost config` lists them, with their defaults.\n",
    f"{FOLDER}/.gitattributes": "dismissed merge=union\n",
    f"{FOLDER}/.gitignore": "local/\n.*.tmp\n",
    IGNORE: (
        "# Paths that Waypost never pins, records or shows, in .gitignore's syntax.\n"
        "# Secrets, dependency folders and build output are left out already.\n"
    ),
}


def set_up(layout: Layout) -> list[str]:
    """Create what is missing, and return its paths. Nothing that exists is changed."""
    if layout.inner:
        raise layout.not_initialized()
    writable_path(layout.root, CARDS).mkdir(parents=True, exist_ok=True)
    missing = [path for path in _FILES if not writable_path(layout.root, path).exists()]
    for path in missing:
        write_atomically(layout.root / path, _FILES[path].encode())
    layout.hide_local()
    return missing
