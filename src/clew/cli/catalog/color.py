"""The arguments of `color`."""

import click

from clew.cli.graph_options import format_option
from clew.cli.output import say
from clew.formats.graphs.reading import read_graph
from clew.puzzles.color.puzzle import Coloring


@click.command()
@click.argument("file", required=False)
@click.option(
    "--colors", type=int, metavar="K", help="How many there are. `best` finds the fewest."
)
@click.option("--ignore-loops", is_flag=True, help="Let a vertex be its own neighbor.")
@format_option
def puzzle(
    file: str | None, colors: int | None, ignore_loops: bool, format: str | None
) -> Coloring:
    """Color a map or graph so that neighbors differ.

    FILE is an edge list, an adjacency list or matrix, DIMACS, GraphML, DOT, GeoJSON or another
    graph format. Without one, the map is Australia, with 3 colors unless given.
    """
    if file is None:
        return Coloring(colors=3 if colors is None else colors)
    graph = read_graph(file, directed=False, format=format)
    problem = Coloring(graph, colors, ignore_loops=ignore_loops)
    if problem.obstacle:
        say(f"{problem.obstacle}, so there is no coloring; --ignore-loops overlooks that")
    return problem
