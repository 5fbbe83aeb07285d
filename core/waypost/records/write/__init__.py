"""Making and changing records."""
