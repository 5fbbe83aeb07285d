"""Tripwires: recognising a dead end in the code being written."""
