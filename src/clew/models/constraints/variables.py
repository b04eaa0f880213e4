"""Variables and their values, by number. A literal is one value of one variable."""

import inspect
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from types import FunctionType
from typing import Any

from clew.models.sets import steady
from clew.problem import Shared
from clew.results import InputError

MAX_VALUES = 1_000_000  # in all the domains together
Scope = tuple[int, ...]


class Kinds:
    """Numbers values so that equal ones get the same number, even if they have no hash."""

    def __init__(self) -> None:
        self.hashed: dict[Hashable, int] = {}
        self.others: list[Any] = []

    def number(self, value: Any) -> int:
        with suppress(TypeError):
            return self.hashed.setdefault(value, len(self.hashed))
        for at, other in enumerate(self.others):
            with suppress(ValueError):  # arrays do not say whether they are equal
                if other is value or other == value:
                    return ~at
        self.others.append(value)
        return -len(self.others)


class Variables(Shared):
    """A model's variables and their values, numbered so that a search handles only ints."""

    def __init__(self, domains: Mapping[Any, Iterable[Any]]) -> None:
        self.names = list(domains)
        self.numbers = {name: number for number, name in enumerate(self.names)}
        self.values: list[Any] = []  # of each literal
        self.owners: list[int] = []
        self.literals: list[range] = []  # of each variable
        self.whole: list[bool] = []  # whether its values are ints, which then ascend
        for name, domain in domains.items():
            values = self.listed(name, domain, MAX_VALUES - len(self.values))
            self.literals.append(range(len(self.values), len(self.values) + len(values)))
            self.values += values
            self.owners += [self.numbers[name]] * len(values)
        self.pairs = [(self.names[v], x) for v, x in zip(self.owners, self.values, strict=True)]

    def listed(self, name: Any, domain: Iterable[Any], room: int) -> list[Any]:
        """The next variable's values, having noted whether they are `whole`."""
        values = distinct(name, domain, room)
        self.whole.append(set(map(type, values)) <= {int, bool})
        return sorted(values) if self.whole[-1] else values

    def is_wide(self, variable: int) -> bool:
        """Whether its values are never listed."""
        return False

    def candidates(self, variable: int, values: Iterable[Any]) -> Iterable[int]:
        """At least those of its literals that equal one of some values."""
        return self.literals[variable]

    def is_name(self, name: object) -> bool:
        with suppress(TypeError):
            return name in self.numbers
        return False

    def lookup(self, names: Iterable[Any]) -> Scope:
        """Numbers for a list of names, or for one name. A string may be several of one letter,
        and a tuple is one name only if it is not a list of them."""
        if isinstance(names, str):
            alone = self.is_name(names) or not all(map(self.is_name, names))
        elif isinstance(names, tuple):
            alone = self.is_name(names) and not all(map(self.is_name, names))
        else:
            alone = not isinstance(names, Iterable)
        names = [names] if alone else steady(names)
        with suppress(KeyError, TypeError):
            return tuple(map(self.numbers.__getitem__, names))
        name = next(name for name in names if not self.is_name(name))
        raise InputError(f"there is no variable named {name!r}")

    def scope(self, names: Iterable[Any]) -> Scope:
        scope = self.lookup(names)
        if len(set(scope)) < len(scope):
            twice = next(v for at, v in enumerate(scope) if v in scope[:at])
            raise InputError(f"the variable {self.names[twice]!r} is named twice")
        return scope

    def bind(
        self, function: Callable[..., Any], names: Iterable[Any] | None
    ) -> tuple[Scope, Callable[..., Any]]:
        """A function's variables, each once, and a way to call it with their values in order."""
        if not callable(function):
            raise InputError(f"{function!r} is not a function: write one, as in lambda a, b: a < b")
        if names is not None:
            given = self.lookup(ordered(names))
            if takes(function, len(given)) and len(set(given)) == len(given):
                return given, function
        title = getattr(function, "__name__", type(function).__name__)
        try:
            signature = inspect.signature(function)
        except ValueError:
            signature = None
        if names is None:
            return self.bind_by_name(function, title, signature)
        try:
            if signature:
                signature.bind(*given)
        except TypeError as error:
            raise InputError(
                f"{title} must take one argument for each of its {len(given)} variables: {error}"
            ) from None
        scope = tuple(dict.fromkeys(given))
        if scope == given:
            return scope, function
        places = [scope.index(variable) for variable in given]
        return scope, lambda *values: function(*(values[place] for place in places))

    def bind_by_name(
        self, function: Callable[..., Any], title: str, signature: inspect.Signature | None
    ) -> tuple[Scope, Callable[..., Any]]:
        """As `bind`, where the function's parameters name its variables."""
        advice = "list its variables, which it then receives in that order"
        parameters = list(signature.parameters.values()) if signature else []
        if not signature or any(p.kind in (p.VAR_POSITIONAL, p.VAR_KEYWORD) for p in parameters):
            raise InputError(f"{title} does not name all its parameters: {advice}")
        for p in parameters:
            if p.default is p.empty and p.name not in self.numbers:
                raise InputError(
                    f"the parameter {p.name!r} of {title} is not a variable: rename it, or {advice}"
                )
            if p.default is not p.empty and p.name in self.numbers:
                raise InputError(
                    f"the parameter {p.name!r} of {title} has a default and is also a variable: "
                    f"{advice}"
                )
        wanted = [p for p in parameters if p.default is p.empty]
        keywords = [p.name for p in wanted if p.kind is p.KEYWORD_ONLY]
        cut = len(wanted) - len(keywords)

        def call(*values: Any) -> Any:
            return function(*values[:cut], **dict(zip(keywords, values[cut:], strict=True)))

        return self.lookup([p.name for p in wanted]), call if keywords else function

    def values_of(self, literals: Sequence[int]) -> list[Any]:
        return [self.values[literal] for literal in literals]


def takes(function: Callable[..., Any], count: int) -> bool:
    """Whether it is plain that a function takes so many arguments. A signature is slow to make."""
    if type(function) is not FunctionType or vars(function) or function.__code__.co_kwonlyargcount:
        return False
    return 0 <= function.__code__.co_argcount - count <= len(function.__defaults__ or ())


def ordered(things: Iterable[Any]) -> Iterable[Any]:
    """Names or values that are matched with others by position."""
    if isinstance(things, set | frozenset) and len(things) > 1:
        raise InputError(f"a set has no order, so make a list of {things!r}")
    return things


def distinct(name: Any, domain: Iterable[Any], room: int) -> list[Any]:
    """A domain's values without repeats. Raises if it has more than `room`."""
    if not isinstance(domain, Iterable):
        raise InputError(f"the domain of {name!r} must be a collection of values, not {domain!r}")
    domain = domain.tolist() if hasattr(domain, "tolist") else domain
    values = list(
        islice(steady(domain) if isinstance(domain, set | frozenset) else domain, room + 1)
    )
    if len(values) > room:
        raise InputError(f"with {name!r}, the domains pass the limit of {MAX_VALUES:,} values")
    if isinstance(domain, range):
        return values
    kinds = Kinds()
    return list({(type(value), kinds.number(value)): value for value in values}.values())
