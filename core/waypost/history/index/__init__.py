"""The index through which words find commits. It is a cache, which all worktrees share."""
