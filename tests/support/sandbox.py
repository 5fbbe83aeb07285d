"""Limits on a process: a folder that it cannot write to, even as root, and a cap on its size."""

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


def capped():
    """For `Repo.run`'s `before`: 300 MB and ten seconds of CPU. Only Linux enforces the first."""
    import resource

    resource.setrlimit(resource.RLIMIT_AS, (300_000_000, 300_000_000))
    resource.setrlimit(resource.RLIMIT_CPU, (10, 10))
