"""The heap after a call, read in bulk: by compiled loops where there is much to read."""

from __future__ import annotations

import ctypes
from array import array
from collections.abc import Callable, Sequence
from functools import cache
from itertools import count, repeat
from typing import Any

from clew.compiler.heap import Format
from clew.compiler.layouts import body_words
from clew.compiler.shapes import CAPACITY, HEADER, ITEMS, LENGTH, Region
from clew.engine.kernels.gathering import gather, number
from clew.engine.memory import mapped
from clew.engine.native import Kernel
from clew.engine.translation.module import Module
from clew.recursion.imports import standard_modules

MANY = 500  # containers, for which a loop is worth compiling
Words = Sequence[int]


@cache
def compiled(loop: Callable[..., int]) -> Kernel:
    with standard_modules():
        return Kernel(Module(loop, None))


def run(loop: Callable[..., int], sizes: list[int], *arrays: Any) -> int:
    if sizes[0] < MANY:
        return loop(None, sizes, *arrays)
    starts = map(ctypes.c_char.from_buffer, (array("q", sizes), *arrays))
    return int(compiled(loop).function(*map(ctypes.byref, starts)))


class WideCells(Sequence[int]):
    """Words of over 64 bits, each unpacked only if it is read: most of a heap is garbage."""

    def __init__(self, heap: memoryview, format: Format) -> None:
        self.heap, self.format, self.step = heap, format, format.bits // 8

    def __len__(self) -> int:
        return len(self.heap) // self.step

    def __getitem__(self, at: Any) -> Any:
        heap, step = self.heap, self.step
        if type(at) is slice:
            return self.format.unpack(heap[at.start * step : at.stop * step])
        return int.from_bytes(heap[at * step : (at + 1) * step], "little", signed=True)


def cells_of(heap: memoryview, format: Format) -> Words:
    return heap.cast("q") if format.bits == 64 else WideCells(heap, format)


def body(cells: Words, address: int, region: Region) -> Words:
    """The words that say what a container holds."""
    words = body_words(region, cells[address + LENGTH], cells[address + CAPACITY])
    return cells[cells[address + ITEMS] : cells[address + ITEMS] + words]


def gathered(cells: Words, addresses: Words, width: int) -> tuple[Words, Words]:
    """The lengths of some sequences, and the words of all their items."""
    if len(addresses) < MANY or type(cells) is not memoryview:
        lengths = [cells[at + LENGTH] for at in addresses]
        words: Any = array("q") if type(cells) is memoryview else []
        for at, length in zip(addresses, lengths, strict=True):
            part = cells[(first := cells[at + ITEMS]) : first + length * width]
            words.frombytes(part.cast("B")) if type(part) is memoryview else words.extend(part)
        return lengths, words
    zero, total, places = array("q", [0]), len(addresses), array("q", addresses)
    room = run(gather, [total, width, 0], places, cells, zero * total)
    run(gather, [total, width, room], places, cells, out := zero * room)
    return out[:total], out[total:]


class Objects:
    """One object for each address: the original, or else one that is made when first asked for."""

    def __init__(self, cells: Words, original: Callable[[int], Any], end: int) -> None:
        self.original, self.end = original, end  # which the originals lie before
        self.marks = memoryview(mapped(8 * (len(cells) // HEADER + 1))).cast("q")
        self.known: list[Any] = [None]  # by their marks
        self.making: list[object] = []

    def at(self, addresses: Words, kind: object, make: Callable[[Words], list[Any]]) -> list[Any]:
        known, first = self.known, len(self.known)
        marks, new = array("q", addresses), array("q", addresses)
        del new[run(number, [len(marks), first - 1], marks, self.marks, new) :]
        known += repeat(None, len(new))
        is_nested = kind in self.making  # as in a chain of tuples, which may have marked these
        self.making.append(kind)
        if is_nested:
            self.fill(dict(zip(marks, addresses, strict=True)), make)
        elif new and min(new) < self.end:
            self.fill(dict(zip(count(first), new)), make)
        elif new:
            known[first : first + len(new)] = make(new)
        self.making.pop()
        if len(new) == len(marks):
            return known[first : first + len(new)]
        return [*map(known.__getitem__, marks)]

    def fill(self, addresses: dict[int, int], make: Callable[[Words], list[Any]]) -> None:
        known = self.known
        for mark, address in addresses.items():
            if known[mark] is None:
                known[mark] = self.original(address)
        if lacking := {mark: at for mark, at in addresses.items() if known[mark] is None}:
            for mark, made in zip(lacking, make([*lacking.values()]), strict=True):
                known[mark] = made
