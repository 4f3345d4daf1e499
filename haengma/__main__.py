"""The `haengma` command, which is also `python -m haengma`."""

import sys

from haengma.tools import cli


def main() -> None:
    """Run the command line, in a process of its own."""
    if sys.argv[2:] in (["-h"], ["--help"]):
        from haengma.tools.quick_help import mock_library

        mock_library()
    cli.main()


if __name__ == "__main__":
    main()
