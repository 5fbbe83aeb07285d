"""Waypost: a repository's memory."""

__version__ = "0.1.0"
