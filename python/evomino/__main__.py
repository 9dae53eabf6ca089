"""The `evomino` command."""

import signal
import sys

from . import _native


def main() -> int:
    """Run the command line, and return its exit status."""
    # The command handles Ctrl-C itself. Python's handler would add a traceback.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.main(["evomino", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
