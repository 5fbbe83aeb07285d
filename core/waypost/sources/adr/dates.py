"""The dates that people write in headings and fields."""

import re

from waypost.sources.parsing.prose import day_of

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = (
    r"(?i:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b\.?"
)
_YEAR, _DAY = r"(?:19|20)\d\d", r"\d\d?(?:st|nd|rd|th|\.)?"
_WEEKDAY = r"(?i:(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?,? )?"
_TIME = r"(?:,?[ T]\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[AP]M)?(?:Z| UTC| GMT|[+-]\d\d:?\d\d)?)?"
_FORMS = (
    rf"{_YEAR}[-/.]\d\d?[-/.]\d\d?",
    rf"{_YEAR}[-/.]\d\d",
    rf"{_YEAR}年\d\d?月\d\d?日",
    rf"\d\d?[-/.]\d\d?[-/.]{_YEAR}",
    r"\d\d?/\d\d?/\d\d",
    rf"{_MONTH} {_DAY},? {_YEAR}",
    rf"{_DAY}[ -]{_MONTH},?[ -]{_YEAR}",
)
DATE = rf"{_WEEKDAY}(?:{'|'.join(_FORMS)}){_TIME}(?!\d)"


def day_in(text: str) -> str:
    """As YYYY-MM-DD. Empty if there is none, or if `3/4/2024` would have to be guessed."""
    if found := re.search(rf"({_YEAR})([-/.]?)(\d\d)\2(\d\d)(?!\d)", text):
        return day_of(f"{found[1]}-{found[3]}-{found[4]}")
    written = found[0] if (found := re.search(rf"(?<!\d){DATE}", text)) else ""
    numbers = [int(number) for number in re.findall(r"\d+", written)[:3]]
    if name := re.search(_MONTH, written):
        year, month, day = numbers[1], _MONTHS.index(name[0][:3].lower()) + 1, numbers[0]
    elif len(numbers) < 3:
        return ""
    elif numbers[0] > 31:
        year, month, day = numbers
    else:
        day, month, year = numbers
        if month > 12:
            day, month = month, day
        elif day <= 12 and day != month and "." not in written[:3]:
            return ""
    return day_of(f"{year}-{month:02}-{day:02}")
