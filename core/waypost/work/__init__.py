"""Work state: checkpoints, notes and activity, private and bound to a branch."""
