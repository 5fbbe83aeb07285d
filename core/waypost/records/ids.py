"""Record ids: readable, and never minted twice by accident."""

import os
import re
from hashlib import sha256

_ALPHABET = "0123456789abcdefghjkmnpqrstvwxyz"
_SLUG_CHARS = 48
_SUFFIX_CHARS = 6
_FILLER = frozenset({"a", "an", "the"})
# Windows cannot check out a file with one of these names, whatever its extension.
_DEVICES = r"(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)"


def is_id(text: str) -> bool:
    return bool(re.fullmatch(r"[a-z0-9][a-z0-9._-]{0,79}", text)) and not re.match(_DEVICES, text)


def looks_minted(text: str) -> bool:
    return bool(re.search(rf"-[{_ALPHABET}]{{{_SUFFIX_CHARS}}}$", text))


def slug(text: str, width: int = _SLUG_CHARS) -> str:
    """The first words of the text in plain lower-case letters. Empty if it has no Latin ones."""
    import unicodedata

    letters = unicodedata.normalize("NFKD", text.casefold())
    plain = "".join(c for c in letters if c != "'" and not unicodedata.combining(c))
    joined = "-".join(word for word in re.findall(r"[a-z0-9]+", plain) if word not in _FILLER)
    if len(joined) <= width:
        return joined
    return joined[: width + 1].rpartition("-")[0] or joined[:width]


def mint(kind: str, title: str, source: str | None = None) -> str:
    """A new id. Given the `source` it came from, every teammate mints the same one."""
    entropy = sha256(source.encode(errors="replace")).digest() if source else os.urandom(8)
    suffix = "".join(_ALPHABET[byte % 32] for byte in entropy[:_SUFFIX_CHARS])
    return f"{slug(title) or slug(kind) or 'record'}-{suffix}"
