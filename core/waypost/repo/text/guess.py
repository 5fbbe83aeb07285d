"""Other people's files, such as ADRs and imports, which may be in any encoding."""

from typing import NamedTuple

from waypost.repo.text.source import NotText, decode, decode_exactly, unix_lines

# Right guesses on one short line scored 0.009 and up; damaged UTF-8 in Chinese scored under 0.001.
_LEAST_CONFIDENCE = 0.001


class Guessed(NamedTuple):
    text: str | None  # None if it is binary
    line: int = 0  # of the first byte that needed a guess
    doubt: str = ""


def guessed(data: bytes) -> Guessed:
    """Valid text as it is, and any other as chardet reads it, with a doubt to report."""
    text = decode(data)
    try:
        decode_exactly(data, "It")
    except NotText as fault:
        if text is None:
            return Guessed(None)
        import chardet

        found = chardet.detect(
            data, encoding_era=chardet.EncodingEra.MODERN_WEB, prefer_superset=True
        )
        read = "It was left out."
        if found["encoding"] and found["confidence"] >= _LEAST_CONFIDENCE:
            text = unix_lines(data.decode(found["encoding"], "replace"))
            read = f"The file was read as {found['encoding']}, which is a guess."
        return Guessed(text, fault.line, f"{fault.fault} {read} Save it as UTF-8.")
    return Guessed(text)
