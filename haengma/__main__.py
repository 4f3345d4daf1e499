"""The `haengma` command, which is also `python -m haengma`."""

import atexit
import gc

from haengma.tools import cli


def main() -> None:
    """Run the command line, in a process of its own."""
    gc.disable()  # until the command begins, for the reason that `lifetime.importing` gives
    atexit.register(gc.freeze)  # nor is there any need to collect on the way out
    cli.main()


if __name__ == "__main__":
    main()
