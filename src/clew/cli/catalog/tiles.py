"""The command line of `tiles`: a file of tiles and the rule for matching edges."""

from typing import Any, get_args

import click

from clew.cli.parameters import Pair
from clew.puzzles import Tiles
from clew.puzzles.tiles.matching import Match


@click.command()
@click.argument("file", required=False)
@click.option(
    "--match",
    type=click.Choice(get_args(Match), case_sensitive=False),
    help="Which edges may touch: 3 and -3, ant head and ant tail, A and a, or the same.",
)
@click.option("--board", type=Pair("ROWSxCOLS", "[xX]"), help="[default: a square]")
@click.option("--border/--no-border", default=None, help="Edges labeled 0 face outward.")
@click.option(
    "--all", "raw", is_flag=True, help="Tell apart turns of the board, and identical tiles."
)
def puzzle(file: str | None, raw: bool, **options: Any) -> Tiles:
    """Lay square tiles on a board so that touching edges match.

    FILE has one tile a line, as its four edges clockwise; without it, there is a puzzle of nine
    squares. The rule and the border are inferred when the file leaves no doubt. A solution on one
    line gives each row's (tile, quarter turns clockwise), with tiles counted from 0.
    """
    if file is None:
        return Tiles(distinct=not raw, **options)
    return Tiles.read(file, distinct=not raw, **options)
