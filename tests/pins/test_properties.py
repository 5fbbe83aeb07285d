"""Seeded properties, on functions that are as alike as generated code gets."""

import random
import re

import pytest

from waypost.text.source import SourceText
from waypost.values.pin import Place

WORDS = ["card", "order", "user", "ledger", "token", "batch", "price", "stock", "queue", "route"]
VERBS = ["load", "save", "check", "merge", "send", "parse", "build", "close"]


def function(rng, name):
    a, b = rng.sample(WORDS, 2)
    lines = [f"def {name}({a}, {b}):"]
    for _ in range(rng.randint(2, 5)):
        call = f"{rng.choice(VERBS)}_{rng.choice(WORDS)}({rng.choice([a, b])}, {rng.randrange(99)})"
        lines += rng.choice([[f"    {a} = {call}"], [f"    if {call}:", "        return None"]])
    return [*lines, f"    return {a}", ""]


class Module:
    """Twelve functions. One is pinned as a symbol, as lines, and by two lines inside it."""

    def __init__(self, seed):
        self.rng = rng = random.Random(seed)
        self.names = [f"{verb}_{word}s" for verb in VERBS for word in WORDS]
        rng.shuffle(self.names)
        self.functions = [function(rng, self.names.pop()) for _ in range(12)]
        self.target = rng.choice(self.functions)

    @property
    def text(self):
        return "".join(f"{line}\n" for lines in self.functions for line in lines)

    def lines(self):
        start = 1 + sum(map(len, self.functions[: self.functions.index(self.target)]))
        whole = (start, start + len(self.target) - 2)
        return [whole, whole, (start + 1, start + 2)]

    def pins(self, locator):
        places = [Place("m.py", re.split(r"\W", self.target[0])[1])]
        places += [Place("m.py", None, *lines) for lines in self.lines()[1:]]
        return [locator.capture(place) for place in places]

    def edit_elsewhere(self):
        rng, functions = self.rng, self.functions
        for _ in range(rng.randint(1, 6)):
            other = rng.choice([lines for lines in functions if lines is not self.target])
            match rng.randrange(4):
                case 0:
                    functions.insert(rng.randrange(len(functions)), function(rng, self.names.pop()))
                case 1:
                    functions.remove(other)
                case 2:
                    other.insert(1, f"    log({rng.randrange(99)})  # {rng.choice(WORDS)}")
                case 3:
                    functions.insert(rng.randrange(len(functions)), functions.pop())


@pytest.fixture(params=["with history", "without"])
def modules(request, repo):
    def pinned(seeds):
        locator = repo.open().locator
        for seed in seeds:
            module = Module(seed)
            repo.write("m.py", module.text)
            if request.param == "with history":
                repo.commit()
            yield seed, module, locator, module.pins(locator)

    return pinned


def test_under_edits_elsewhere_a_pin_stays_on_its_code(modules, repo):
    for seed, module, locator, pins in modules(range(40)):
        module.edit_elsewhere()
        expected = [("intact", *lines) for lines in module.lines()]
        unsaved = locator.follow(pins, SourceText("m.py", module.text))
        repo.write("m.py", module.text)
        for placements in (unsaved, locator.locate(pins)):
            assert [(p.state, p.start, p.end) for p in placements] == expected, seed


def test_under_deletion_a_pin_is_lost(modules, repo):
    for seed, module, locator, pins in modules(range(100, 125)):
        module.edit_elsewhere()
        module.functions.remove(module.target)
        unsaved = locator.follow(pins, SourceText("m.py", module.text))
        repo.write("m.py", module.text)
        assert [p.state for p in (*unsaved, *locator.locate(pins))] == ["lost"] * 6, seed
