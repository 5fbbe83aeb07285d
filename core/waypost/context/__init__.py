"""Context: search, ranking, and compiling a manifest within a budget."""
