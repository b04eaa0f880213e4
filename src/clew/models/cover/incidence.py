"""Checks the items and options of an exact cover, and numbers them."""

import operator
from collections.abc import Hashable, Iterable, Mapping
from functools import cached_property
from itertools import chain
from typing import Any

from clew.models.cover.colors import ColorReader
from clew.models.matrices import ones_of
from clew.models.sets import steady
from clew.problem import Path, Shared
from clew.results import InputError

Option = Iterable[Hashable]  # or a dict from items to colors


class OptionError(InputError):
    """A mistake in one option, whose `position` lets a file's reader name the line."""

    def __init__(self, position: int, name: object, cause: str) -> None:
        super().__init__(position, name, cause)
        self.position, self.name, self.cause = position, name, cause

    def __str__(self) -> str:
        return f"option {self.name!r}: {self.cause}"


class Incidence(Shared):
    """Which items each option has, with both as numbers.

    The primary items are numbered first. `entries[option]` maps each of an option's items to
    its color, which is 0 for none.
    """

    def __init__(
        self,
        options: Iterable[Option] | Mapping[Any, Option],
        primary: Iterable[Hashable] | None,
        secondary: Iterable[Hashable],
    ) -> None:
        if not isinstance(options, Iterable) or isinstance(options, str):
            raise InputError(f"the options must be a list, a dict or a matrix, not {options!r}")
        named = options.items() if isinstance(options, Mapping) else enumerate(options)
        self.names: list[Any] = []
        listed: list[Any] = []
        for name, option in named:
            if type(option) not in (list, tuple, dict):
                if not isinstance(option, Iterable):
                    raise OptionError(len(listed), name, f"{option!r} is not a collection of items")
                option = dict(option) if isinstance(option, Mapping) else steady(option)
            self.names.append(name)
            listed.append(option)
        secondary = declared("secondary", secondary, listed)
        times = primary if isinstance(primary, Mapping) else {}
        primary = None if primary is None else declared("primary", primary, listed)
        try:
            if secondary:
                listed = self.with_colors(listed, primary or (), secondary)
            if primary is None:
                optional = set(secondary)
                met = dict.fromkeys(item for option in listed for item in option)
                primary = [item for item in met if item not in optional]
            self.items = [*primary, *secondary]
            self.numbers = {item: number for number, item in enumerate(self.items)}
        except TypeError as error:
            raise InputError(f"items must be hashable: {error}") from None
        if len(self.numbers) < len(self.items):
            twice = next(item for at, item in enumerate(self.items) if self.numbers[item] != at)
            raise InputError(f"the item {twice!r} is declared twice")
        self.primaries = len(self.items) - len(secondary)
        self.colors: dict[Hashable, int] = {None: 0}
        self.entries = [self.numbered(at, option) for at, option in enumerate(listed)]
        self.least, self.most = [1] * self.primaries, [1] * self.primaries
        for number, item in enumerate(times):
            # A bound past the number of options says no more than one just past it.
            ends = [min(end, len(listed) + 1) for end in bounds(item, times[item])]
            self.least[number], self.most[number] = ends

    def with_colors(
        self, options: list[Any], primary: Iterable[Hashable], secondary: list[Hashable]
    ) -> list[Any]:
        """The options, with each "x:red" as the secondary item x in that color."""
        undeclared = set(chain.from_iterable(options)).difference(primary, secondary)
        texts = {item for item in undeclared if isinstance(item, str) and ":" in item}
        if not texts:
            return options
        reader, read = ColorReader(secondary, options), options[:]
        for at, option in enumerate(options):
            try:
                read[at] = option if texts.isdisjoint(option) else reader.option(option, texts)
            except InputError as error:
                raise OptionError(at, self.names[at], str(error)) from None
        return read

    def named(self, path: Path) -> list[Any]:
        """The names of the options on a path, in the order given."""
        names = self.names
        return [names[option] for option in sorted(path) if option < len(names)]

    def numbered(self, position: int, option: Any) -> dict[int, int]:
        """An option as a dict from its items' numbers to its colors' numbers."""

        def error(cause: str) -> OptionError:
            return OptionError(position, self.names[position], cause)

        try:
            entries = dict.fromkeys(map(self.numbers.__getitem__, option), 0)
            for item, color in option.items() if type(option) is dict else ():
                entries[self.numbers[item]] = self.colors.setdefault(color, len(self.colors))
                if color is not None and self.numbers[item] < self.primaries:
                    raise error(f"the item {item!r} has a color, but it is not secondary")
        except KeyError as unknown:
            raise error(f"the item {unknown.args[0]!r} is unknown") from None
        except TypeError as cause:
            raise error(f"items and colors must be hashable: {cause}") from None
        if len(entries) < len(option):
            twice = next(item for at, item in enumerate(option) if item in option[:at])
            hint = " (for rows of 0 and 1, use from_matrix)" * (set(option) <= {0, 1})
            raise error(f"the item {twice!r} is repeated{hint}")
        return entries

    def usable(self) -> list[int]:
        """The options that have a primary item, and none that must not be covered."""
        barred = {item for item, most in enumerate(self.most) if not most}
        return [
            option
            for option, entries in enumerate(self.entries)
            if entries and min(entries) < self.primaries and barred.isdisjoint(entries)
        ]

    def has_multiplicities(self) -> bool:
        return not {*self.least, *self.most} <= {1}

    def is_plain(self) -> bool:
        return len(self.colors) == 1 and not self.has_multiplicities()


class Reordered(Incidence):
    """Options from a set whose order differs between processes. They are searched in a steady
    order, but named by their positions in the set, which are all that the caller can know."""

    def __init__(
        self, options: Any, primary: Iterable[Hashable] | None, secondary: Iterable[Hashable]
    ) -> None:
        self.given = options
        super().__init__(steady(options), primary, secondary)
        self.positions  # noqa: B018 (before the set can change, or be pickled)
        del self.given

    @cached_property
    def positions(self) -> list[int]:
        """Not a field, so that a checkpoint does not take them for part of the problem."""
        given = {option: at for at, option in enumerate(self.given)}
        return [given[option] for option in steady(self.given)]

    def named(self, path: Path) -> list[Any]:
        return sorted(self.positions[option] for option in super().named(path))


def bounds(item: Hashable, times: Any) -> tuple[int, int]:
    """The least and the most times that an item may be covered."""
    if isinstance(times, range) and times.step == 1:
        times = times.start, times.stop - 1
    try:
        least, most = map(operator.index, times if isinstance(times, tuple | list) else [times] * 2)
    except (TypeError, ValueError):
        least, most = 1, 0
    if not 0 <= least <= most:
        raise InputError(
            f"the item {item!r} cannot be covered {times!r} times: "
            "give a whole number from 0 up, or a pair of the least and the most"
        )
    return least, most


def declared(kind: str, items: Iterable[Hashable], options: Iterable[Option] = ()) -> list[Any]:
    """A string is its letters, unless it is an item itself."""
    if not isinstance(items, Iterable):
        raise InputError(f"{kind} must be a collection of items, not {items!r}")
    alone = isinstance(items, str) and any(
        items in option or any(str(item).startswith(f"{items}:") for item in option)
        for option in options
    )
    return [items] if alone else steady(items)


def matrix_cover(
    matrix: Any, primary: Iterable[Hashable] | None, secondary: Iterable[Hashable]
) -> tuple[list[list[int]], Iterable[Hashable], list[Hashable]]:
    """The columns that hold a 1 in each row, then the primary and the secondary columns."""
    rows, width = ones_of(matrix)
    secondary = declared("secondary", secondary)
    if primary is None:
        primary = sorted(set(range(width)).difference(secondary))
    return rows, primary, secondary
