"""The LMDB stores. Nothing here knows what a record is."""
