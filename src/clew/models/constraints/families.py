"""A family is the functions that one `lambda` or `def` has made with different constants."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from types import CodeType, FunctionType
from typing import Any

Test = Callable[..., Any]
Constants = tuple[Any, ...]


def constants_of(test: Test) -> tuple[Hashable, Constants]:
    """What tells a function's code, and the values of its closure and then its defaults."""
    if type(test) is FunctionType and not test.__kwdefaults__:
        with suppress(ValueError):  # from a variable that is not yet assigned
            cells = [cell.cell_contents for cell in test.__closure__ or ()]
            return (id(test.__code__), id(test.__globals__)), (*cells, *(test.__defaults__ or ()))
    return id(test), ()


def kind_of(constant: Any) -> Hashable:
    """The same for the constants that can lie in one list of compiled code."""
    if type(constant) is tuple:
        return tuple(map(kind_of, constant))
    return type(constant).__name__ if type(constant) in (int, bool, float, str) else id(constant)


def family_of(test: Test, arity: int) -> Hashable:
    code, constants = constants_of(test)
    return code, arity, kind_of(constants)


def asker(tests: list[Any], arity: int) -> tuple[Test, list[Constants]]:
    """`ask` and `own`, such that `ask(own[at], values)` is `tests[at](*values)`.

    Compiled code can make a closure, but cannot change one. So `ask` is written to make a lambda
    with the same free variables as the family, whose code then takes that lambda's place. The dots
    keep its own names apart from the user's.
    """
    test, each = tests[0], [constants_of(test)[1] for test in tests]
    varying = [at for at, own in enumerate(zip(*each, strict=True)) if len({*map(id, own)}) > 1]
    arguments = [f"value·{at}" for at in range(arity)]
    lines, callee = [f"[{', '.join(arguments)}] = values·"], "test·"
    if varying:
        code = test.__code__
        free, count = code.co_freevars, len(test.__defaults__ or ())
        defaults = [f"default·{at}" for at in range(count)]
        for at, name in enumerate([*free, *defaults]):
            source = f"own·[{varying.index(at)}]" if at in varying else f"shared·[{at}]"
            lines.append(f"{name} = {source}")
        arguments += defaults[arity + count - code.co_argcount :]
        callee = f"(lambda: [{', '.join(free)}])"
    lines.append(f"return {callee}({', '.join(arguments)})")
    scope: dict[str, Any] = {}
    exec(
        f"def make(test·, shared·):\n def ask(own·, values·): {'; '.join(lines)}\n return ask",
        scope,
    )
    ask = scope["make"](test, each[0])
    if varying:
        consts = [code if type(item) is CodeType else item for item in ask.__code__.co_consts]
        swapped = ask.__code__.replace(co_consts=tuple(consts))
        ask = FunctionType(swapped, test.__globals__, closure=ask.__closure__)
    return ask, [tuple(own[at] for at in varying) or (0,) for own in each]
