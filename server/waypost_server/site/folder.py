"""The site's folder. Nothing there that Waypost did not make is replaced or removed."""

import os
import re
from collections.abc import Collection
from pathlib import Path

from waypost.errors import InputError
from waypost.files import read_regular, writable_path, write_atomically

# Lists the files that were written, one on each line.
_LISTING = ".waypost-site"
_LISTING_BYTES = 64 * 1024 * 1024
# A listing may come from a clone, so it is believed only about names that a site can have.
_OWN_NAME = re.compile(r"(?:records/|assets/)?\w[\w.-]*\.(?:html|css|js|svg|png|jpeg|gif|webp)")


class SiteFolder:
    """A folder that is new, empty, or holds an earlier site. Any other is refused."""

    def __init__(self, folder: Path) -> None:
        self.root = Path(os.path.realpath(folder))
        listing = read_regular(self.root / _LISTING, _LISTING_BYTES)
        if listing is None and self.root.exists() and not _is_empty_folder(self.root):
            message = f"{folder} exists, and Waypost did not make it."
            raise InputError("not-empty", message, "Name a new or empty folder.")
        names = (listing or b"").decode(errors="replace").split()
        self._earlier = set(filter(_OWN_NAME.fullmatch, names))

    def reserve(self, names: Collection[str]) -> None:
        """Make these the site's files, and remove those of an earlier site that are not."""
        for name in sorted(set(names) - self._earlier):
            if os.path.lexists(self.root / name):
                advice = "Move it away, or name another folder."
                message = f"Waypost did not make {self.root / name}, and needs its name."
                raise InputError("file-exists", message, advice)
        for name in self._earlier.difference(names):
            writable_path(self.root, name).unlink(missing_ok=True)
        self.write(_LISTING, "".join(f"{name}\n" for name in sorted(names)))

    def write(self, name: str, content: str | bytes) -> None:
        data = content.encode(errors="replace") if isinstance(content, str) else content
        write_atomically(writable_path(self.root, name), data, sync=False)


def _is_empty_folder(path: Path) -> bool:
    return path.is_dir() and not any(path.iterdir())
