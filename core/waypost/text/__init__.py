"""Source text: its lines, tokens, language and symbols."""
