"""What a change means for the project's memory: the report for whoever reviews it."""
