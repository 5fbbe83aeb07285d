"""Sources: git history, ADRs and other tools' formats."""
