"""The `waypost` command."""

import sys


def main() -> None:
    words = sys.argv[1:]
    folder = "."
    while len(words) > 1 and words[0] == "-C":
        folder, words = words[1], words[2:]
    if words[:1] == ["hook"] and not {"-h", "--help"}.intersection(words):
        # Before argparse: it is slow to import, and its exit status of 2 would block the agent.
        from waypost_server.hooks.entry import run_hook

        run_hook(words[1:], folder)
    from waypost_server.cli.app import run

    sys.exit(run(words, folder))
