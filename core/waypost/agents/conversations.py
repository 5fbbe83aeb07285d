"""The conversations' files. They are plain, so that a hook can read its own and open no store."""

import os
import time
from collections.abc import Callable
from contextlib import suppress

from waypost.agents.conversation import FOLDER, KEPT_SECONDS, Conversation, stored_in
from waypost.files import checksummed, write_atomically
from waypost.layout import Layout
from waypost.store.database import explained
from waypost.store.lock import FileLock


class Conversations:
    def __init__(self, layout: Layout, lock_timeout: float) -> None:
        self._layout = layout
        self._folder = layout.local / FOLDER
        self._lock = FileLock(layout.local / f"{FOLDER}.lock")
        self._lock_timeout = lock_timeout

    def recall(self, name: str) -> Conversation:
        return Conversation(stored_in(os.path.join(self._folder, name)))

    def save(self, name: str, conversation: Conversation) -> bool:
        """False if a parallel hook has saved it since it was read; then start again."""
        file = self._folder / name
        try:
            if not self._folder.is_dir():
                self._layout.make_local()
                self._folder.mkdir(mode=0o700, exist_ok=True)
            with self._lock.held(True, self._lock_timeout):
                if stored_in(str(file)) != conversation.stored:
                    return False
                write_atomically(file, checksummed(conversation.encode()), sync=False, mode=0o600)
                return True
        except OSError as error:
            raise explained(self._folder, error) from error

    def expire(self) -> None:
        oldest = time.time() - KEPT_SECONDS
        self._remove(lambda file: file.stat().st_mtime < oldest)

    def erase(self, id: str) -> None:
        """Remove each conversation that names a record. It will be told things afresh."""
        self._remove(lambda file: f'"{id}"'.encode() in stored_in(file.path))

    def _remove(self, goes: Callable[[os.DirEntry[str]], bool]) -> None:
        with suppress(FileNotFoundError), os.scandir(self._folder) as files:
            for file in files:
                with suppress(OSError):
                    if goes(file):
                        os.unlink(file)
