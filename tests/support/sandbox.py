"""A folder that a process cannot write to, even as root."""

import ctypes
import os
from contextlib import contextmanager


def without_root_powers():
    if os.geteuid() == 0:
        drop_from_bounding_set, override_permissions = 24, 1
        assert ctypes.CDLL(None).prctl(drop_from_bounding_set, override_permissions, 0, 0, 0) == 0


@contextmanager
def read_only(folder):
    """Gives the options for `Repo.run`."""
    modes = {path: path.stat().st_mode for path in [folder, *folder.rglob("*")]}
    for path, mode in modes.items():
        path.chmod(mode & ~0o222)
    try:
        yield {"before": without_root_powers}
    finally:
        for path, mode in modes.items():
            path.chmod(mode)
