"""What a function says, without its comments, layout, docstring or annotations."""

from __future__ import annotations

import ast
import linecache
import re
import sys
import warnings
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import accumulate
from types import CodeType, FunctionType
from typing import Any

from clew.bytecode import codes

IGNORED = {"ctx", "kind", "annotation", "returns", "type_comment", "type_params", "simple"}
Definition = ast.FunctionDef | ast.Lambda


def bytecode(code: CodeType) -> str:
    """The same only within one version of Python."""
    import dis

    def operand(value: Any) -> str:
        if isinstance(value, frozenset):
            return repr(sorted(map(repr, value)))
        return bytecode(value) if isinstance(value, CodeType) else repr(value)

    return repr([(step.opname, operand(step.argval)) for step in dis.get_instructions(code)])


def words(code: CodeType) -> set[str]:
    """Those in its strings, which `eval` or `globals` may take for names."""
    texts = (item for each in codes(code) for item in each.co_consts if isinstance(item, str))
    return {word for text in texts for word in re.findall(r"\w+", text)}


def imported_by(function: FunctionType) -> Iterator[str]:
    """Run the imports inside a function, and name the modules and packages that they need."""
    import dis

    for code in codes(function.__code__):
        steps = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
        for at in [at for at, step in enumerate(steps) if step.opname == "IMPORT_NAME"]:
            dots, members, name = (step.argval for step in steps[at - 2 : at + 1])
            with suppress(ImportError):
                module = __import__(name, function.__globals__, None, members, dots)
                words = (module.__name__ if members else name).split(".")
                packages = [*accumulate(words, "{}.{}".format)]
                inside = [f"{packages[-1]}.{member}" for member in members or ()]
                yield from filter(sys.modules.__contains__, packages + inside)


def syntax(code: CodeType, namespace: dict[str, Any]) -> str | None:
    """The same in every Python. None if there is no source, or it was edited after it ran."""
    linecache.checkcache(code.co_filename)
    definitions, compiled = parse("".join(linecache.getlines(code.co_filename, namespace)))
    place = code.co_name, code.co_firstlineno
    if bytecode(code) not in map(bytecode, compiled.get(place, ())):
        return None
    found = definitions.get(place, [])
    if len(found) > 1:  # lambdas on one line
        starts = [(line, at) for line, _, at, end in code.co_positions() if line and end]
        found = [node for node in found if all(covers(node, start) for start in starts)][-1:]
    return outline(found[0]) if found else None


def covers(node: Any, start: tuple[Any, Any]) -> bool:
    return bool((node.lineno, node.col_offset) <= start < (node.end_lineno, node.end_col_offset))


@lru_cache(maxsize=8)
def parse(text: str) -> tuple[dict[Any, list[Definition]], dict[Any, list[CodeType]]]:
    """A file's functions by name and first line, outermost first: as syntax and as code."""
    definitions: dict[Any, list[Definition]] = {}
    compiled: dict[Any, list[CodeType]] = {}
    with suppress(SyntaxError, ValueError), warnings.catch_warnings(action="ignore"):
        tree = ast.parse(text)
        for code in codes(compile(tree, "", "exec", dont_inherit=True)):
            compiled.setdefault((code.co_name, code.co_firstlineno), []).append(code)
        for node in ast.walk(tree):
            if isinstance(node, Definition):
                line = min(part.lineno for part in [node, *getattr(node, "decorator_list", ())])
                definitions.setdefault((getattr(node, "name", "<lambda>"), line), []).append(node)
    return definitions, compiled


def outline(node: Any) -> str:
    """Like `ast.dump`, but without the empty fields that each new Python adds."""
    if isinstance(node, list):
        return f"[{','.join(outline(item) for item in node if not is_idle(item))}]"
    if isinstance(node, ast.Constant):
        return ascii(node.value)
    if isinstance(node, ast.JoinedStr):
        return "f" + outline([part for part in node.values if getattr(part, "value", 0) != ""])
    if isinstance(node, ast.AnnAssign):
        return outline(ast.Assign([node.target], node.value or ast.Constant(None)))
    if not isinstance(node, ast.AST):
        return ascii(node)
    shown = [
        f"{name}={outline(value)}"
        for name, value in sorted(ast.iter_fields(node))
        if name not in IGNORED and value not in (None, [])
    ]
    return f"{type(node).__name__}({','.join(shown)})"


def is_idle(node: Any) -> bool:
    is_text = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    return is_text or (isinstance(node, ast.AnnAssign) and node.value is None)
