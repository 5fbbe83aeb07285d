"""Dead ends mined from reverted commits."""
