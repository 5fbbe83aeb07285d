"""Finding pinned code in the repository: the cache, the files and git."""
