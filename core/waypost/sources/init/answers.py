"""The three questions of `init --guided`, and the project record that their answers make."""

import json
import re
import tomllib
from pathlib import Path
from typing import Any, NamedTuple

from waypost import limits
from waypost.errors import InputError, did_you_mean
from waypost.privacy.display import one_line
from waypost.records.card import validate
from waypost.sources.parsing.headers import yaml_fields
from waypost.sources.parsing.loose import not_json, parse_json, unfenced
from waypost.sources.parsing.prose import key_of, paragraphs, title_and_body
from waypost.text.source import decode_exactly
from waypost.values.record import Kind, Origin, Record

ORIGIN = Origin("init")
QUESTIONS = {
    "what": "What is this project?",
    "stage": "What stage is it at?",
    "next": "What comes next?",
}
_KEYS = {
    **{key: key for key in QUESTIONS},
    **{key_of(question): key for key, question in QUESTIONS.items()},
    **dict.fromkeys(("what_is_this", "description", "project"), "what"),
    **dict.fromkeys(("next_step", "next_steps"), "next"),
}
_EXAMPLE = 'Write JSON, YAML or TOML like {"what": "…", "stage": "…", "next": "…"}.'


class Answers(NamedTuple):
    what: str
    stage: str = ""
    next: str = ""


def project_record(answers: Answers) -> Record:
    """Verified, since a person said it."""
    if not answers.what.strip():
        message = f'The first question needs an answer: `what`, or "{QUESTIONS["what"]}"'
        raise InputError("bad-answers", message)
    title, more = title_and_body(answers.what)
    parts = (("Stage", answers.stage.strip()), ("Next", answers.next.strip()))
    body = paragraphs(more, *(f"## {heading}\n\n{text}" for heading, text in parts if text))
    return validate.storable(Record("", Kind.PROJECT, title, body, origin=ORIGIN))


def read_answers(path: Path) -> Answers:
    try:
        with path.open("rb") as file:
            data = file.read(limits.SETTINGS_BYTES + 1)
    except OSError as error:
        raise _bad(path, f"{error.strerror}. Check the path.") from None
    limits.require_within(path.name, len(data), limits.SETTINGS_BYTES, "bytes", "Shorten it.")
    given: dict[str, str] = {}
    text = unfenced(decode_exactly(data, path.name)).replace("\xa0", " ")
    for key, value in _table(path, text).items():
        if key_of(key) not in _KEYS:
            advice = did_you_mean(key, QUESTIONS, _EXAMPLE)
            raise _bad(path, f'no question is called "{one_line(key, 40)}". {advice}')
        if _KEYS[key_of(key)] in given:
            raise _bad(path, f"it answers `{_KEYS[key_of(key)]}` twice. Keep one answer.")
        given[_KEYS[key_of(key)]] = _text(path, key, value)
    if not given.get("what", "").strip():
        raise _bad(path, f"it has no `what`. {_EXAMPLE}")
    return Answers(**given)


def _table(path: Path, text: str) -> dict[str, Any]:
    """The answers in a file, whose format is told by its content and not its name."""
    first = re.sub(r"(?m)^ *(?:#|//|---).*", "", text).lstrip()
    try:
        if first.startswith("{"):
            return dict(parse_json(text))
        if re.match(r"[\w\"' -]+=", first):
            return tomllib.loads(text)
    except json.JSONDecodeError as error:
        raise _bad(path, f"{not_json(error).message} {_EXAMPLE}") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise _bad(path, f"It is not TOML: {error}. {_EXAMPLE}") from None
    return {field.key: field.value for field in yaml_fields(text)}


def _text(path: Path, key: str, value: Any) -> str:
    if isinstance(value, list) and not any(isinstance(item, list | dict) for item in value):
        return "\n".join(f"- {item}" for item in value)
    if isinstance(value, list | dict):
        raise _bad(path, f"`{key}` must be text. {_EXAMPLE}")
    return "" if value is None else str(value).strip()


def _bad(path: Path, why: str) -> InputError:
    return InputError("bad-answers", f"Cannot use the answers in {path.name}: {why}")
