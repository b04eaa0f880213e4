"""Runs the command line, as `python -m clew`."""

from clew.cli import main

main()
