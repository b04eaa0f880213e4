"""The protocol that every puzzle follows."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from types import FunctionType
from typing import TYPE_CHECKING, Any, ClassVar, Literal

from clew.bytecode import names_in

if TYPE_CHECKING:
    from clew.scene import Scene

State = Any
Choice = Any
Path = tuple[Choice, ...]


class Problem(ABC):
    """A puzzle whose solutions are sequences of choices.

    Every search gives the answers of this walk, started at `walk(p, p.start(), ())`:

        def walk(p, state, path):
            if p.is_solution(state):
                yield p.solution(path)
                if p.stop_at_solutions:
                    return
            for choice in list(p.choices(state)):
                if p.allows(state, choice):
                    yield from walk(p, p.extend(state, choice), (*path, choice))
                    p.retract(state, choice)
    """

    merge = False  # True promises that states are hashable values, and all that hooks depend on
    revisit = True  # False keeps `solve` and `best` from entering a state twice
    stop_at_solutions = True  # False goes on to the choices of a solution
    checkpoint_version: ClassVar[object]  # if a class has one, it stands for that class's code

    def __init_subclass__(cls, **keywords: Any) -> None:
        super().__init_subclass__(**keywords)
        # A dataclass would take the inherited hook for the default of a field `weight: list[int]`.
        with suppress(NameError):  # from annotations that are evaluated lazily
            for name in cls.__annotations__:
                if name not in vars(cls) and getattr(cls, name, 0) is vars(Problem).get(name, ...):
                    setattr(cls, name, field())

    @abstractmethod
    def start(self) -> State:
        """The state before any choice is made."""

    @abstractmethod
    def choices(self, state: State) -> Iterable[Choice]:
        """What to try next, in order. No choices means a dead end."""

    @abstractmethod
    def extend(self, state: State, choice: Choice) -> State:
        """The state after a choice."""

    @abstractmethod
    def is_solution(self, state: State) -> bool:
        """Whether the state is a solution, which usually ends its branch."""

    def allows(self, state: State, choice: Choice) -> bool:
        """Whether a choice is worth extending."""
        return True

    def retract(self, state: State, choice: Choice) -> None:  # noqa: B027 (optional)
        """Undo what `extend(state, choice)` changed in `self` or in `state`, order included."""

    def solution(self, path: Path) -> Any:
        """What the caller receives for the choices that led to a solution."""
        return path

    def cost(self, state: State) -> Any:
        """What a solution costs, for `best`."""
        raise NotImplementedError

    def bound(self, state: State) -> Any:
        """At most the cost of any solution below a state."""
        raise NotImplementedError

    def dominance(self, state: State) -> tuple[Hashable, Sequence[Any]]:
        """A key and some amounts, for `best`. Of two states with equal keys, one whose amounts
        are all `<=` the other's leads to a solution at least as cheap."""
        raise NotImplementedError

    def weight(self, state: State, choice: Choice) -> int:
        """How many symmetric branches this one stands for in a count."""
        return 1

    def for_verb(self, verb: str) -> Problem:
        """A formulation with the same answers that suits the verb of that name."""
        return self

    def ladder(self) -> dict[str, Problem]:
        """Named formulations with the same answers, from brute force to clever, for `compare`."""
        return {"as written": self}

    def tree_widths(self) -> list[int] | None:
        """For a rung of brute force: how many choices every node has at each depth, if that is
        all there is to its tree. `compare` then computes what it could never run."""
        return None

    def for_view(self, goal: str | None) -> Problem:
        """The formulation that `explore` and `watch` show for "all", "first" or "best"."""
        return self.for_verb("best") if goal == "best" else self

    def picture(self, path: Path) -> Scene | None:
        """A drawing of the position that a path reaches."""
        return None

    def label(self, path: Path) -> str:
        """A short name for the last choice of a path, for the explorer."""
        return str(path[-1])

    def state_label(self, path: Path) -> str | None:
        """Words for the explorer to show in place of the state that a path reaches."""
        return None


FLAGS = [name for name, value in vars(Problem).items() if isinstance(value, bool)]
HOOKS = [name for name, value in vars(Problem).items() if callable(value) and name[0] != "_"]

PRESENTING = {"solution", "picture"}
LABELING = {"label", "state_label", "title"}
REFORMULATING = {"for_verb", "for_view", "ladder", "tree_widths", "factors", "bundled", "methods"}
REFORMULATING |= {"up_to_cost"}
PRICES = {"cost", "bound", "dominance"}
NO_RULES = PRESENTING | LABELING | REFORMULATING  # none of which shapes a problem's own tree


Named = tuple[str, Problem]  # a formulation, after the name of its method


class Trusted(Problem):
    """A problem that promises to be free of mistakes, and so is searched without the checks.

    Its hooks depend on the path alone, its choices are values, `retract` undoes exactly what
    `extend` did, and `solution` makes a new object. Only a class that names `Trusted` among its
    bases makes the promise, which a subclass with other rules does not inherit.
    """

    # "threaded" is for hooks that spend their time outside the GIL. Only "compiled" ever compiles.
    runs: Literal["compiled", "interpreted", "threaded"] = "compiled"
    weight_of_a_solution = 1  # `count` divides the sum of the weights by it, as Burnside does

    def presents_by(self, model: Problem) -> bool:
        """For a formulation: return True if its `solution` and `picture` call those of the model
        that it was made for. It is then used even where a subclass has overridden them."""
        return False

    def factors(self) -> Iterable[Problem | Named]:
        """Independent problems whose counts multiply to the count of this one, if it has such.
        `count` takes them in turn. Pair one with a name, and `stats.method` shows that."""
        return []

    def bundled(self) -> Named | None:
        """A name and a formulation, each of whose solutions is a list of this one's, in order.
        `solutions` unpacks them, which is faster where many can be made at once."""
        return None


class Draws(Trusted):
    """A formulation for `sample` that needs no count: its solutions, in the order in which they
    are listed, are independent and uniform draws. `Preparation.current()` has the `seed`, and
    how many `draws` are wanted."""


VERBS = frozenset({"count", "solve", "solutions", "best", "sample"})


@dataclass(frozen=True)
class Method:
    """One way to search a puzzle: a row of its table. Each function takes the puzzle."""

    name: str
    make: Callable[[Any], Problem]
    verbs: Collection[str] = VERBS  # that it answers as the puzzle's own hooks do; or "tally"
    fits: Callable[[Any], object] = lambda puzzle: True  # whether it can search this one at all
    chosen: Callable[[Any, str], object] = lambda puzzle, verb: False  # by default
    shown: Callable[[Any, str | None], object] = lambda puzzle, goal: False  # by the explorer
    compared: bool = True  # whether it is a rung of the ladder


class Portfolio(Problem):
    """A puzzle with several formulations, which one table lists from plain to clever.

    A verb uses the last row that is chosen for it, or else the puzzle's own hooks.
    """

    @abstractmethod
    def methods(self) -> Sequence[Method]:
        """The table."""

    def method_for(self, verb: str) -> Method | None:
        """The row that a verb uses. A subclass with other rules has none, even through `super`."""
        if (base := author(self, "methods")) and rules_changed(self, base, verb == "best"):
            return None
        rows = (row for row in reversed(self.methods()) if verb in row.verbs)
        return next((row for row in rows if row.chosen(self, verb) and row.fits(self)), None)

    def for_verb(self, verb: str) -> Problem:
        return row.make(self) if (row := self.method_for(verb)) else self

    def up_to_cost(self, max_cost: Any) -> Problem | None:
        """For the option `max_cost`: a problem with just the solutions that cost at most that, if
        the puzzle knows a better one than itself, pruned by `bound`."""
        return None

    def for_view(self, goal: str | None) -> Problem:
        for row in reversed(self.methods()):
            if row.shown(self, goal) and row.fits(self):
                return row.make(self)
        return super().for_view(goal)

    def ladder(self) -> dict[str, Problem]:
        return {r.name: r.make(self) for r in self.methods() if r.compared and r.fits(self)}


class Wrapper(Problem):
    """Passes hooks on to another problem, and so defines just those that the other does."""

    def __init__(self, inner: Problem) -> None:
        self.inner = inner

    def start(self) -> State:
        return self.wrap(self.inner.start())

    def wrap(self, start: State) -> State:
        """Its own start, given that of the other."""
        return start


class Variant(Problem):
    """Passes on every hook that a subclass does not change, and defines those that `inner` does."""

    def __init__(self, inner: Problem) -> None:
        self.inner = inner
        vars(self).update((flag, getattr(inner, flag)) for flag in FLAGS)

    def start(self) -> State:
        return self.inner.start()

    def choices(self, state: State) -> Iterable[Choice]:
        return self.inner.choices(state)

    def extend(self, state: State, choice: Choice) -> State:
        return self.inner.extend(state, choice)

    def is_solution(self, state: State) -> bool:
        return self.inner.is_solution(state)

    def allows(self, state: State, choice: Choice) -> bool:
        return self.inner.allows(state, choice)

    def retract(self, state: State, choice: Choice) -> None:
        self.inner.retract(state, choice)

    def weight(self, state: State, choice: Choice) -> int:
        return self.inner.weight(state, choice)

    def cost(self, state: State) -> Any:
        return self.inner.cost(state)

    def bound(self, state: State) -> Any:
        return self.inner.bound(state)

    def dominance(self, state: State) -> tuple[Hashable, Sequence[Any]]:
        return self.inner.dominance(state)

    def solution(self, path: Path) -> Any:
        return self.inner.solution(path)

    def picture(self, path: Path) -> Scene | None:
        return self.inner.picture(path)


def core(problem: Problem) -> Problem:
    """The problem inside all wrappers and variants."""
    return core(problem.inner) if isinstance(problem, Wrapper | Variant) else problem


def name_of(problem: Problem) -> str:
    return type(core(problem)).__name__


def hook_of(problem: Problem, name: str) -> Any:
    """A hook, without the calls that only pass it on."""
    while isinstance(problem, Variant) and getattr(type(problem), name) is vars(Variant)[name]:
        problem = problem.inner
    return getattr(problem, name)


class Shared:
    """Data that never changes, so that a search need not save it."""


def defines(problem: Problem, hook: str) -> bool:
    """Whether a problem has its own version of an optional hook."""
    if isinstance(problem, Variant) and hook == "solution" and "solution" in vars(type(problem)):
        return True
    if isinstance(problem, Wrapper) or (isinstance(problem, Variant) and hook not in REFORMULATING):
        return defines(problem.inner, hook)
    return getattr(getattr(problem, hook), "__func__", None) is not getattr(Problem, hook)


def trusted(problem: Problem, also: Collection[str] = ()) -> Trusted | None:
    """The problem, or the one that it wraps, if its rules and any hooks `also` are trusted."""
    problem = core(problem)
    for maker in type(problem).__mro__:
        if Trusted in maker.__bases__:
            changed = overridden(problem, maker)
            is_broken = changed and (changed & {*also} or rules_changed(problem, maker))
            return None if is_broken else problem  # type: ignore[return-value]
    return None


def overridden(problem: Problem, base: type) -> set[str]:
    """The names to which a problem gives another meaning than one of its classes does."""
    inherited, fields = base.__mro__, getattr(problem, "__dict__", {})
    goes_on = fields.get("stop_at_solutions") is False and getattr(base, "stop_at_solutions", False)
    names = {"stop_at_solutions"} if goes_on else set()
    if type(problem) is base and not any(map(callable, fields.values())):
        return names
    names |= {name for cls in type(problem).__mro__ if cls not in inherited for name in vars(cls)}
    for name, value in fields.items():
        if callable(value) and callable(getattr(base, name, None)):
            names.add(name)
    return {name for name in names if hasattr(base, name) and not name.startswith(("__", "_abc"))}


def rules_changed(problem: Problem, base: type, priced: bool = True) -> bool:
    """Whether a problem overrides a hook that shapes its tree, or anything that those use."""
    if not (changed := overridden(problem, base) - NO_RULES):
        return False
    rules = {*HOOKS, *FLAGS} - NO_RULES - (set() if priced else PRICES)
    members: list[Any] = [vars(cls) for cls in type(problem).__mro__]
    waiting = [*rules]
    for name in waiting:  # which grows
        for member in [scope[name] for scope in members if name in scope]:
            function = getattr(member, "fget", None) or getattr(member, "func", None) or member
            function = getattr(function, "__func__", function)
            if isinstance(function, FunctionType):
                members += [function.__globals__] * all(
                    m is not function.__globals__ for m in members
                )
                waiting += {*names_in(function.__code__)} - {*waiting}
    return not changed.isdisjoint(waiting)


def author(problem: Problem, hook: str) -> type | None:
    """The class that a hook comes from, unless the object has its own."""
    if hook in getattr(problem, "__dict__", ()):
        return None
    names = {hook, "methods"} if isinstance(problem, Portfolio) else {hook}
    return next(cls for cls in type(problem).__mro__ if names & vars(cls).keys())


def choice_by_choice(of_choice: Callable[[Any, Choice], Any]) -> Callable[[Any, Path], Any]:
    """Makes the hook `solution` out of a method that gives one item of it for one choice.

    It marks `solution` as light, so that a listing compiles it at once with the other hooks.
    """

    def solution(self: Problem, path: Path) -> tuple[Any, ...]:
        return tuple([of_choice(self, choice) for choice in path])

    vars(solution)["of_choice"] = of_choice
    return solution


def bits(mask: int) -> Iterator[int]:
    """Yield each set bit of a mask as a power of two, lowest first.

    >>> list(bits(0b10110))
    [2, 4, 16]
    """
    if mask < 0:
        raise ValueError(f"bits({mask}) never ends: write `~taken & full`, not `~taken`")
    while mask:
        bit = mask & -mask
        yield bit
        mask ^= bit
