"""Thin adapters over the core. Everything in this package is internal."""
