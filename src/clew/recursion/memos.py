"""Functions that remember their results, in a dict or table or by `functools.cache`.

Handing over their calls one by one would copy the whole memo each time. So the outermost call in
progress is made again, compiled, just to fill the memo. Python then finishes with hits alone.
That is the same, if a hit gives what the call would, and the function changes nothing else.
"""

from __future__ import annotations

import ast
import gc
import sys
from types import FrameType, FunctionType
from typing import Any

from clew.bytecode import codes, is_generator, operands, parameter_names
from clew.caches import LRU_CACHE, limit_of, table_of
from clew.compiler.shapes import is_mutable, parts, regions
from clew.compiler.values import SETS
from clew.engine.origins import CLEW
from clew.recursion.plan import Plan
from clew.recursion.sources import definition_of, is_a, name_of, own_calls
from clew.results import NotCompilable


def outermost_call(function: FunctionType) -> tuple[tuple[Any, ...], int] | None:
    """If it has a memo, the arguments of its first call on the stack, and how far up that is."""
    code, names = function.__code__, {*parameter_names(function.__code__)}
    is_cached = bool(tables_of(function))
    memo = None if is_cached else memo_of(definition_of(code))
    rebound = names.intersection(operands(code, "STORE_FAST", "STORE_DEREF", "DELETE_FAST"))
    if is_generator(code) or not (is_cached or memo) or rebound - {memo}:
        return None
    frame: FrameType | None = sys._getframe()
    own, found, distance, steps = {*codes(code)}, None, 0, 0
    while frame and (frame.f_code in own or frame.f_code.co_filename.startswith(CLEW)):
        steps += frame.f_code in own
        if frame.f_code is code:
            found, distance = frame, steps
        frame = frame.f_back
    values = found.f_locals if found else {}
    return tuple(values[name] for name in parameter_names(code) if found), distance


def tables_of(function: FunctionType) -> list[Any]:
    """Those of the caches without a limit that the function may call itself through."""
    cells = gc.get_referents(*function.__closure__ or ())
    named = [function.__globals__.get(name) for name in function.__qualname__.split(".")[:1]]
    named += [vars(one).get(function.__name__) for one in named if isinstance(one, type)]
    caches = [one for one in cells + named if type(one) is LRU_CACHE and limit_of(one) is None]
    return [table_of(one) for one in caches if one.__wrapped__ is function]


def changes_only_memo(plan: Plan) -> bool:
    """Whether all that it changes is one table, of values that no caller could change."""
    tables = plan.changed_data
    if any(region.type in SETS for table in tables for region in regions(table)):
        raise NotCompilable(f"{plan.line} keeps sets in its memo, which Python hashes as fast")
    if any(map(plan.is_steady, tables_of(plan.function))):  # The one table would be another.
        return False
    results = parts(plan.types.logged("result"))
    return len(tables) == 1 and not plan.b.prints and not any(map(is_mutable, results))


def memo_of(function: Any) -> str | None:
    """The name of a table that a `def` uses in just this way:

    if key in memo: return memo[key]
    ...
    memo[key] = result; return result
    """
    nodes: list[Any] = [*ast.walk(function)] if function else []
    stores = [n for n in nodes if is_a(n, ast.Subscript) and type(n.ctx) is ast.Store]
    if len({*map(ast.unparse, stores)}) != 1 or not all(map(is_returned, stores)):
        return None
    slot, table, keys = ast.unparse(stores[0]), stores[0], list[Any]()
    while is_a(table, ast.Subscript):
        table, keys = table.value, [*keys, table.slice]
    name = name_of(table)
    for node in (n for n in nodes if name_of(n) == name and type(n) is not ast.arg):
        while is_a(node.parent, ast.Subscript) and node.parent.value is node:
            node = node.parent
        if not (node in stores or is_hit(node, slot) or is_passed_on(node, function)):
            return None
    varying = {
        parameter
        for call in own_calls(function)
        for parameter, value in (call or {"": None}).items()
        if name_of(value) != parameter
    }
    return name if varying <= {part for key in keys for part in names_in_key(key, nodes)} else None


def names_in_key(key: Any, nodes: list[Any]) -> set[str]:
    """The variables whose whole values are in a key."""
    if type(key) is ast.Tuple:
        return {name for item in key.elts for name in names_in_key(item, nodes)}
    if type(key) is not ast.Name:
        return set()
    stores = [n for n in nodes if name_of(n) == key.id and type(getattr(n, "ctx", 0)) is ast.Store]
    if len(stores) == 1 and type(stores[0].parent) is ast.Assign:
        return names_in_key(stores[0].parent.value, [n for n in nodes if n is not stores[0]])
    return set() if stores else {key.id}


def next_statement(statement: Any) -> Any:
    """The one that surely runs after it, if any."""
    parent = statement.parent
    block = parent.body if statement in parent.body else getattr(parent, "orelse", [statement])
    if statement is not block[-1]:
        return block[block.index(statement) + 1]
    return next_statement(parent) if type(parent) is ast.If else None


def returns(statement: Any, *texts: str) -> bool:
    return type(statement) is ast.Return and ast.unparse(statement.value or ast.Pass()) in texts


def is_returned(store: Any) -> bool:
    """Whether what is stored is at once the function's result."""
    if type(statement := store.parent) is not ast.Assign:
        return False
    same = [*statement.targets]
    same += [statement.value] if type(statement.value) in (ast.Name, ast.Constant) else []
    return returns(next_statement(statement), *map(ast.unparse, same))


def is_hit(node: Any, slot: str) -> bool:
    """Whether a mention of the table only returns the entry, or asks whether to."""
    test, text = node.parent, ast.unparse(node)
    if not (is_a(test, ast.Compare) and is_a(test.parent, ast.If)):
        return returns(test, slot)
    asked = f"{text}[{ast.unparse(test.left).strip('()')}]"
    is_blank = all(type(part) is not ast.Name for part in ast.walk(test.comparators[0]))
    if slot not in (asked, text) or (slot == text and not is_blank):
        return text != slot and ast.unparse(test) == f"{text} is None"
    branch = test.parent
    is_miss = isinstance(test.ops[0], ast.NotIn | ast.Eq | ast.Is) and not branch.orelse
    return returns(next_statement(branch) if is_miss else branch.body[0], slot)


def is_passed_on(node: Any, function: Any) -> bool:
    """Or is made, as in `memo = {}`."""
    call = node.parent.parent if is_a(node.parent, ast.keyword) else node.parent
    is_made = type(call) is ast.Assign and ast.unparse(call.value) == "{}"
    is_own = type(call) is ast.Call and name_of(call.func) == function.name
    return type(node) is ast.Name and (is_made or is_own)
