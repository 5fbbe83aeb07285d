"""Cards in users' repositories hold these hashes. Never update a vector: add a new scheme."""

import json
from pathlib import Path

import pytest

from waypost.text.source import SourceText
from waypost.values.pin import parse_place

VECTORS = json.loads(Path(__file__).with_name("golden.json").read_text(encoding="utf-8"))


def source(path):
    return SourceText(path, "\n".join(VECTORS[path]["text"]) + "\n")


@pytest.mark.parametrize("path", VECTORS)
def test_tokens(path):
    assert ["·".join(line) for line in source(path).tokens] == VECTORS[path]["tokens"]


def test_anchors(repo):
    locator = repo.open().locator
    for path, vector in VECTORS.items():
        for place, anchor in vector["anchors"].items():
            assert locator.capture(parse_place(place), source(path)).anchor == anchor, place
