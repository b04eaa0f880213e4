"""The key of a tally, where it is given by the name of a method."""

from clew.engine.shielding import is_default, unshielded
from clew.engine.variants import Key
from clew.problem import HOOKS, Portfolio, Problem, author, core, defines, name_of, overridden
from clew.results import InputError, Stats
from clew.search.run import warn

SHAPING = "start", "choices", "allows", "extend", "is_solution"
BY_LISTING = "to group its solutions in your own way, use Counter(map(key, clew.solutions(p)))"


def has_private_states(problem: Problem) -> bool:
    """Whether it is a built-in puzzle or model, with no rule of the user's to show its states."""
    own = unshielded(problem)
    homes = [getattr(getattr(problem, name), "__module__", "") or "" for name in SHAPING]
    is_model = isinstance(own, Portfolio) or homes[0].startswith("clew.models.")
    return is_model and all(home.startswith("clew.") for home in homes)


def warn_of_private_states(problem: Problem, key: Key | str) -> None:
    """A function that is meant for solutions would give figures for something else."""
    if not isinstance(key, str) and has_private_states(problem):
        reason = f"a key is given states, and those of {name_of(problem)} are private"
        warn(f"{reason}: {BY_LISTING}", UserWarning)


def for_tally(problem: Problem, key: Key | str | None) -> tuple[str, Problem]:
    """A function is for the problem's own states, but a row may have a method of the same name."""
    own = unshielded(problem)
    row = isinstance(own, Portfolio) and isinstance(key, str) and own.method_for("tally")
    if row and shares_key(own, found := row.make(own), key):
        return row.name, found
    return Stats.method, own


def shares_key(own: Problem, found: Problem, key: Key | str | None) -> bool:
    """Whether a key means in a formulation what it means in the puzzle itself."""
    return isinstance(key, str) and key in keys_of(found) and not is_changed(own, key)


def is_changed(own: Problem, name: str) -> bool:
    """Whether a subclass of a puzzle has its own version of a key."""
    is_puzzle = isinstance(own, Portfolio)
    return is_puzzle and name in overridden(own, author(own, "methods") or type(own))


def keys_of(problem: Problem) -> list[str]:
    """The names of the methods that take just a `state`, and are not among the rules."""
    cls = type(unshielded(core(problem)))
    return [
        name
        for name in dir(cls)
        if (code := getattr(getattr(cls, name, None), "__code__", None))
        if code.co_varnames[1 : code.co_argcount] == ("state",) and name[0] != "_"
        if name not in HOOKS
    ] + ["cost"] * defines(problem, "cost")


def key_named(problem: Problem, name: str, asked: Problem) -> Key:
    """The method that a formulation of the problem asked has for the key of a tally."""
    own, searched = unshielded(asked), unshielded(core(problem))
    if not isinstance(searched, type(own)) and is_changed(own, name):
        raise InputError(f"{name_of(asked)} has its own {name!r}, so tally by it without a method")
    key = getattr(searched, name, None)
    if not callable(key) or (name in HOOKS and is_default(name, key)):
        known = ", ".join(sorted({*keys_of(asked), *keys_of(problem), *keys_in_table(asked)}))
        advice = BY_LISTING if has_private_states(asked) else "write one that takes a state"
        hint = f"it has {known}" if known else advice
        raise InputError(f"{name_of(asked)} has no method {name!r} to tally by: {hint}")
    return key  # type: ignore[no-any-return]


def keys_in_table(problem: Problem) -> list[str]:
    row = isinstance(own := unshielded(problem), Portfolio) and own.method_for("tally")
    return keys_of(row.make(own)) if row else []
