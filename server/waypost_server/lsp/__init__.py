"""The language server. It converts between the core's values and LSP, and holds no rules."""
