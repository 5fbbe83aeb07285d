"""What a coding agent is told, and when. One set of rules for every host."""
