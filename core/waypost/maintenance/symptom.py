"""One line of the doctor's report."""

from typing import NamedTuple


class Symptom(NamedTuple):
    code: str
    message: str  # it ends with the next step
    fails: bool = False  # advice does not
    id: str | None = None
