"""Pins: capturing a place in code, and finding it again."""
