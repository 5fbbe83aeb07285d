"""The repository: git, watching, source text and its tokens."""
