"""The command line of `cycles`: a graph from a file."""

import click

from clew.cli.graph_options import direction_option, format_option
from clew.formats.graphs.reading import read_graph
from clew.puzzles.cycles import Cycles


@click.command()
@click.argument("file", required=False)
@click.option("--min-length", type=int, metavar="N", help="Only cycles of at least N vertices.")
@click.option("--max-length", type=int, metavar="N", help="Only cycles of at most N vertices.")
@direction_option
@format_option
def puzzle(
    file: str | None, directed: bool | None, format: str | None, **lengths: int | None
) -> Cycles:
    """Find the simple cycles of a graph, each once.

    FILE is a graph, as for color. In a list that gives no direction, each pair is an arc from its
    first vertex to its second. Without a file, the graph is a small example.
    """
    if file is None:
        return Cycles(None, directed=directed, **lengths)
    graph = read_graph(file, directed=directed, default=True, format=format)
    return Cycles(graph, directed=directed, **lengths)
