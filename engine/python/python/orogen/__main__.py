"""The `orogen` command."""

import signal
import sys

from . import _native


def main() -> int:
    """Run the command line, and return its exit status."""
    # Python's handler would only take note of Ctrl-C, and wait for the command to end.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.run_command(["orogen", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
