"""The `waypost.*` commands, as docs/lsp.md describes them."""
