"""The user's source, for what only the whole program shows: where each name is bound and used."""

from __future__ import annotations

import ast
import linecache
import re
import sys
import warnings
from collections.abc import Iterator
from functools import lru_cache
from types import CodeType
from typing import Any

from clew.bytecode import codes
from clew.compiler.frontend.frames import is_installed
from clew.engine.origins import CLEW

FUNCTIONS = ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda
REFLECTION = r"\b(locals|globals|vars|getattr|setattr|eval|exec|__dict__|pickle|inspect)\b"
Key = tuple[Any, str]  # a function and its variable, or None and a global or an attribute


def is_users(file: str) -> bool:
    """By its path alone, unlike `is_own_file`, since this is asked of every loaded module."""
    return not (is_installed(file) or file.startswith((CLEW, "<frozen")))


def codes_on_stack() -> list[CodeType]:
    """The user's own."""
    found, frame = {}, sys._getframe().f_back
    while frame:
        found[id(frame.f_code)] = frame.f_code
        frame = frame.f_back
    return [code for code in found.values() if is_users(code.co_filename)]


def files_on_stack() -> set[str]:
    return {code.co_filename for code in codes_on_stack()}


def text_of(file: str) -> str:
    return "".join(linecache.getlines(file))


@lru_cache(64)
def parsed(text: str) -> list[Any]:
    """All the nodes of a file, each with a `parent`. It has none if it is not Python."""
    try:
        with warnings.catch_warnings(action="ignore"):
            nodes: list[Any] = [*ast.walk(ast.parse(text))]
    except (SyntaxError, ValueError):
        return []
    nodes[0].parent = None
    for node in nodes:
        for child in ast.iter_child_nodes(node):
            child.parent = node  # type: ignore[attr-defined]
    return nodes


@lru_cache(64)
def compiled(text: str) -> set[CodeType]:
    with warnings.catch_warnings(action="ignore"):
        return {*codes(compile(parsed(text)[0], "", "exec", dont_inherit=True))}


def definition_of(code: CodeType) -> Any:
    """The `def` that some code was compiled from, unless its file is gone or has changed."""
    text = text_of(code.co_filename)
    try:
        is_current = bool(parsed(text)) and code in compiled(text)
    except SyntaxError:
        return None
    for node in parsed(text) if is_current else ():
        if isinstance(node, ast.FunctionDef) and node.name == code.co_name:
            first = node.decorator_list[0] if node.decorator_list else node
            if first.lineno == code.co_firstlineno:
                return node
    return None


def is_a(node: Any, cls: type) -> bool:
    """`isinstance`, after which a type checker still lets a node have a `parent`."""
    return isinstance(node, cls)


def is_called(node: Any) -> bool:
    return getattr(node.parent, "func", None) is node


def around(node: Any) -> Iterator[Any]:
    while node := node.parent:
        yield node


def name_of(node: Any) -> str | None:
    """What a variable, attribute or parameter is called."""
    fields = {ast.Name: "id", ast.Attribute: "attr", ast.arg: "arg"}
    return getattr(node, fields[type(node)]) if type(node) in fields else None


def own_nodes(function: Any) -> Iterator[Any]:
    """Those of a function, without the insides of the functions that it defines."""
    waiting = [*ast.iter_child_nodes(function)]
    for node in waiting:
        yield node
        waiting += () if isinstance(node, FUNCTIONS) else ast.iter_child_nodes(node)


def scope_of(node: Any, name: str) -> Any:
    """The function whose variable a name is at some node, or None."""
    for function in (one for one in around(node) if isinstance(one, FUNCTIONS)):
        kinds = {type(one) for one in own_nodes(function) if binds(one, name)}
        if ast.Global in kinds:
            return None
        if kinds and ast.Nonlocal not in kinds:
            return function
    return None


def binds(node: Any, name: str) -> bool:
    if isinstance(node, ast.Global | ast.Nonlocal):
        return name in node.names
    if isinstance(node, ast.Name):
        return node.id == name and not isinstance(node.ctx, ast.Load)
    return name in (
        getattr(node, "arg", None) if type(node) is ast.arg else None,
        getattr(node, "name", None),
    )


def key_of(node: Any) -> Key:
    name = name_of(node) or node.name
    return None if isinstance(node, ast.Attribute) else scope_of(node, name), name


def passed(call: ast.Call, function: Any) -> dict[str, Any]:
    """The expression for each parameter, or none at all where that is in doubt."""
    own = function.args
    names = [one.arg for one in own.posonlyargs + own.args]
    values = dict(zip(names[::-1], own.defaults[::-1], strict=False))
    values |= {one.arg: value for one, value in zip(own.kwonlyargs, own.kw_defaults, strict=True)}
    is_static = "staticmethod" in map(name_of, function.decorator_list)
    if isinstance(function.parent, ast.ClassDef) and not is_static:
        names = names[1:]
    is_starred = any(isinstance(one, ast.Starred) for one in call.args)
    if is_starred or len(call.args) > len(names) or not all(one.arg for one in call.keywords):
        return {}
    named = {str(one.arg): one.value for one in call.keywords}
    return values | dict(zip(names, call.args, strict=False)) | named


def own_calls(function: Any) -> list[dict[str, Any]]:
    """What is `passed` by each of a `def`'s calls of itself."""
    calls = (node for node in ast.walk(function) if type(node) is ast.Call)
    return [passed(call, function) for call in calls if name_of(call.func) == function.name]


def is_undecorated(function: Any) -> bool:
    """Or decorated only so that a call still runs just its body."""
    names = {name_of(getattr(one, "func", one)) for one in function.decorator_list}
    return names <= {"fast", "staticmethod"}


def passed_on(function: Any) -> list[str]:
    """The parameters that each of a `def`'s calls of itself passes as they came."""
    nodes, calls = (ast.walk(function), own_calls(function)) if function else ((), ())
    assigned = {n.id for n in nodes if type(n) is ast.Name and type(n.ctx) is not ast.Load}
    kept = [{name for name, value in call.items() if name_of(value) == name} for call in calls]
    return sorted(set.intersection(*kept) - assigned) if kept else []


class Program:
    """The user's modules, and the notebook's cells that are running."""

    def __init__(self, code: CodeType) -> None:
        modules = [getattr(one, "__dict__", {}).get("__file__") for one in [*sys.modules.values()]]
        files = {file for file in modules if isinstance(file, str) and is_users(file)}
        self.files = files | files_on_stack() | {code.co_filename}
        self.is_interactive = not hasattr(sys.modules.get("__main__"), "__file__")
        self.texts = {*map(text_of, self.files)}

    def nodes_near(self, name: str) -> Iterator[Any]:
        """All those of the files that have a word."""
        for text in self.texts:
            yield from parsed(text) if name in text else ()

    def mentions(self, key: Key) -> list[Any]:
        scope, name = key
        nodes = ast.walk(scope) if scope else self.nodes_near(name)
        return [node for node in nodes if name_of(node) == name and key_of(node) == key]

    def definitions(self, key: Key) -> list[Any]:
        found = (node for node in self.nodes_near(key[1]) if type(node) is ast.FunctionDef)
        return [node for node in found if node.name == key[1] and key_of(node) == key]

    def may_hide(self, name: str) -> bool:
        """Whether something could be reached without its name."""
        if any(re.search(REFLECTION, text) for text in self.texts if name in text):
            return True
        imports = (node for node in self.nodes_near(name) if isinstance(node, ast.alias))
        return any(node.asname and name in (node.name, node.asname) for node in imports)
