"""What a decision record's file name and title say: its number, and whether it is one at all."""

import re

from waypost.sources.adr.dates import DATE
from waypost.sources.adr.vocabulary import folded

DOCS = ("doc", "docs", "documentation")

_ADR = r"(?:[a-z]?adrs?|a?dr|decisions?)"
_ABOUT_RECORDS = """
    adr adrs madr architecture architectural decision decisions record records any markdown a an
    the of for new x n xx xxx xxxx nn nnn nnnn yyyy mm dd yyyymmdd md en de fr es pt br it ja zh
    ko ru nl minimal bare short long full simple basic default nygard light
"""
_TEMPLATES = """
    template templates tmpl tpl vorlage modele gabarit plantilla modelo modello sjabloon szablon
    skeleton boilerplate example sample шаблон テンプレート 模板 템플릿
"""
_GUIDES = """
    readme index toc summary overview log list about process guide guidelines howto how to write
    writing contributing changelog license glossary introduction intro home sidebar navigation
    agents claude backlog register registry catalog
"""
_FOLDERS = (
    r"(?:\d+ )?(?:\w+ ){0,2}(?:m?adrs?|decisions|decision (?:records?|logs?)|decisionrecords"
    r"|entscheidungen|architekturentscheidungen|decisiones|decisoes|decisioni)(?: \w+)?"
)
_PROMPTS = (
    r"\b(?:titles?|titel|titre|titulo|name|date|decisions?|describe|description|summary|short"
    r"|brief\w*|topic|what|why|your|here|insert|todo|tbd|option|explain)\b"
)
_LOGS = "log logs design technical tech key product project engineering register journal active"
_SEPARATORS = r"\-.):|/,_~·•»\u203a>→=\u2010-\u2015\u2212\u3001\u3011\uff09\uff0e\uff1a\uff5c"
# A mark that is joined to the next word, as in `.NET` or `/api`, belongs to the title.
_AFTER_A_NUMBER = rf"[{_SEPARATORS}]*(?:\s+[{_SEPARATORS}]+(?!\S)|\s+[-:\u2013\u2014](?!-))*\s*"
_FIGURE_FIRST = r"\d+(?:[.:]\d+)+ \w"
_NUMBER_FIRST = (
    r"[\[(#\u3010]?(?:(?:[A-Z][A-Z0-9]*[-_])?(?i:[a-z]?adr|adl|ad|dr|dec|decision(?: record)?"
    r"|architectur\w+ decision(?: record)?)(?:[-_][A-Za-z]{1,12}(?=[-_]))?"
    r"[-_ :#№\u2010-\u2013]*(?:(?i:no|nr)\.? ?)?\d+(?:[-.]\d+)*"
    r"[a-z]?(?![^\W_])\]?|\d+(?:[-.]\d+)*"
    rf"(?:\]|(?=[.):\u2014\u3001\uff0e\uff1a]| [{_SEPARATORS}]+ ))|0\d+(?![^\W_]))"
    rf"{_AFTER_A_NUMBER}"
)


def name_of(path: str) -> str:
    """A record's file name without its extension. `7/index.md` is named by its folder."""
    folder, _, file = path.rpartition("/")
    stem, parent = file.rpartition(".")[0], folder.rpartition("/")[2]
    is_numbered = stem.lower() == "readme" and number_of(parent) is not None
    is_page = stem.lower() in ("index", "_index") or is_numbered
    return parent if is_page and parent and not is_adr_folder(parent) else stem


def number_of(name: str) -> str | None:
    """A record's number. `0007-use-x`, `ADR-7` and `ODH-ADR-DR-0007` all have the number 7."""
    found = re.match(rf"(?:(?:\w+ )?{_ADR} ?(?:[a-z]+ )?|[a-z]{{1,4}} ?(?=0))?(\d+)", folded(name))
    return found[1].lstrip("0") or "0" if found else None


def is_adr_folder(name: str) -> bool:
    return bool(re.fullmatch(_FOLDERS, spaced(name)))


def spaced(name: str) -> str:
    """A name's folded words. `decisionLog` has two."""
    return folded(re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", name))


def unpadded(name: str) -> str:
    return re.sub(r"(?<!\d)0+(?=\d)", "", name)


def is_log(path: str) -> bool:
    """Whether a file is named like `DECISIONS.md` or `decision-log.md`."""
    name = spaced(path.rpartition("/")[2].rpartition(".")[0])
    own = _own_words(name) - {"entscheidungen", "decisiones", "decisoes", "decisioni"}
    return is_adr_folder(name) and number_of(name) is None and own.issubset(_LOGS.split())


def says_adr(name: str) -> bool:
    return bool(re.match(r"(?:\w+ )?adr ?(?:[a-z]+ )?\d|\d+ adr\b", folded(name)))


def is_template(text: str) -> bool:
    """Whether a name is a template's. `adr-template` is one; `0005-use-go-templates` is not."""
    own = _own_words(text)
    others = own.difference(_TEMPLATES.split())
    return others != own and len(others) <= (1 if number_of(text) in (None, "0") else 0)


def is_guide(name: str) -> bool:
    """An index, or a page about the records."""
    own = _own_words(name)
    return own.issubset(_GUIDES.split()) and (
        number_of(name) is None or (bool(own) and number_of(name) == "0")
    )


def is_placeholder(title: str) -> bool:
    bare = re.sub(r"(?i)^(?:adr)?[- ]*(?:[xn]{2,}|number|[{\[<]\w+[}\]>])?[-.: ]*", "", title)
    stock = (
        r"title|titel|titre|titulo|short title.*|(?:decision|adr|your) title|title (?:of|here).*"
    )
    return is_a_blank(bare) or bool(re.fullmatch(stock, folded(bare)))


def is_a_blank(text: str) -> bool:
    """Whether it only says what to write there. `[Use a queue]` was filled in."""
    if not re.fullmatch(r"(?:(?:\{+[^{}]*\}+|<[^<>]*>|\[[^\[\]]*\])[\s:.|\u2013\u2014-]*)+", text):
        return False
    return text[0] != "[" or " " not in text or bool(re.search(_PROMPTS, folded(text)))


def without_number(title: str, number: str | None = None) -> str:
    """A bare number goes only if it is the file's: `12 Factor` and `2.0 API` are words."""
    if dated := re.match(
        rf"(?:{DATE}|\[{DATE}\]|\({DATE}\))(?: ?[{_SEPARATORS}]+ |(?<=[\])]) )", title
    ):
        return title[dated.end() :]
    own = rf"\[?(?:#|[A-Z]{{1,5}}[- ]?(?=\d+\]? ?[{_SEPARATORS}]))?0*{number}\]?(?![\w-]|[./:]\d)"
    if number and (found := re.match(own + _AFTER_A_NUMBER, title)):
        return title[found.end() :]
    return re.sub(f"^{_NUMBER_FIRST}", "", title) if not re.match(_FIGURE_FIRST, title) else title


def as_title(name: str) -> str:
    """A title made from a file name, for a record that has none."""
    text = " ".join(re.sub(r"[-_]", " ", re.sub(r"(?i)^(?:adr[-_ ]?)?[\d_-]+", "", name)).split())
    return text[:1].upper() + text[1:] or name


def _own_words(text: str) -> set[str]:
    return set(re.findall(r"[^\W\d]+", folded(text))).difference(_ABOUT_RECORDS.split())
