"""Putting Waypost's hooks and MCP server into a coding agent's settings, and taking them out."""
