"""Recognising the error that a record holds, in the output of another run."""

import re

# Places, addresses, counts and colours differ from run to run.
_VARYING = (
    r"\x1b\[[0-9;]*m|(?<!\S)\S*[/\\]\S*|(?<![\w.-])[\w.-]+:\d+(?::\d+)?"
    r"|\b0x[0-9a-f]+\b|\b(?=[a-f-]*\d)[0-9a-f-]{7,}\b|\b\d[\w.]*"
)
_HEADLINE = r"(?i)(?:error|exception|panic(?:ked)?|fatal|fault|failed)\b"
_FRAME = r"\s+(?:at |File |raise |throw )|Traceback |During handling|The above exception"
_SUMMARY = (
    r"(?i)\W*(?:\d+ (?:errors?|failed)|found \d+ error|make\b.*\*\*\*|npm (?:err|error)"
    r"|error: (?:could not compile|aborting due to)|exit (?:code|status))"
)
_LINE_CHARS = 500
_OUTPUT_CHARS = 50_000
# Alone, a word this long is a code such as ERR_REQUIRE_ESM and not just "failed".
_DISTINCTIVE_WORD = 10


def signature(error: str) -> list[str]:
    """The lasting words of the line that says what went wrong. Empty if too few to tell."""
    lines = [line[:_LINE_CHARS] for line in error.split("\n") if line.strip()]
    lines = [line for line in lines if not re.match(_FRAME, line)] or lines
    lines = [line for line in lines if not re.match(_SUMMARY, line)] or lines
    headlines = [line for line in lines if re.search(_HEADLINE, line)] or lines
    # Python ends with the cause; most other tools begin with it.
    if "Traceback " in error or '  File "' in error:
        headlines = [line for line in reversed(headlines) if line[0] != " "] or headlines
    for words in map(words_of, headlines):
        if len(words) > 1 or (words and len(words[0]) >= _DISTINCTIVE_WORD):
            return words
    return []


def words_of(output: str) -> list[str]:
    if len(output) > 2 * _OUTPUT_CHARS:
        output = f"{output[:_OUTPUT_CHARS]}\n{output[-_OUTPUT_CHARS:]}"
    lines = "\n".join(line[:_LINE_CHARS] for line in output.lower().split("\n"))
    # Pytest puts a lone E before the error.
    return [word for word in re.findall(r"\w+", re.sub(_VARYING, " ", lines)) if len(word) > 1]


def shows(words: list[str], error: str) -> bool:
    """Whether output with these words has the error's, together and in order."""
    wanted = signature(error)
    return bool(wanted) and f" {' '.join(wanted)} " in f" {' '.join(words)} "
