"""Records: their values, the card format, their lifecycle and their graph."""
