"""Reads an item written "x:red", as in a file."""

from collections.abc import Hashable
from typing import Any

from clew.results import InputError

ADVICE = "give the option as a dict from items to colors, or declare this item"


class ColorReader:
    """Splits "x:red" into a secondary item and its color, unless that is ambiguous."""

    def __init__(self, secondary: list[Hashable], options: list[Any]) -> None:
        self.names = {item for item in secondary if isinstance(item, str)}
        self.lookalikes = {str(item) for item in secondary if not isinstance(item, str)}
        # Text cannot say whether "1" is the color 1 that another option has.
        self.unclear = {
            (item, str(color))
            for option in options
            if type(option) is dict
            for item, color in option.items()
            if color is not None and not isinstance(color, str)
        }

    def option(self, option: Any, texts: set[str]) -> dict[Hashable, Any]:
        """`texts` are the items that have a colon and were not declared."""
        colors: dict[Hashable, Any] = {}
        for given in option:
            item, color = self.split(given) if given in texts else (given, None)
            if type(option) is dict and option[given] is not None:
                if color:
                    raise InputError(f"the item {given!r} has two colors")
                color = option[given]
            if item in colors:
                raise InputError(f"the item {item!r} is repeated")
            colors[item] = color
        return colors

    def split(self, text: str) -> tuple[str, str | None]:
        cuts = [(text[:at], text[at + 1 :]) for at, mark in enumerate(text) if mark == ":"]
        found = [cut for cut in cuts if cut[0] in self.names or cut[0] in self.lookalikes]
        if not found:
            return text, None
        (item, color), *others = found
        if others or item in self.lookalikes or (item, color) in self.unclear:
            raise InputError(f"{text!r} could be read in two ways: {ADVICE}")
        if not color:
            raise InputError(f"{text!r} has no color after its colon")
        return item, color
