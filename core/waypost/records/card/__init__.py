"""The card: one record as a Markdown file."""
