"""Proves that a program never sees the order of some sets, so that they may be bit sets.

It follows each name that holds one: to all that is ever put there, and to all that is done with
it. A name's depth is the number of subscripts that lead from it to a set.
"""

from __future__ import annotations

import ast
from typing import Any

from clew.recursion.sources import (
    Key,
    Program,
    is_a,
    is_called,
    is_undecorated,
    key_of,
    name_of,
    passed,
)

CHANGES = {
    "add",
    "clear",
    "difference_update",
    "discard",
    "intersection_update",
    "remove",
    "update",
}
QUESTIONS = {"isdisjoint", "issubset", "issuperset"}
COMBINATIONS = {"copy", "difference", "intersection", "symmetric_difference", "union"}
OPERATORS = ast.BitOr, ast.BitAnd, ast.BitXor, ast.Sub
TESTS = ast.If, ast.While, ast.IfExp, ast.Assert


class SetFlow:
    """Each method says whether all is well."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.depths: dict[Key, int] = {}

    def follow(self, key: Key, depth: int) -> bool:
        if key in self.depths:
            return self.depths[key] == depth
        self.depths[key] = depth
        if self.program.may_hide(key[1]) or (not key[0] and self.program.is_interactive):
            return False
        mentions = self.program.mentions(key)
        return bool(mentions) and all(self.mention(node, depth) for node in mentions)

    def mention(self, node: Any, depth: int) -> bool:
        if isinstance(node, ast.arg):
            return self.parameter(node, depth)
        if isinstance(node.ctx, ast.Load):
            return self.use(node, depth)
        if isinstance(node.ctx, ast.Del) or isinstance(node.parent, ast.AugAssign):
            return not depth
        whole = node.parent.parent if is_a(node.parent, ast.Tuple) else node.parent
        value = whole.value if isinstance(whole, ast.Assign | ast.AnnAssign) else None
        if whole is not node.parent:
            is_paired = isinstance(value, ast.Tuple) and len(value.elts) == len(node.parent.elts)
            value = value.elts[node.parent.elts.index(node)] if is_paired else None  # type: ignore[union-attr]
        return len(getattr(whole, "targets", ())) < 2 and self.origin(value, depth)

    def origin(self, node: Any, depth: int) -> bool:
        """Is a value new, or one that is followed?"""
        match node:
            case ast.Name() | ast.Attribute():
                return self.follow(key_of(node), depth)
            case ast.Subscript(value=container):
                return self.origin(container, depth + 1)
            case ast.Constant(value=None):
                return True
            case ast.IfExp(body=one, orelse=other):
                return self.origin(one, depth) and self.origin(other, depth)
            case ast.BoolOp(values=values):
                return all(self.origin(value, depth) for value in values)
            case ast.Set() | ast.SetComp() | ast.Call(func=ast.Name(id="set" | "frozenset")):
                return not depth
            case ast.BinOp(op=operator):
                return not depth and isinstance(operator, OPERATORS)
            case ast.List(elts=items) | ast.Dict(values=items) if depth:
                return all(self.origin(item, depth - 1) for item in items)
            case ast.ListComp(elt=item) | ast.DictComp(value=item) if depth:
                return self.origin(item, depth - 1)
            case ast.Call(func=maker, args=[ast.Name(id="set")]):
                return depth == 1 and name_of(maker) == "defaultdict"
            case ast.Call(func=ast.Attribute(attr=method)):
                return not depth and method in COMBINATIONS
        return False

    def use(self, node: Any, depth: int) -> bool:
        """Is what becomes of a value the same in any order?"""
        match parent := node.parent:
            case ast.Compare() | ast.UnaryOp(op=ast.Not()) | ast.Expr():
                return True
            case ast.Subscript(value=container, slice=index) if container is node:
                is_item = depth > 0 and not isinstance(index, ast.Slice)
                return is_item and self.mention(parent, depth - 1)
            case ast.Attribute(attr=method):
                if depth or not is_called(parent):
                    return False
                is_combined = method in COMBINATIONS and self.use(node.parent.parent, 0)
                return is_combined or method in CHANGES | QUESTIONS
            case ast.BinOp() | ast.BoolOp():
                return self.use(parent, depth)
            case ast.Assign(targets=[target]) | ast.AugAssign(target=target):
                return self.origin(target, depth)
            case ast.Call(func=ast.Name(id="len" | "bool" | "sorted"), args=[_], keywords=[]):
                return not depth or name_of(parent.func) != "sorted"
            case ast.Call(func=ast.Name(id="set" | "frozenset")):
                return not depth and self.use(parent, 0)
            case ast.Call() | ast.keyword():
                return self.argument(node, depth)
        return isinstance(parent, TESTS) and (parent.test is node or self.use(parent, depth))

    def argument(self, node: Any, depth: int) -> bool:
        call = node.parent if isinstance(node.parent, ast.Call) else node.parent.parent
        functions = (
            self.program.definitions(key_of(call.func))
            if name_of(getattr(call, "func", None))
            else []
        )
        names = [
            next((name for name, value in passed(call, one).items() if value is node), None)
            for one in functions
        ]
        pairs = zip(functions, names, strict=True)
        return bool(functions) and all(name and self.follow((f, name), depth) for f, name in pairs)

    def parameter(self, node: Any, depth: int) -> bool:
        function = node.parent.parent
        if not isinstance(function, ast.FunctionDef) or function.name.startswith("__"):
            return False
        if not is_undecorated(function) or self.program.may_hide(function.name):
            return False
        for mention in self.program.mentions(key_of(function)):
            value = passed(mention.parent, function).get(node.arg) if is_called(mention) else None
            if not self.origin(value, depth):
                return False
        return True
