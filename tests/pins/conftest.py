import pytest

from waypost.values.pin import parse_place


class Pinned:
    """Pins in a real repository. Each question is asked as a new process would ask it."""

    def __init__(self, repo):
        self.repo = repo
        self.pins = []

    def pin(self, place, files=None):
        """Commit the files, if any, and pin the place."""
        for path, text in (files or {}).items():
            self.repo.write(path, text)
        if files:
            self.repo.commit()
        self.pins.append(self.locator().capture(parse_place(place)))
        return self.pins[-1]

    def locator(self, repo=None):
        return (repo or self.repo).open().locator

    def now(self, repo=None, **options):
        """Such as `pay.py:1-2 charge intact`."""
        placements = self.locator(repo).locate(self.pins, **options)
        return ", ".join(map(self.describe, placements))

    def everywhere(self):
        """The one answer before a commit, after it, and in a clone that has no history."""
        answers = {self.now()}
        head = self.repo.commit()
        answers.add(self.now(self.repo.clone(f"full-{head}")))
        answers.add(self.now(self.repo.clone(f"shallow-{head}", "--depth=1")))
        assert len(answers) == 1, answers
        return answers.pop()

    def refresh_moved_pins(self, version="1", also=()):
        def pins_at(path):
            return [pin for pin in self.pins if pin.place.path == path]

        paths = {pin.place.path for pin in self.pins}
        return self.locator().refresh_moved_pins(paths, pins_at, version, also)

    @staticmethod
    def describe(placed):
        lines = f":{placed.start}-{placed.end}" if placed.start else ""
        return " ".join(filter(None, [(placed.path or "") + lines, placed.symbol, placed.state]))


@pytest.fixture
def pinned(repo):
    return Pinned(repo)
