"""Proves that nobody could tell if a generator ran ahead.

That is so if it ends with the statement that loops over it, and that statement neither looks at
what the generator changes, nor changes what the generator reads or yields.
"""

from __future__ import annotations

import ast
import builtins
import inspect
import sys
import traceback
from collections import ChainMap
from collections.abc import Iterator, Mapping
from functools import lru_cache
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import Any

from clew.bytecode import is_generator
from clew.compiler.frontend.listing import listing
from clew.compiler.shapes import Region, parts
from clew.compiler.values import STORED, Kind, is_plain_class, record_fields
from clew.engine.origins import CLEW
from clew.recursion.images import Image
from clew.recursion.plan import Plan
from clew.recursion.sources import (
    around,
    codes_on_stack,
    definition_of,
    is_a,
    is_called,
    is_undecorated,
    is_users,
    name_of,
    own_nodes,
    parsed,
    text_of,
)
from clew.recursion.variables import SCALARS, levels

LAZY = {"chain", "enumerate", "filter", "islice", "map", "zip"}
EAGER = {"Counter", "all", "any", "deque", "dict", "extend", "frozenset", "join", "list", "max"}
EAGER |= {"min", "next", "set", "sorted", "sum", "tuple", "update"}
STOPPING = {"all", "any", "exit", "islice", "map", "next", "quit", "zip"}
LEAVING = ast.Break, ast.Return
READING = {name for cls in (str, int, tuple, frozenset) for name in dir(cls) if name[0] != "_"}
READING |= {"get", "items", "keys", "values"}
HARMLESS_MODULES = {"builtins", "collections", "itertools", "math", "time"}
PRYING = {"delattr", "eval", "exec", "getattr", "globals", "locals", "setattr", "vars"}
NEW = ast.Constant | ast.JoinedStr | ast.BinOp | ast.List | ast.Set | ast.Dict
NEW |= ast.ListComp | ast.SetComp | ast.DictComp


def may_run_ahead(image: Image) -> bool:
    """For the call that is being handed over. Each generator above it passes its items on."""
    plan = image.plan
    generator, running = plan.function.__code__, sys._getframe()
    if not yields_values(plan):
        return False
    for frame, line in traceback.walk_stack(running):
        code = frame.f_code
        if code.co_name.startswith("<") and code.co_name != "<module>":
            if plan.changed_data and may_catch():
                return False  # A traceback would keep the generator open, and its changes unmade.
            continue
        if not code.co_filename.startswith(CLEW):
            nodes = consuming(code, line, generator)
            if nodes is None and not may_catch():
                nodes = draining(code, line, holders(frame, running))
            if nodes is None:
                return False
            if any(isinstance(node, ast.Name) for node in nodes):
                values = ChainMap(frame.f_locals, frame.f_globals)
                if not Consumer(image, nodes, values, code, set()).is_harmless():
                    return False
            if not is_generator(code):
                return True
            generator = code
        running = frame if is_generator(code) else running
    return False


def yields_values(plan: Plan) -> bool:
    """Whether its items stay as they are, and bring none of the user's code along."""
    types = plan.types
    for part in parts(types.logged("yielded")):
        if isinstance(part, Region) and (part.written or part.type in types.instances):
            return False
        is_object = isinstance(part, Kind) and part & (Kind.MEMBER | Kind.OBJECT | Kind.CUSTOM)
        classes = {*map(type, types.atoms)} if is_object else {getattr(part, "cls", tuple)}
        if any(map(has_code, classes)):
            return False
    return True


def may_catch() -> bool:
    """Whether any of the user's code that is running has a `try` or a `with`."""
    return any(listing(code).has_handlers for code in codes_on_stack())


def holders(frame: FrameType, running: FrameType) -> frozenset[str]:
    """The variables of one frame that hold the generator of another."""
    values = ChainMap(frame.f_locals, frame.f_globals)
    names = *frame.f_code.co_names, *frame.f_code.co_varnames
    generators = {name: values[name] for name in names if inspect.isgenerator(values.get(name))}
    return frozenset(name for name, one in generators.items() if one.gi_frame is running)


@lru_cache(256)
def consuming(code: CodeType, line: int, generator: CodeType) -> list[Any] | None:
    """The nodes that run between the items of a generator, which a line must make and use up."""
    found, names = nodes_on(code, line), makers(generator)
    calls = [n for n in found if isinstance(n, ast.Call) and name_of(n.func) in names]
    if len(calls) != 1 or not is_used_up(calls[0]):
        return None
    before = {*ast.walk(calls[0])}
    return [node for node in found if node not in before]


@lru_cache(256)
def draining(code: CodeType, line: int, variables: frozenset[str]) -> list[Any] | None:
    """Likewise for a generator in a variable. That lives on, so the line must take all of it."""
    found = nodes_on(code, line)
    uses = [node for node in found if is_a(node, ast.Name) and node.id in variables]
    if len(uses) != 1 or not is_used_up(uses[0]) or is_generator(code):
        return None
    rest = [node for node in found if node is not uses[0]]
    leaving = (node for node in rest if isinstance(node, LEAVING) and node not in around(uses[0]))
    return None if any(leaving) or STOPPING & {*map(name_of, rest)} else rest


def makers(generator: CodeType) -> set[str]:
    """A generator's name, and those of the functions beside it that just return a call of it."""
    verdicts: dict[str, bool] = {}
    for function in parsed(text_of(generator.co_filename)):
        if type(function) is ast.FunctionDef:
            own = [*own_nodes(function)]
            values = [node.value for node in own if type(node) is ast.Return]
            made = {name_of(getattr(value, "func", None)) for value in values}
            is_maker = is_undecorated(function) and made == {generator.co_name}
            verdicts[function.name] = is_maker and verdicts.get(function.name, True)
    return {generator.co_name, *(name for name, is_maker in verdicts.items() if is_maker)}


def nodes_on(code: CodeType, line: int) -> list[Any]:
    if code.co_name == "<module>":
        nodes = parsed(text_of(code.co_filename))
    else:
        nodes = [*ast.walk(definition)] if (definition := definition_of(code)) else []
    roots = [root for node in nodes if isinstance(node, ast.stmt) for root in parts_on(node, line)]
    return [*{node: None for root in roots for node in ast.walk(root)}]


def parts_on(statement: Any, line: int) -> Iterator[Any]:
    """What runs of a statement that has a line, while that is waiting for an item."""
    if not hasattr(statement, "body"):
        yield from [statement] if statement.lineno <= line <= statement.end_lineno else []
    elif isinstance(statement, ast.For | ast.If | ast.While):
        head: Any = getattr(statement, "iter", None) or statement.test  # type: ignore[union-attr]
        if statement.lineno <= line <= head.end_lineno:
            yield head
            yield from [statement.target, *statement.body] if type(statement) is ast.For else []


def is_used_up(node: Any) -> bool:
    """Whether an iterator is gone when its statement ends."""
    parent = node.parent
    if isinstance(parent, ast.comprehension):
        whole = parent.parent  # type: ignore[attr-defined]
        return parent.iter is node and (type(whole) is not ast.GeneratorExp or is_used_up(whole))
    if isinstance(parent, ast.Call) and node in parent.args:
        return name_of(parent.func) in EAGER or (
            name_of(parent.func) in LAZY and is_used_up(parent)
        )
    return isinstance(parent, ast.For | ast.YieldFrom | ast.Starred)


class Consumer:
    """Some code that runs between items, and the values of the names that it does not assign."""

    def __init__(
        self,
        image: Image,
        nodes: list[Any],
        values: Mapping[str, Any],
        code: CodeType,
        seen: set[Any],
    ) -> None:
        self.image, self.nodes, self.values, self.code, self.seen = image, nodes, values, code, seen
        plan = image.plan
        self.changing = {variable.name for variable, _ in plan.types.boxes.values()}
        self.read = {variable.name for variable in plan.b.assumed.values()}
        stores = [n for n in nodes if type(n) is ast.Name and type(n.ctx) is not ast.Load]
        self.assigned = {n.id for n in stores if not isinstance(n.parent, ast.AugAssign)}  # type: ignore[attr-defined]
        self.assigned |= {n.arg for n in nodes if type(n) is ast.arg}
        old = {name_of(n) for n in nodes if type(n) is ast.arg or (n in stores and not is_new(n))}
        self.new = self.assigned - old  # and so none of the generator's

    def is_harmless(self) -> bool:
        return all(map(self.allows, self.nodes))

    def allows(self, node: Any) -> bool:
        if isinstance(node, ast.Import | ast.ImportFrom | ast.With | ast.Await | ast.Match):
            return False
        is_named = isinstance(node, ast.Name | ast.Attribute | ast.Subscript)
        return not is_named or self.allows_named(node)

    def allows_named(self, node: Any) -> bool:
        name, parent = name_of(node), node.parent
        private = {*self.code.co_varnames} - {*self.code.co_cellvars}
        is_local = is_a(node, ast.Name) and name in private
        is_stored = not isinstance(node.ctx, ast.Load)
        if not is_local and (name in self.changing or (is_stored and name in self.read)):
            return False
        if is_a(node, ast.Name):
            is_updated = isinstance(parent, ast.AugAssign) and is_stored
            return self.is_own(node) if is_updated else is_stored or self.may_read(node)
        if is_stored:
            return self.is_own(node.value)
        if is_a(node, ast.Attribute) and is_called(node):
            owner = node.value
            method = getattr(self.value(owner), node.attr, None) if is_a(owner, ast.Name) else None
            is_in_c = not inspect.ismethod(method)
            return name in READING or (is_in_c and self.is_own(node.value))
        return True

    def value(self, node: ast.Name) -> Any:
        return self.values.get(node.id, getattr(builtins, node.id, None))

    def is_own(self, node: Any) -> bool:
        """Whether an object is none that the generator reads or yields, so that it may change."""
        if not isinstance(node, ast.Name) or node.id in self.assigned - self.new:
            return False
        image, key = self.image, id(self.value(node))
        groups = *image.groups(), image.plan.folded
        return not any(key in group for group in groups) or type(self.value(node)) in (tuple, str)

    def may_read(self, node: Any) -> bool:
        """Whether a name leads to nothing that the generator changes, and to no unknown code."""
        value = self.value(node)
        if node.id in PRYING or (node.id in self.assigned and is_called(node)):
            return False
        if isinstance(value, ModuleType):
            return value.__name__ in HARMLESS_MODULES
        if type(value) is FunctionType:
            return self.may_call(value)
        if callable(value):
            return getattr(value, "__module__", None) in HARMLESS_MODULES
        written = {key for group in self.image.written().values() for key in group}
        if getattr(node.parent, "attr", None) in ("append", "add", "write"):
            return id(value) not in written and not has_code(type(value))
        return is_inert(value, written)

    def may_call(self, function: FunctionType) -> bool:
        if function in self.seen:
            return True
        self.seen.add(function)
        code = function.__code__
        if not (definition := is_users(code.co_filename) and definition_of(code)):
            return False
        cells = inspect.getclosurevars(function).nonlocals
        values = ChainMap(dict.fromkeys(code.co_varnames), cells, function.__globals__)  # type: ignore[arg-type]
        nodes = [node for part in (definition.args, *definition.body) for node in ast.walk(part)]
        return Consumer(self.image, nodes, values, code, self.seen).is_harmless()


def is_new(target: Any) -> bool:
    """Whether what is assigned to a name is surely a new object."""
    parent = target.parent
    return isinstance(parent, ast.AugAssign) or (
        isinstance(parent, ast.Assign) and isinstance(parent.value, NEW)
    )


def is_inert(root: Any, written: set[int]) -> bool:
    """Whether an object leads only to plain data, none of which has one of some ids."""
    return all(
        all(map(is_plain, {*map(type, level)})) and written.isdisjoint(map(id, level))
        for level in levels([root], is_plain)
    )


def is_plain(cls: Any) -> bool:
    is_users_own = (is_plain_class(cls) or record_fields(cls)) and not has_code(cls)
    return cls in SCALARS or cls in STORED or cls in (range, type) or bool(is_users_own)


def has_code(cls: type) -> bool:
    """Whether using an object could run the user's code with no call in sight, or by a name that
    passes for harmless."""
    return any(
        isinstance(one, property)
        or (
            name != "__init__"
            and (name.startswith("__") or name in READING)
            and (code := getattr(getattr(one, "__func__", one), "__code__", None))
            and is_users(code.co_filename)
            and code.co_filename != "<string>"
        )
        for base in cls.__mro__
        for name, one in vars(base).items()
    )
