"""The `waypost` command."""

import gc
import os
import sys

_LONG_LIVED = (["lsp"], ["mcp"], ["watch"])


def main() -> None:
    if "_ARGCOMPLETE" in os.environ:  # a shell asks how a command line may go on
        from waypost_server.cli.completion import complete

        complete()
    words = sys.argv[1:]
    folder = "."
    while len(words) > 1 and words[0] == "-C":
        folder, words = words[1], words[2:]
    one_shot = words[:1] not in _LONG_LIVED
    if one_shot:
        gc.disable()  # collecting, and tidying up at exit, would be a tenth of its time
    if words[:1] == ["hook"] and not {"-h", "--help"}.intersection(words):
        # Before argparse: it is slow to import, and its exit status of 2 would block the agent.
        from waypost_server.hooks.entry import run_hook

        run_hook(words[1:], folder)
    from waypost_server.cli.app import run

    status = run(words, folder)
    (os._exit if one_shot else sys.exit)(status)
