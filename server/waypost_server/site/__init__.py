"""The static site of a team's memory."""
