"""Syntax trees, from ast-grep. They find symbols and patterns; no stored hash depends on them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from waypost.repo.text.languages import language_of
from waypost.repo.text.source import SourceText

if TYPE_CHECKING:
    from ast_grep_py import SgNode as Node

__all__ = ["Node", "parse"]


def parse(source: SourceText) -> Node | None:
    """The root of the file's tree, or None for a language with no grammar."""
    grammar = language_of(source.path).grammar
    if grammar is None:
        return None
    from ast_grep_py import SgRoot

    return SgRoot(source.text.encode(errors="replace").decode(), grammar).root()
