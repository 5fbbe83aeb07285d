import os
from pathlib import Path

import pytest


@pytest.fixture
def installed():
    """A file of an editor. One that is missing fails the test: it is never skipped."""

    def find(path):
        file = Path(os.environ.get("WAYPOST_EDITORS", ".cache/editors"), path).absolute()
        assert file.exists(), f"No {file}. Run tests/editors/install.sh."
        return file

    return find
