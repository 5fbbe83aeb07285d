"""Numbers with their nouns, such as "1 file" and "2 files"."""


def count(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
