"""The key of a tally, where it is given by the name of a method."""

from clew.engine.shielding import unshielded
from clew.engine.variants import Key
from clew.problem import HOOKS, Portfolio, Problem, author, core, defines, name_of, overridden
from clew.results import InputError, Stats


def for_tally(problem: Problem, key: Key | str | None) -> tuple[str, Problem]:
    """A function is for the problem's own states, but a row may have a method of the same name."""
    own = unshielded(problem)
    if isinstance(own, Portfolio) and isinstance(key, str) and (row := own.method_for("tally")):
        is_changed = key in overridden(own, author(own, "methods") or type(own))
        if not is_changed and key in keys_of(found := row.make(own)):
            return row.name, found
    return Stats.method, own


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
    key = getattr(unshielded(core(problem)), name, None)
    if not callable(key) or (name in HOOKS and not defines(problem, name)):
        known = ", ".join(sorted({*keys_of(asked), *keys_of(problem), *keys_in_table(asked)}))
        hint = f"it has {known}" if known else "write one that takes a state"
        raise InputError(f"{name_of(asked)} has no method {name!r} to tally by: {hint}")
    return key  # type: ignore[no-any-return]


def keys_in_table(problem: Problem) -> list[str]:
    row = isinstance(own := unshielded(problem), Portfolio) and own.method_for("tally")
    return keys_of(row.make(own)) if row else []
