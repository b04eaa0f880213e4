"""The command line of `change`, and how it reads amounts of money."""

import re
from typing import NamedTuple

import click

from clew.cli.parameters import is_viewed
from clew.puzzles.change import Change
from clew.puzzles.change.purse import MAX_DIGITS, US_COINS
from clew.results import InputError

MONEY = re.compile(
    r"(?P<before>[$€£])? ?(?P<whole>\d+|[1-9]\d{0,2}(?:[,_ ]\d{3})+)?(?:\.(?P<cents>\d\d?))?"
    r" ?(?:(?P<after>[$€£])|(?P<small>[c¢p]))?",
    re.IGNORECASE,
)


class Money(NamedTuple):
    """An amount, and how it was written."""

    text: str
    cents: int
    large: bool  # written in dollars, or the like
    bare: bool  # written with no sign of its unit


@click.command()
@click.argument("amount", default=lambda: "30c" if is_viewed() else "100c")
@click.option(
    "--coins",
    default=",".join(map(str, US_COINS)),
    show_default=True,
    metavar="LIST",
    help="Their values. 25:3 means only three of 25.",
)
@click.option("--supply", type=int, metavar="N", help="How many of each other coin there are.")
def puzzle(amount: str, coins: str, supply: int | None) -> Change:
    """Pay AMOUNT exactly, in coins. The best way has the fewest.

    AMOUNT is in cents (100), or in dollars (1.00 or '$1'), and is 100 unless given; 30 to
    explore or watch.
    """
    total = parse_money(amount)
    purse = [parse_coin(text, supply) for text in re.split(r"[,;\s]+", coins) if text]
    if not purse:
        raise InputError("--coins has no coins: list them, as in 1,5,10")
    if any(coin.large for coin, _ in purse):
        for money in total, *(coin for coin, _ in purse):
            if money.bare and money.cents:
                raise InputError(
                    f"some coins are in dollars, so {money.text} could be dollars or cents: "
                    f"write {money.text}.00 or {money.text}c"
                )
    supplies: dict[int, int | None] = {}
    for coin, number in purse:
        if coin.cents in supplies:
            raise InputError(
                f"the coin {coin.text} is given twice: give it once, or {coin.text}:2 for just two"
            )
        supplies[coin.cents] = number
    return Change(total.cents, supplies)


def parse_money(text: str) -> Money:
    if len(text) > 2 * MAX_DIGITS:
        raise InputError(f"an amount is over the limit of {MAX_DIGITS} digits")
    match = MONEY.fullmatch(text.strip())
    large = bool(match and (match["before"] or match["after"] or match["cents"]))
    if not match or not (match["whole"] or match["cents"]) or (large and match["small"]):
        raise InputError(f"{text!r} is not an amount such as 100, 1.00 or $1 (in single quotes)")
    whole = int(re.sub(r"\D", "", match["whole"] or "0"))
    cents = 100 * whole + int((match["cents"] or "").ljust(2, "0")) if large else whole
    return Money(text, cents, large, bare=not (large or match["small"]))


def parse_coin(text: str, supply: int | None) -> tuple[Money, int | None]:
    """A coin and its supply: its own, as in 25:3, or else the given one."""
    value, colon, number = text.partition(":")
    if "x" in text.lower() or (colon and not re.fullmatch(r"\d{1,100}", number)):
        raise InputError(f"{text!r} is not a coin with its supply, such as 25:3 for three of 25")
    return parse_money(value), int(number) if colon else supply
