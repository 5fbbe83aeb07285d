"""Whether HEAD has moved, read from git's own files. Importing `subprocess` would cost more."""

import os

from waypost.files import read_regular, stamp
from waypost.layout import Layout

_ON_A_BRANCH = b"ref: refs/heads/"
_MOST_BYTES = 1 << 16


def head_state(layout: Layout) -> str:
    """A text that changes whenever HEAD's commit does."""
    own, common = layout.git_dir, layout.common_dir
    if own is None or common is None:
        return ""
    head = (read_regular(own / "HEAD", _MOST_BYTES) or b"").strip()
    files = [own / "reftable/tables.list", common / "reftable/tables.list"]
    if head.startswith(_ON_A_BRANCH):
        files.append(common / os.fsdecode(head.removeprefix(b"ref: ")))
    contents = [read_regular(file, _MOST_BYTES) for file in files]
    return repr((head, contents, stamp(common / "packed-refs")))
