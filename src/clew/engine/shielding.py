"""A problem may use a hook's name for something of its own, as in `self.weight = [3, 5]`."""

from __future__ import annotations

import inspect
from collections.abc import Iterator
from types import CodeType, FunctionType, MethodType
from typing import Any
from weakref import WeakSet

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
    trusted,
)

TREE_HOOKS = "allows", "retract", "weight"  # the optional ones that decide a count
SILENT_IF_LOST = *TREE_HOOKS, "solution"
NAMES = {*HOOKS, *FLAGS}
PARAMETERS = {name: getattr(Problem, name).__code__.co_argcount for name in HOOKS}
BUILT_IN = {*Trusted.__mro__, Portfolio}
CLEARED: WeakSet[type] = WeakSet()  # trusted classes with no such name, which need no second look
Methods = list[tuple[str, CodeType]]


class Shield(Problem):
    """Holds the real hooks of another problem, and has the defaults for the rest."""

    def __init__(self, owner: Problem, hooks: dict[str, Any]) -> None:
        self.owner = owner
        vars(self).update(hooks)


def shielded(problem: Problem) -> Problem:
    """The problem itself, or a stand-in if a hook's or a flag's name means something else in it."""
    has_no_such_field = NAMES.isdisjoint(getattr(problem, "__dict__", NAMES))
    if has_no_such_field and type(problem) in CLEARED:
        return problem
    classes = [cls for cls in type(problem).__mro__ if cls not in BUILT_IN]
    if not (classes and isinstance(problem, Problem)):
        return problem
    methods = [
        (name, code)
        for cls in classes
        for name, method in vars(cls).items()
        if type(method) is FunctionType and mentions_a_hook(code := method.__code__)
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
    for name in HOOKS:
        try:
            hook = getattr(problem, name)
        except Exception:  # a property that needs a search under way
            hook = None
        if not is_plainly_hook(name, hook):
            helpers = without_display(methods, classes)
            hooks = [hook, *hidden_methods(problem, name)]
            found = next(h for h in hooks if is_hook(problem, name, h, helpers))
            clash, hook = clash or found is not hook, found
        kept[name] = hook
    if not clash:
        if has_no_such_field and trusted(problem):
            CLEARED.add(type(problem))
        return problem
    shield = type(type(problem).__name__, (Shield,), {"__module__": __name__})
    shield.__abstractmethods__ = frozenset()  # type: ignore[attr-defined]
    own = {name: hook for name, hook in kept.items() if not is_default(name, hook)}
    return shield(problem, own)  # type: ignore[no-any-return]


def mentions_a_hook(code: CodeType) -> bool:
    has_inner_code = CodeType in map(type, code.co_consts)
    return not NAMES.isdisjoint(names_in(code) if has_inner_code else code.co_names)


def is_default(name: str, found: Any) -> bool:
    return getattr(found, "__func__", None) is getattr(Problem, name)


def is_plainly_hook(name: str, found: Any) -> bool:
    """Whether it is a method with the hook's parameters, and cannot be a helper with those."""
    code = getattr(found.__func__, "__code__", None) if type(found) is MethodType else None
    fits = code and code.co_argcount == PARAMETERS[name]
    return bool(fits) and (name not in ("weight", "dominance") or is_default(name, found))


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


def without_display(methods: Methods, classes: list[type]) -> Methods:
    """Leave out the hooks that draw and label, and all that only those use: they decide nothing."""
    if not any(n in names_in(code) and n != name for name, code in methods for n in TREE_HOOKS):
        return methods
    uses: dict[str, set[str]] = {}
    for cls in classes:
        for name, method in vars(cls).items():
            if isinstance(method, FunctionType):
                uses.setdefault(name, set()).update(names_in(method.__code__))

    def reached(names: set[str]) -> set[str]:
        more = names.union(*(uses.get(name, ()) for name in names))
        return names if more == names else reached(more)

    display = reached({*LABELING, "picture", "__repr__", "__str__"})
    display -= reached((uses.keys() - display) | ({*HOOKS} - LABELING - {"picture"}))
    return [(name, code) for name, code in methods if name not in display]


def hidden_methods(problem: Problem, name: str) -> Iterator[Any]:
    """Every class's method of that name, down to the default."""
    for cls in type(problem).__mro__:
        if isinstance(method := vars(cls).get(name), FunctionType):
            yield MethodType(method, problem)


def is_hook(problem: Problem, name: str, found: Any, methods: Methods) -> bool:
    """Whether what a hook's name gives is that hook, and not a field or a helper.

    `methods` are the problem's own, which may use the name as they would a helper's.
    """
    if not callable(found):
        return False
    if is_plainly_hook(name, found):
        return True
    called = any(caller != name and name in names_in(code) for caller, code in methods)
    if name == "dominance" and called:  # Only the search has a use for the hook.
        return False
    if name in Problem.__abstractmethods__ or (name in SILENT_IF_LOST and not called):
        return True  # if its parameters are wrong, Python says so
    try:
        signature = inspect.signature(found)
        signature.bind(*range(PARAMETERS[name] - 1))
    except ValueError:  # it has no signature
        return True
    except TypeError:
        return False
    if name == "weight":  # the weight of an edge takes two arguments as well
        extend = getattr(type(problem).extend, "__code__", Problem.extend.__code__)
        return next(iter(signature.parameters)) in ("state", *extend.co_varnames[1:2])
    return True
