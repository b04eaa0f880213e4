"""Runs the command line, as `clew` or `python -m clew`."""

import sys


def main() -> None:
    if sys.argv[1:2] == ["run"]:  # A script should not wait for all that the other commands import.
        from clew.recursion.script import run_script

        run_script(sys.argv[2:])
    else:
        from clew import cli

        cli.main()


if __name__ == "__main__":
    main()
