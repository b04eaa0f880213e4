"""The levels of a merged count as chunks of bytes, which either merger can read at any width.

Where a state is made of whole numbers, a compiled level is stored as it lies in memory, with a
`layout` that says how. Any other is stored as JSON.
"""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING, Any, cast

from clew.engine.walkers.merged import InterpretedMerger, Level, Merger, weight_in_bytes
from clew.engine.walkers.moves import NeedsInterpreter
from clew.problem import State
from clew.results import Stats
from clew.search.checkpoints.codec import Codec, dumps
from clew.search.checkpoints.standing import totals
from clew.search.checkpoints.store import Record, Store

if TYPE_CHECKING:
    from clew.engine.walkers.merged_compiled import CompiledMerger

Layout = dict[str, Any] | None
CHUNK = 1 << 16  # states
RAW_SECONDS, JSON_SECONDS = 3e-9, 5e-6  # to save a byte, and a state


@dataclass
class Merging:
    """A merged count, which may yet be dropped for the tasks."""

    stats: Stats
    merger: Merger
    levels: list[Level]
    patience: int
    gain: float

    def write(self, store: Store, codec: Codec) -> Record:
        """Add its chunks, within a save, and give the record that goes with them."""
        stored = []
        for level in self.levels:
            layout = layout_of(self.merger, level)
            chunks = [*map(store.add_chunk, pack(self.merger, level, layout, codec))]
            about = {"depth": level.depth, "size": level.size, "gain": level.gain, "layout": layout}
            stored.append(about | {"count_bits": count_bits(self.merger, level), "chunks": chunks})
        return totals(self.stats, codec) | {
            "patience": self.patience,
            "gain": self.gain,
            "levels": stored,
        }


def layout_of(merger: Merger, level: Level) -> Layout:
    if isinstance(merger, InterpretedMerger):
        return None
    compiled = cast("CompiledMerger", merger)
    return compiled.keyed.layout(compiled.key_cells, 8 * level.data[1])


def seconds_to_save(merger: Merger) -> float:
    raw = merger.levels and layout_of(merger, merger.levels[0])
    return sum(
        held.bytes * RAW_SECONDS if raw else held.size * JSON_SECONDS for held in merger.levels
    )


def pack(merger: Merger, level: Level, layout: Layout, codec: Codec) -> Iterator[Any]:
    if layout:
        yield from records(cast("CompiledMerger", merger), level)
        return
    yield from as_json(pairs_of(merger, level), codec)


def as_json(pairs: Iterable[tuple[State, int]], codec: Codec) -> Iterator[bytes]:
    pairs = iter(pairs)
    while some := tuple(islice(pairs, CHUNK)):
        yield dumps(codec.encode(some)).encode()


def records(merger: CompiledMerger, level: Level) -> Iterator[memoryview]:
    pieces, limbs = level.data
    size = 8 * (merger.key_cells + limbs)
    for array, first, last in pieces:
        for at in range(first, last, CHUNK):
            yield array.bytes[at * size : min(at + CHUNK, last) * size]


def pairs_of(merger: Any, level: Level) -> Iterator[tuple[State, int]]:
    if isinstance(merger, InterpretedMerger):
        yield from islice(zip(*level.data, strict=True), level.size)
        return
    key, size = 8 * merger.key_cells, 8 * (merger.key_cells + level.data[1])
    for chunk in records(merger, level):
        for at in range(0, len(chunk), size):
            count = int.from_bytes(chunk[at + key : at + size], "little")
            yield merger.keyed.state(chunk[at : at + key]), count


def read_pairs(chunk: bytes, layout: Layout, codec: Codec) -> Iterable[tuple[State, int]]:
    """The states in a chunk, each with its count."""
    if not layout:
        return codec.decode(json.loads(chunk))  # type: ignore[no-any-return]
    if "packed" in layout:
        return packed_pairs(chunk, layout)
    at = 0

    def take(length: int, signed: bool) -> int:
        nonlocal at
        at += length
        return int.from_bytes(chunk[at - length : at], "little", signed=signed)

    def fill(template: Any) -> Any:
        if isinstance(template, list):
            return tuple(map(fill, template))
        word = take(layout["word"], layout["signed"])
        return bool(word) if template == "bool" else word

    pairs = []
    while at < len(chunk):
        pairs.append((fill(layout["state"]), take(layout["count"], signed=False)))
    return pairs


def packed_pairs(chunk: bytes, layout: dict[str, Any]) -> list[tuple[State, int]]:
    from clew.engine.keys.bits import Bits
    from clew.engine.keys.packing import packer_of

    packer, key, size = packer_of(layout["packed"]), layout["key"], layout["key"] + layout["count"]
    found = (chunk[at : at + size] for at in range(0, len(chunk), size))
    return [(packer.read(Bits(one[:key])), int.from_bytes(one[key:], "little")) for one in found]


def unpack(merger: Any, saved: dict[str, Any], chunks: Iterator[bytes], codec: Codec) -> Level:
    """A saved level, in the form that this merger keeps."""
    layout, level = saved["layout"], Level(saved["depth"], saved["size"], 0, None, saved["gain"])
    if isinstance(merger, InterpretedMerger):
        pairs = [pair for chunk in chunks for pair in read_pairs(chunk, layout, codec)]
        level.data = [state for state, _ in pairs], [count for _, count in pairs]
        level.size, level.bytes = len(pairs), len(pairs) * weight_in_bytes(*pairs[0])
        return level

    from clew.engine.native import Array
    from clew.engine.walkers.merged_compiled import Piece

    limbs = max(1, -(-saved["count_bits"] // 64))
    level.data, size = ([], limbs), 8 * (merger.key_cells + limbs)
    array = Array(level.size * size // 8)
    for chunk in chunks:
        chunk = merger.keyed.adopted(chunk, layout, 8 * limbs) or b"".join(
            merger.keyed.exact_key(state) + count.to_bytes(8 * limbs, "little")
            for state, count in read_pairs(chunk, layout, codec)
        )
        array.bytes[level.bytes : level.bytes + len(chunk)] = chunk
        level.bytes += len(chunk)
        merger.tick(0, 0)
    if level.bytes != level.size * size:
        raise NeedsInterpreter("the saved states do not fit its words")
    level.data[0].append(Piece(array, 0, level.size))
    return level


def count_bits(merger: Merger, level: Level) -> int:
    if isinstance(merger, InterpretedMerger):
        return int(max(level.data[1]).bit_length())
    return int(64 * level.data[1])
