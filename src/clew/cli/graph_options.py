"""The options of every puzzle that reads a graph."""

import click

from clew.formats.graphs.reading import FORMATS

format_option = click.option(
    "--format", type=click.Choice(FORMATS), help="For a list that could be read two ways."
)
direction_option = click.option(
    "--directed/--undirected", default=None, help="Whatever the file says of direction."
)
