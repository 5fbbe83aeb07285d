"""The commands, a module for each job. `cli/menu.py` says which module has which."""
