"""The index of all records, and keeping it fresh."""
