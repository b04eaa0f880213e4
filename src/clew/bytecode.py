"""Reads from bytecode how a function uses names."""

import dis
import functools
import inspect
from collections.abc import Iterable, Iterator
from itertools import pairwise
from types import CodeType

LOADS = "LOAD_ATTR", "LOAD_GLOBAL", "LOAD_DEREF", "LOAD_NAME", "LOAD_METHOD"
METHOD = "LOAD_ATTR", "LOAD_METHOD"
STORES = "STORE_ATTR", "STORE_GLOBAL", "STORE_DEREF", "STORE_SUBSCR"
METHODS = dict.fromkeys(["append", "add", "extend", "update"], "add")
METHODS |= dict.fromkeys(["remove", "discard"], "remove")
METHODS["pop"] = "take"
METHODS |= dict.fromkeys(["get", "setdefault", "isdisjoint"], "test")
TALLIES = "len", "sorted", "min", "max"
SEES_ORDER = frozenset({"read", "take"})
SEES_KEYS = SEES_ORDER | {"tally", "test"}  # even those that a defaultdict was only asked for
NO_RETURN = "{} can only return None or False: it needs a `return True`"
RETURNS = "RETURN_VALUE", "RETURN_CONST"
ANY_USE = SEES_KEYS | {"look up"}  # that gets something out


def codes(code: CodeType) -> Iterator[CodeType]:
    """A function's code, and that of the functions and comprehensions inside it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from codes(constant)


def parameter_names(code: CodeType) -> tuple[str, ...]:
    """The positional ones, the keyword-only ones, and then the starred ones."""
    starred = code.co_flags & (inspect.CO_VARARGS | inspect.CO_VARKEYWORDS)
    return code.co_varnames[: code.co_argcount + code.co_kwonlyargcount + starred.bit_count()]


def is_generator(code: CodeType) -> bool:
    return bool(code.co_flags & inspect.CO_GENERATOR)


def is_async(code: CodeType) -> bool:
    return bool(code.co_flags & (inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR))


def constant_results(function: object) -> set[str]:
    """All that a function can return, as text, if those are constants and None may be one."""
    code = getattr(function, "__code__", None)
    if not isinstance(code, CodeType) or is_generator(code) or None not in code.co_consts:
        return set()
    results = [
        last if last.opname == "RETURN_CONST" or last.is_jump_target else before
        for before, last in pairwise(instructions(code))
        if last.opname in RETURNS
    ]
    are_constant = all("_CONST" in step.opname for step in results)
    return {step.argrepr for step in results} if are_constant else set()


def lacks_return_true(test: object) -> bool:
    """Whether a function can only give None or False, because its last `return` is missing."""
    return constant_results(test) - {"False"} == {"None"}


@functools.lru_cache(maxsize=4096)
def names_in(code: CodeType) -> tuple[str, ...]:
    """The globals, attributes and modules that a function mentions."""
    return tuple(dict.fromkeys(name for part in codes(code) for name in part.co_names))


@functools.lru_cache(maxsize=4096)
def operands(code: CodeType, *operations: str) -> tuple[str, ...]:
    """The names to which a function applies any of the operations."""
    wanted = {dis.opmap[name] for name in operations}
    parts = [part for part in codes(code) if not wanted.isdisjoint(part.co_code[::2])]
    steps = (step for part in parts for step in dis.get_instructions(part))
    return tuple(dict.fromkeys(step.argval for step in steps if step.opcode in wanted))


def is_only_written(name: str, functions: Iterable[CodeType]) -> bool:
    """Whether code assigns to a name or adds to it, as to a counter or a log, and does no more."""
    found = all_uses(name, functions)
    return bool(found) and found <= {"write", "add"}


def is_changed(name: str, functions: Iterable[CodeType]) -> bool:
    """Whether code is seen to change what a name holds. It could also do so through an alias."""
    return bool(all_uses(name, functions) - {"read", "look up", "tally", "test"})


def is_never_used_to(uses: frozenset[str], name: str, functions: Iterable[CodeType]) -> bool:
    """Whether code uses a name, but in none of these ways."""
    found = all_uses(name, functions)
    return bool(found) and found.isdisjoint(uses)


def all_uses(name: str, functions: Iterable[CodeType]) -> set[str]:
    def mentions(code: CodeType) -> bool:
        return any(
            name in (*c.co_names, *c.co_freevars, *c.co_cellvars, *c.co_consts) for c in codes(code)
        )

    return {use for code in filter(mentions, functions) for use in uses_of(code).get(name, ())}


@functools.lru_cache(maxsize=4096)
def uses_of(function: CodeType) -> dict[str, set[str]]:
    """How a function uses each name: to "write" in it, "add" to it, "remove" or "take" from it,
    "look up" one key, "test" for one, "tally" them all, or "read" it in any other way."""
    found: dict[str, set[str]] = {}
    for code in codes(function):
        steps = [*dis.get_instructions(code)]
        targets = {start(step) for step in steps if step.opname in STORES} - {None}
        indexed = {start(s) for s in steps if "SUBSCR" in s.opname or s.argrepr == "[]"} - {None}
        for at, (step, following) in enumerate(pairwise(steps)):
            if step.opname in LOADS + STORES and isinstance(step.argval, str):
                # The load in `self.calls += 1` starts where the target of its store does.
                use = (
                    "write"
                    if start(step) in targets
                    else METHODS.get(str(following.argval), "read")
                )
                if use == "read" and following.opname == "CONTAINS_OP":
                    use = "test"
                # In `self.counts.most_common()[0]` it is the method's result that is indexed.
                elif use == "read" and start(step) in indexed and following.opname not in METHOD:
                    use = "look up"
                elif use == "read" and is_tallied(steps, at):
                    use = "tally"
                found.setdefault(step.argval, set()).add(use)
        for text in code.co_consts:  # as for `getattr`
            if isinstance(text, str):
                found.setdefault(text, set()).add("read")
    return found


def is_tallied(steps: list[dis.Instruction], at: int) -> bool:
    """Whether a field is the one argument of a builtin that sees no order, as in `len(self.x)`."""
    if at < 2 or steps[at].opname != "LOAD_ATTR":
        return False
    function, owner, _, call = steps[at - 2 : at + 2]
    is_builtin = function.opname == "LOAD_GLOBAL" and function.argval in TALLIES
    is_variable = owner.opname.startswith(("LOAD_FAST", "LOAD_DEREF")) and type(owner.argval) is str
    return is_builtin and is_variable and call.opname in ("PRECALL", "CALL") and call.arg == 1


@functools.lru_cache(maxsize=256)
def instructions(code: CodeType) -> list[dis.Instruction]:
    return [*dis.get_instructions(code)]


def start(step: dis.Instruction) -> tuple[int | None, int] | None:
    """Where an instruction's expression starts in the source, if Python has kept that."""
    place = step.positions
    return (place.lineno, place.col_offset) if place and place.col_offset is not None else None
