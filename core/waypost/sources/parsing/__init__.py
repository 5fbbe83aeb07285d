"""Reading other people's JSON, YAML and prose."""
