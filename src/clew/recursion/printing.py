"""What may be logged now, and printed later."""

from __future__ import annotations

import builtins
import inspect
import sys
from copy import deepcopy

from clew.compiler.frontend.builder import Builder
from clew.compiler.frontend.objects import special
from clew.compiler.shapes import Fixed, Region, describe_shape, parts
from clew.compiler.values import SETS, Refusal, Value
from clew.recursion.sources import is_users

WATCHED = "prints through the program's own code, which could look at the data"


def is_output_watched() -> bool:
    code = getattr(getattr(sys.stdout, "write", None), "__code__", None)
    return not inspect.isbuiltin(builtins.print) or bool(code and is_users(code.co_filename))


def printable(b: Builder, value: Value) -> Value:
    """A value that prints the same, and that later changes leave alone."""
    own = special(b, value, "__str__") or special(b, value, "__repr__")
    if own and is_users(own.function.__code__.co_filename):
        return b.call(own)
    for part in parts(b.types.shape(value)):
        cls = part.type if isinstance(part, Region) else None
        if isinstance(part, Fixed) or cls in b.types.instances or cls in SETS:
            raise Refusal(f"prints {describe_shape(part)}")
    return b.call(deepcopy, value)
