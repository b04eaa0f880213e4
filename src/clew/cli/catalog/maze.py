"""The arguments of `maze`."""

from pathlib import Path
from typing import Any, get_args

import click

from clew.cli.parameters import CELL, Output, Pair
from clew.puzzles.maze.route import Style
from clew.puzzles.maze.walking import Maze
from clew.results import InputError


@click.command()
@click.argument("file", required=False)
@click.option("--start", type=CELL, help="Start here instead (from 0).")
@click.option("--finish", type=CELL, help="Finish here instead.")
@click.option("--wall", default="", metavar="CHARS", help="What FILE draws walls with, such as 1.")
@click.option("--floor", default="", metavar="CHARS", help="What it draws floor with.")
@click.option(
    "--path",
    "style",
    type=click.Choice(get_args(Style)),
    default="maze",
    help="Print a path on the maze, as cells, or as moves: Straight, Left and Right.",
)
@click.option("--scenario", type=int, metavar="N", help="Which line of a .scen FILE (from 0).")
@click.option("--generate", type=Pair("ROWSxCOLS", "[xX]"), help="Carve a maze, instead of FILE.")
@click.option("--loops", default=0, metavar="N", help="Then knock down this many more walls.")
@click.option("--seed", type=int, metavar="N", help="Get the same result each time.")
@click.option("--save", type=Output(".txt", ".maze"), help="Write the carved maze to a text file.")
def puzzle(
    file: str | None,
    wall: str,
    floor: str,
    scenario: int | None,
    generate: tuple[int, int] | None,
    loops: int,
    seed: int | None,
    save: Path | None,
    **options: Any,
) -> Maze:
    """Find the paths through a maze. The best has the fewest moves.

    FILE is a drawing in +-| or in # or @, an image with a pixel for each cell, or a Moving AI map.
    Without it, a small example is used. Try --method right-hand, or --method clones.
    """
    if file is not None and generate:
        raise InputError("give FILE or --generate, not both")
    if (loops or save) and not generate:
        raise InputError("--loops and --save go with --generate")
    if file is None and (wall or floor or scenario is not None):
        raise InputError("--wall, --floor and --scenario need a FILE")
    if generate:
        maze = Maze.generate(*generate, seed=seed, loops=loops, **options)
    elif file is None:
        maze = Maze(**options)
    else:
        maze = Maze.read(file, scenario=scenario, wall=wall, floor=floor, **options)
    if save:
        maze.save(save)
    return maze
