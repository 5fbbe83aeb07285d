"""A source text as pins see it: its blocks, its names and its code without formatting."""
