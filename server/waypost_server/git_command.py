"""`git waypost`: how an agent host starts a Waypost that is not on its PATH.

Git finds it as the program `git-waypost`, or else through an alias in the clone's own config.
"""

import sys

from waypost_server import main as program


def main() -> None:
    # Any other command would slip past the hosts' rules that ask before `waypost verify`.
    if sys.argv[1:2] not in (["hook"], ["mcp"]):
        sys.stderr.write("`git waypost` only starts `hook` and `mcp`. Run `waypost` itself.\n")
        sys.exit(2)
    program.main()


if __name__ == "__main__":
    main()
