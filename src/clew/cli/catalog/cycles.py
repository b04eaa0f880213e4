"""The command line of `cycles`: a directed graph from a file."""

import click

from clew.formats.graphs.reading import FORMATS, read_graph
from clew.puzzles.cycles import Cycles


@click.command()
@click.argument("file", required=False)
@click.option("--max-length", type=int, metavar="N", help="Only cycles of at most N vertices.")
@click.option(
    "--format", type=click.Choice(FORMATS), help="For a list that could be read two ways."
)
def puzzle(file: str | None, max_length: int | None, format: str | None) -> Cycles:
    """Find the simple cycles of a directed graph, each once.

    FILE is an edge list, an adjacency list or DIMACS, with each arc from its first vertex to its
    second. Without one, the graph is a small example.
    """
    graph = None if file is None else read_graph(file, directed=True, format=format)
    return Cycles(graph, max_length)
