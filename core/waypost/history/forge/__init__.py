"""Reading pull requests from GitHub. Nothing here is imported until a person turns that on."""
