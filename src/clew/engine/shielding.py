"""A problem may use a hook's name for something of its own, as in `self.weight = [3, 5]`."""

from __future__ import annotations

import inspect
from collections.abc import Iterator
from contextlib import suppress
from types import CodeType, FunctionType, MethodType
from typing import Any

from clew.bytecode import names_in, operands
from clew.problem import (
    FLAGS,
    HOOKS,
    LABELING,
    Portfolio,
    Problem,
    Trusted,
    author,
    defines,
    rules_changed,
)

SILENT_IF_LOST = "allows", "retract", "solution", "weight"
NAMES = {*HOOKS, *FLAGS}
BUILT_IN = {*Trusted.__mro__, Portfolio}


class Shield(Problem):
    """Holds the real hooks of another problem, and has the defaults for the rest."""

    def __init__(self, owner: Problem, hooks: dict[str, Any]) -> None:
        self.owner = owner
        vars(self).update(hooks)


def shielded(problem: Problem) -> Problem:
    """The problem itself, or a stand-in if a hook's or a flag's name means something else in it."""
    classes = [cls for cls in type(problem).__mro__ if cls not in BUILT_IN]
    if not (classes and isinstance(problem, Problem)):
        return problem
    methods = [
        (name, method.__code__)
        for cls in classes
        for name, method in vars(cls).items()
        if isinstance(method, FunctionType) and not NAMES.isdisjoint(names_in(method.__code__))
    ]
    # A search may assign such a field long after this look, as `start` does with a running total.
    clash = any(
        not NAMES.isdisjoint(operands(code, "STORE_ATTR"))
        for name, code in methods
        if name not in ("__init__", "__post_init__")
    )
    kept: dict[str, Any] = {}
    for name in FLAGS:
        if isinstance(flag := getattr(problem, name, None), bool):
            kept[name] = flag
        else:
            clash = True
    if any(
        name in names_in(code) and name != caller
        for caller, code in methods
        for name in ("weight", "allows", "retract")
    ):
        display = only_for_display(classes)  # which must never decide an answer
        methods = [(name, code) for name, code in methods if name not in display]
    for name in HOOKS:
        for hook in candidates(problem, name):
            if getattr(hook, "__func__", None) is getattr(Problem, name):
                break
            if is_hook(problem, name, hook, methods):
                kept[name] = hook
                break
            clash = True
    if not clash:
        return problem
    shield = type(type(problem).__name__, (Shield,), {"__module__": __name__})
    shield.__abstractmethods__ = frozenset()  # type: ignore[attr-defined]
    return shield(problem, kept)  # type: ignore[no-any-return]


def unshielded(value: Any) -> Any:
    return value.owner if isinstance(value, Shield) else value


def offers(problem: Problem, hook: str, priced: bool = True) -> bool:
    """Whether a problem has a hook such as `for_verb`, written in knowledge of its rules.

    One that is inherited speaks for the base class, and not for a subclass that adds a rule.
    """
    own = unshielded(problem)
    if not hasattr(own, hook) or (hook in HOOKS and not defines(problem, hook)):
        return False
    return not ((base := author(own, hook)) and rules_changed(own, base, priced))


def only_for_display(classes: list[type]) -> set[str]:
    """The hooks that draw and label, and the methods that only those use."""
    uses: dict[str, set[str]] = {}
    for cls in classes:
        for name, method in vars(cls).items():
            if isinstance(method, FunctionType):
                uses.setdefault(name, set()).update(names_in(method.__code__))

    def reached(names: set[str]) -> set[str]:
        more = names.union(*(uses.get(name, ()) for name in names))
        return names if more == names else reached(more)

    display = reached({*LABELING, "picture", "__repr__", "__str__"})
    return display - reached((uses.keys() - display) | ({*HOOKS} - LABELING - {"picture"}))


def candidates(problem: Problem, name: str) -> Iterator[Any]:
    """What the name gives, and then the methods that this hides."""
    found = None
    with suppress(Exception):  # a property that needs a search under way
        found = getattr(problem, name)
    yield found
    for cls in type(problem).__mro__:
        if isinstance(method := vars(cls).get(name), FunctionType):
            yield MethodType(method, problem)


def is_hook(problem: Problem, name: str, found: Any, methods: list[tuple[str, CodeType]]) -> bool:
    """Whether what a hook's name gives is that hook, and not a field or a helper.

    `methods` are the problem's own, which may use the name as they would a helper's.
    """
    if not callable(found):
        return False
    wanted = getattr(Problem, name).__code__.co_argcount
    arguments = getattr(getattr(found, "__code__", None), "co_argcount", None)
    if name != "weight" and type(found) is MethodType and arguments == wanted:
        return True
    called = any(caller != name and name in names_in(code) for caller, code in methods)
    if name in Problem.__abstractmethods__ or (name in SILENT_IF_LOST and not called):
        return True  # if its parameters are wrong, Python says so
    try:
        signature = inspect.signature(found)
        signature.bind(*range(wanted - 1))
    except ValueError:  # it has no signature
        return True
    except TypeError:
        return False
    if name == "weight":  # the weight of an edge takes two arguments as well
        extend = getattr(type(problem).extend, "__code__", Problem.extend.__code__)
        return next(iter(signature.parameters)) in ("state", *extend.co_varnames[1:2])
    return True
