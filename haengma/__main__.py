"""The `haengma` command, which is also `python -m haengma`."""

import atexit
import gc
import sys

from haengma.tools import cli


def main() -> None:
    """Run the command line, in a process of its own."""
    # The libraries make a great many objects that live to the end. Searching those for cycles, as
    # they come and on the way out, would take a fifth of a short command's time.
    gc.disable()  # until the command begins
    atexit.register(gc.freeze)
    if sys.argv[2:] in (["-h"], ["--help"]):
        from haengma.tools.quick_help import mock_library

        mock_library()
    cli.main()


if __name__ == "__main__":
    main()
