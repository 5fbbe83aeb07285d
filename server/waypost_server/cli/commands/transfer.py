"""`import` and `export`."""

import json
from pathlib import Path

from waypost.pins.pin import parse_place
from waypost.records.record import Record
from waypost_server.cli.command import Call, Reply, arg, command, flag


@command(arg("path"), flag("--keep-status", "keep statuses"), examples=["waypost import a.jsonl"])
def import_(call: Call) -> Reply:
    recorder, records = call.project.recorder, []
    for row in map(json.loads, Path(call.args.path).read_text().splitlines()):
        places = [parse_place(text) for text in row.pop("at", [])]
        pins = [recorder.capture(p) for p in places if not call.project.tree.ignore.ignores(p.path)]
        records.append(Record(**row, pins=tuple(pins)))
    recorder.add_many(records, "imported", call.progress)
    return Reply({"imported": len(records)})
