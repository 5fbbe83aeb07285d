"""Records that arrive from JSON Lines or from another tool's store, and leave as JSON Lines."""
