"""Care of the stores: health, repair, backup, migration and forgetting."""
