"""Hearing which secrets an operation took out of its input."""

from waypost.privacy.removals import removals

__all__ = ["removals"]
