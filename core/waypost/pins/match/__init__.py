"""Finding pinned code in a given text. Pure: no file, git or clock."""
