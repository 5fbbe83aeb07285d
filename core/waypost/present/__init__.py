"""The words that several adapters share, so that they cannot disagree."""
