import os
import sys
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def waypost_on_path(monkeypatch):
    """Editors start the server by name, as they do for a person."""
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")


@pytest.fixture
def installed():
    """A file of an editor. One that is missing fails the test: it is never skipped."""

    def find(path):
        file = Path(os.environ.get("WAYPOST_EDITORS", ".cache/editors"), path).absolute()
        assert file.exists(), f"No {file}. Run tests/editors/install.sh."
        return file

    return find
