"""Reads from bytecode how a function uses names."""

import dis
import functools
from collections.abc import Iterable, Iterator
from itertools import pairwise
from types import CodeType

LOADS = "LOAD_ATTR", "LOAD_GLOBAL", "LOAD_DEREF", "LOAD_NAME", "LOAD_METHOD"
STORES = "STORE_ATTR", "STORE_GLOBAL", "STORE_DEREF", "STORE_SUBSCR"
ADDING = "append", "add", "extend", "update"


def codes(code: CodeType) -> Iterator[CodeType]:
    """A function's code, and that of the functions and comprehensions inside it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from codes(constant)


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
    written = False
    for code in (part for function in functions for part in codes(function)):
        if name in code.co_consts:  # as for `getattr`
            return False
        if name not in (*code.co_names, *code.co_freevars, *code.co_cellvars):
            continue
        steps = instructions(code)
        targets = {start(step) for step in steps if step.opname in STORES} - {None}
        for step, following in pairwise(steps):
            if step.argval == name and step.opname in LOADS + STORES:
                # The load in `self.calls += 1` starts where the target of its store does.
                if start(step) not in targets and following.argval not in ADDING:
                    return False
                written = True
    return written


@functools.lru_cache(maxsize=256)
def instructions(code: CodeType) -> list[dis.Instruction]:
    return [*dis.get_instructions(code)]


def start(step: dis.Instruction) -> tuple[int | None, int] | None:
    """Where an instruction's expression starts in the source, if Python has kept that."""
    place = step.positions
    return (place.lineno, place.col_offset) if place and place.col_offset is not None else None
