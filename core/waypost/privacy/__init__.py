"""Privacy: ignore rules, the secret filter, and making text safe to show."""
