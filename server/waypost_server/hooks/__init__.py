"""Agent hooks."""
