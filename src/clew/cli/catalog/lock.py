"""The command line of `lock`: its dials and its combination."""

import re

import click

from clew.cli.parameters import is_viewed
from clew.puzzles.lock import Lock
from clew.results import InputError


@click.command()
@click.option("--dials", type=int, metavar="N", help="How many dials. [default: 3]")
@click.option("--positions", type=int, metavar="N", help="On each, from 0. [default: 60]")
@click.option("--combination", metavar="A,B,C", help="What opens it. [default: an arbitrary one]")
@click.option("--clicks", is_flag=True, help="Each dial clicks when it is right.")
def puzzle(dials: int | None, positions: int | None, combination: str | None, clicks: bool) -> Lock:
    """Open a combination lock, by trying everything or by listening for clicks.

    One combination opens it. See the work with --stats, or with the verb compare. To explore
    or watch, a silent lock with no combination has 6 positions unless given.
    """
    numbers = None if combination is None else parse_combination(combination)
    if positions is None:
        positions = 6 if is_viewed() and not (numbers or clicks) else 60
    if dials is None:
        dials = len(numbers) if numbers else 3
    return Lock(dials, positions, combination=numbers, clicks=clicks)


def parse_combination(text: str) -> list[int]:
    if not re.fullmatch(r"\d{1,9}(( *[-,;] *| +)\d{1,9})*", text.strip()):
        raise InputError(f"{text!r} is not a combination such as 17,42,8")
    return [int(number) for number in re.findall(r"\d+", text)]
