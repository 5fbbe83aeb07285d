"""What operations take and return. Plain data: nothing here reads a file or a store."""
