"""JSON with comments and trailing commas, as editors and agent hosts allow."""

import re

# A string or comment that never closes takes the rest of the text, which keeps this linear.
TOKEN = re.compile(r'"(?:[^"\\]|\\.)*+"?|//[^\n]*|/\*[\s\S]*?(?:\*/|\Z)|[\w.+-]+|\S')


def as_plain_json(text: str) -> str:
    """The text with comments and trailing commas as blanks, so that an error keeps its place."""
    letters = list(text)
    previous = ""
    comma: int | None = None  # where the last token is, if it was a comma after a value
    for token in TOKEN.finditer(text):
        word = token[0]
        if word.startswith("//") or (word.startswith("/*") and word.endswith("*/")):
            letters[token.start() : token.end()] = re.sub(r"[^\n]", " ", word)
            continue
        if comma is not None and word in ("]", "}"):
            letters[comma] = " "
        comma = token.start() if word == "," and previous not in ("[", "{", ",") else None
        previous = word
    return "".join(letters)
