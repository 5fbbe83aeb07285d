"""What git remembers: the commits that explain some lines. It is evidence, and never a record."""
