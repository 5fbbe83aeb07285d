"""The files that make a repository a Waypost project."""

from waypost.repo.files import writable_path, write_atomically
from waypost.repo.git.command import Git
from waypost.repo.git.sparse import left_out
from waypost.repo.layout import CARDS, CONFIG, FOLDER, FORMAT, FORMAT_TEXT, IGNORE, Layout

_FILES = {
    CONFIG: "# The team's Waypost settings. `waypost config` lists them, with their defaults.\n",
    FORMAT: FORMAT_TEXT,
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
    if left_out(Git(layout.root), FOLDER):
        return []
    writable_path(layout.root, CARDS).mkdir(parents=True, exist_ok=True)
    missing = [path for path in _FILES if not writable_path(layout.root, path).exists()]
    for path in missing:
        write_atomically(layout.root / path, _FILES[path].encode())
    layout.hide_local()
    return missing
