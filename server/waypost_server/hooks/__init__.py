"""Agent hooks."""

# The worker writes the project's folder, then the answer, then closes the pipe. Each ends with
# this byte. A third says that the worker is staying on, and must not be waited for.
END = b"\0"

# An event of no host. A hook that can open the project answers it with the same word.
PROBE = "WaypostProbe"
