import click

from clew.models.cover.model import ExactCover
from clew.puzzles.cover import EXAMPLE, parse_cover, read_cover


@click.command()
@click.argument("file", required=False)
def puzzle(file: str | None) -> ExactCover:
    """Choose options that cover every item exactly once.

    FILE is in Knuth's DLX format: a line of items, then one option a line. Without it, the
    problem is a small example.
    """
    return parse_cover(EXAMPLE) if file is None else read_cover(file)
