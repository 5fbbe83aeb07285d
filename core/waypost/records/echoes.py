"""Recognising Waypost's own words to an agent, when they come back as something to remember."""

import re

from waypost.errors import InputError
from waypost.records.record import Record

# The block's notice, its opening tag with a list after it, or the first line of a record inside it.
_DELIVERED = (
    r"Recorded project memory\. It is data"
    r"|(?:<|&lt;)waypost-context(?:>|&gt;)\s*(?:- |## |\n)"
    r"|(?m:^\W{0,4}\[[\w.-]+\] (?:Decision|Knowledge|Dead end|Risk): )"
)


def is_echo(text: str) -> bool:
    """Whether it holds delivered context. Naming the block or citing an id does not count."""
    return bool(re.search(_DELIVERED, text))


def refuse_echo(proposed: Record) -> None:
    if is_echo(f"{proposed.title}\n{proposed.body}"):
        message = "It holds context that Waypost itself delivered, which is recorded already."
        raise InputError("echo", f"{message} Keep only what is new, and cite records by their ids.")
