"""`**keywords`, whose names must be known while translating."""

from __future__ import annotations

import itertools
from types import CodeType

from clew.compiler.frontend.builder import Builder
from clew.compiler.frontend.constants import is_unchanged
from clew.compiler.frontend.listing import VARIABLES, listing, variables_of
from clew.compiler.library import dicts
from clew.compiler.values import Refusal, Symbolic, Value, make_tuple


class Keywords(Symbolic):
    """The dict of a call's keywords, which nothing but that call sees."""

    description = "**keywords"

    def __init__(self, items: dict[str, Value]) -> None:
        self.items = items


NO_KEYWORDS = Keywords({})  # one object, so that a recursive call passes the same


def keywords_in(b: Builder, mapping: Value) -> dict[str, Value]:
    """What `**mapping` passes."""
    if isinstance(mapping, Keywords):
        return mapping.items
    if type(mapping) is dict and is_unchanged(b, mapping) and {*map(type, mapping)} <= {str}:
        return mapping
    raise Refusal("passes **keywords from a dict that a hook builds or changes (name each one)")


def merged(b: Builder, first: Value, second: Value) -> Keywords:
    one, other = keywords_in(b, first), keywords_in(b, second)
    if one.keys() & other.keys():
        raise b.fail()
    return Keywords(one | other)


def gathered(b: Builder, code: CodeType, name: str, items: dict[str, Value]) -> Value:
    """The value of a parameter `**name`: a real dict, unless the function only passes it on."""
    for this, following in itertools.pairwise(listing(code).instructions):
        is_use = this.opcode in VARIABLES and name in variables_of(this)
        if is_use and following.opname != "DICT_MERGE":
            return b.call(dicts.new_dict, make_tuple(map(make_tuple, items.items())))
    return Keywords(items) if items else NO_KEYWORDS
