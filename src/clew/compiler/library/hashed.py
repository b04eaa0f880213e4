"""Hash tables with chaining, for inlining: every dict, and the sets that no other layout suits.

The items lie side by side in the order they came, so that loops and copies are those of a list.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from clew.compiler.frontend.builder import Builder
from clew.compiler.frontend.memory import as_ref, read_header, region_of
from clew.compiler.frontend.registry import primitive
from clew.compiler.frontend.scalars import as_int
from clew.compiler.layouts import GOLDEN
from clew.compiler.library.hashing import hash_for
from clew.compiler.library.primitives import (
    capacity,
    clear_words,
    copy_words,
    peek,
    plus,
    poke,
    relocate,
    set_length,
    set_word,
    type_of,
    word_at,
    wrapping,
)
from clew.compiler.shapes import CAPACITY, ITEMS, is_string, size
from clew.compiler.values import Value, Word

FEW = 4  # keys


@primitive
def after_items(b: Builder, table: Value, more: int) -> Word:
    """The address past a table's items, and past so many more words for each."""
    ref = as_ref(b, table)
    words = b.emit("scale", read_header(b, ref, CAPACITY), size(ref.region.find().item) + more)
    return Word(b.emit("offset", read_header(b, ref, ITEMS), words))


@primitive
def link_of(b: Builder, table: Value, at: Value) -> Word:
    """The address of an item's link to the next in its chain. Its hash comes after that."""
    return plus(b, after_items(b, table, 0), Word(b.emit("scale", as_int(b, at), 2)))  # type: ignore[no-any-return]


@primitive
def head_of(b: Builder, table: Value, code: Value) -> Word:
    """The address of the first link in the chain for a hash."""
    shift = wrapping(b, "sub", 63, wrapping(b, "cttz", capacity(b, table)))
    chain = wrapping(b, "lshr", wrapping(b, "mul", code, GOLDEN), shift)
    return plus(b, after_items(b, table, 2), chain)  # type: ignore[no-any-return]


def seek(table: Any, key: Any, code: int) -> int:
    """The position of a key that has this hash, or -1."""
    link = head_of(table, code)
    while True:
        at = plus(word_at(table, link), -1)
        if at < 0:
            return at  # type: ignore[no-any-return]
        link = link_of(table, at)
        if word_at(table, plus(link, 1)) == code:
            item = peek(table, at)
            if (item[0] if type_of(table) is dict else item) == key:
                return at  # type: ignore[no-any-return]


@primitive
def has_numbered_strings(b: Builder, table: Value, key: Value) -> bool:
    """Whether a key, and all of a dict's, are strings that are known by their numbers."""
    region: Any = region_of(b, table)
    if not (region.item and issubclass(region.type, dict) and type(key) is Word):
        return False
    return is_string(key.kind) and is_string(region.item.items[0])


def find(table: Any, key: Any) -> int:
    """A few strings, as in a node of a trie, are compared sooner than a chain is followed."""
    if has_numbered_strings(table, key) and len(table) <= FEW:
        found = -1
        for at in range(len(table)):
            found = at if peek(table, at)[0] == key else found
        return found
    return seek(table, key, hash_for(table, key))


def chain(table: Any, at: int, code: int) -> None:
    """Put a position first in its chain, since a search mostly removes what it added last."""
    head, link = head_of(table, code), link_of(table, at)
    set_word(link, word_at(table, head))
    set_word(plus(link, 1), code)
    set_word(head, plus(at, 1))


def unchain(table: Any, at: int) -> Any:
    """Take a position out of its chain, and return its hash."""
    own = link_of(table, at)
    code = word_at(table, plus(own, 1))
    link = head_of(table, code)
    while (other := plus(word_at(table, link), -1)) != at:
        link = link_of(table, other)
    set_word(link, word_at(table, own))
    return code


def append(table: Any, item: Any, code: int) -> None:
    """Add an item whose key is new."""
    length = len(table)
    if length == capacity(table):
        links, at = link_of(table, 0), 0
        relocate(table, 4 * length)
        clear(table)
        while at < length:
            chain(table, at, word_at(table, plus(links, 1)))
            links, at = plus(links, 2), plus(at, 1)
    poke(table, length, item)
    chain(table, length, code)
    set_length(table, plus(length, 1))


def remove(table: Any, at: int) -> None:
    """Close the gap with the last item of a set, or with all the later ones of a dict."""
    unchain(table, at)
    last = plus(len(table), -1)
    while at < last:
        later = plus(at, 1) if type_of(table) is dict else last
        poke(table, at, peek(table, later))
        chain(table, at, unchain(table, later))
        at = later
    set_length(table, last)


def become(table: Any, other: Any) -> None:
    """Make an empty table a copy of one that is laid out alike."""
    relocate(table, capacity(other))
    copy_words(table, other)


def clear(table: Any) -> None:
    clear_words(link_of(table, capacity(table)), 2 * capacity(table))
    set_length(table, 0)


# As a set


def has(items: Any, key: Any) -> bool:
    return find(items, key) >= 0


def add(items: Any, key: Any) -> None:
    code = hash_for(items, key)
    if seek(items, key, code) < 0:
        append(items, key, code)


def discard(items: Any, key: Any) -> bool:
    at = find(items, key)
    if at >= 0:
        remove(items, at)
    return at >= 0


def each(items: Any) -> Iterator[Any]:
    """From the last, so that the loop may discard them."""
    at = len(items)
    while at:
        at = plus(at, -1)
        yield peek(items, at)
