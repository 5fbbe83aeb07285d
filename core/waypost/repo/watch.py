"""Watching folders. An event only means "look again": events get lost, and their types mislead."""

import os
import threading
from collections.abc import Callable, Iterator

# A change is reported within this long. Idle, the loop costs under 0.2% of a core.
TICK_MS = 400
_STEP_MS = 100


def look_again(
    folders: Callable[[], frozenset[str]], stop: threading.Event
) -> Iterator[set[str] | None]:
    """Watch folders for changes.

    At least every tick, the paths that had events. None whenever some may have been missed. No
    watch is recursive, so an ignored folder costs nothing. When `folders` gives another set, the
    watch starts over.
    """
    import watchfiles

    while not stop.is_set():
        watched = folders()
        try:
            events = watchfiles.watch(
                *filter(os.path.isdir, watched),
                watch_filter=None,
                recursive=False,
                debounce=TICK_MS,
                step=_STEP_MS,
                rust_timeout=TICK_MS,
                yield_on_timeout=True,
                stop_event=stop,
                raise_interrupt=False,
            )
            for number, batch in enumerate(events):
                yield {path for _, path in batch} if number else None
                if folders() != watched:
                    break
        except (OSError, RuntimeError):
            # Out of watches, a folder gone, or a name that is not UTF-8: poll for a while.
            for number in range(12):
                if stop.wait(TICK_MS / 1000):
                    return
                yield set() if number else None
