"""What a card stores about pinned code, and how that is encoded."""
