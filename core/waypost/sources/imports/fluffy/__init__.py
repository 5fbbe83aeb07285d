"""The importer for fluffy-context."""
