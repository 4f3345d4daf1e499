"""`python -m haengma` is the `haengma` command."""

from haengma.tools.cli import main

if __name__ == "__main__":
    main()
