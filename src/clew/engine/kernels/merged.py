"""The merged loop: takes one level of states to the next, adding the counts of equal states.

A record is a state followed by its count. Children are first scattered into shards by their
hash, and then each shard is gathered through a table, and keeps the order of first arrival.
"""

from numba import int64
from numba.extending import register_jitable

from clew.engine.abi import GAIN_SCALE, LOW_BITS, Control, Status, Tally
from clew.engine.kernels.cells import (
    MIX,
    add_multiple,
    as_halves,
    copy,
    hashed,
    multiply_add,
    pointer,
    prefetch,
    same,
)
from clew.engine.kernels.hooks import Cells, hook, layout, moved

successors = hook("successors")
STATUS, OUT, _, TESTS, NODES, LOW, HIGH, _, _ = map(int, Tally)
BATCH = 256
AHEAD = 32  # records between asking for a slot of the table and needing it
MARK = (1 << 31) - 1


def _stage(
    control: Cells, parents: Cells, out: Cells, sizes: Cells, work: Cells, limbs: int
) -> int:
    """Move the waiting children, KEPT up to FOUND, to their shards until one of those is full."""
    key_cells, node_cells, word_cells, _, _, _ = layout()
    shards, capacity = control[Control.SHARDS.value], control[Control.CAPACITY.value]
    numbers = moved(work, 8 * control[Control.FOUND_ROOM.value] * node_cells)
    placed, stride, spilled = control[Control.KEPT.value], 8 * (key_cells + limbs), 0
    while placed < control[Control.FOUND.value]:
        child = moved(work, 8 * placed * node_cells)
        # Mixed once more, or the children of one shard's parents would crowd into a few shards.
        shard = multiply_add(hashed(child, key_cells) * MIX, shards, 0, 0)[1] if shards > 1 else 0
        if sizes[shard] == capacity:
            break
        record = moved(out, (shard * capacity + sizes[shard]) * stride)
        parent = moved(parents, numbers[placed * word_cells] * stride)
        copy(record, child, key_cells)
        weight, carry = child[key_cells] if node_cells > key_cells else 1, 0
        for limb in range(key_cells, key_cells + limbs):
            record[limb], carry = multiply_add(parent[limb], weight, carry, 0)
        sizes[shard], placed, spilled = sizes[shard] + 1, placed + 1, spilled | carry
    control[Control.KEPT.value] = placed
    return spilled


def _gather(
    control: Cells, sources: Cells, out: Cells, sizes: Cells, work: Cells, limbs: int
) -> int:
    """Merge shards FIRST up to LAST into `out`, one after another. For each shard, `sources`
    has the address and size of KEEP runs of records. A mark in the table is an entry's place,
    from 1, under more bits of its hash, which spare a look at most entries that differ."""
    key_cells, runs = layout()[0], control[Control.KEEP.value]
    stride, spilled, table = 8 * (key_cells + limbs), 0, as_halves(work)
    for shard in range(control[Control.FIRST.value], control[Control.LAST.value]):
        records, mask, size = 0, 15, 0
        for run in range(shard * runs, (shard + 1) * runs):
            records += sources[2 * run + 1]
        while mask < 4 * records:
            mask += mask + 1
        for slot in range(mask + 1):
            table[slot] = 0
        for run in range(shard * runs, (shard + 1) * runs):
            first, length = pointer(sources[2 * run]), sources[2 * run + 1]
            for number in range(length):
                if number + AHEAD < length:
                    later = hashed(moved(first, (number + AHEAD) * stride), key_cells)
                    prefetch(moved(work, 4 * (later & mask)))
                # Enter it as new, and then add to whichever entry it has: whether a state is new
                # may be a coin toss, which must not be a branch.
                record = moved(first, number * stride)
                mixed = hashed(record, key_cells) & MARK
                slot, tag = mixed & mask, mixed & ~mask
                copy(moved(out, size * stride), record, key_cells)
                while True:
                    fresh = table[slot] == 0
                    mark = table[slot] | (tag | size + 1) * fresh
                    entry = moved(out, ((mark & mask) - 1) * stride)
                    if mark ^ tag <= mask and same(entry, record, key_cells):
                        break
                    slot = slot + 1 & mask
                table[slot], size, carry = mark, size + fresh, 0
                for limb in range(key_cells, key_cells + limbs):
                    entry[limb], carry = multiply_add(
                        entry[limb] & fresh - 1, 1, record[limb], carry
                    )
                spilled |= carry
        sizes[shard], out = size, moved(out, size * stride)
    return spilled


def _move(control: Cells, source: Cells, out: Cells, sizes: Cells, work: Cells, limbs: int) -> int:
    if control[Control.KEEP.value]:
        return int(gather(control, source, out, sizes, work, limbs))
    return int(stage(control, source, out, sizes, work, limbs))


def _fold(staged: Cells, records: int, out: Cells, table: Cells, limbs: int) -> int:
    """Merge a few records into `out`. Return how many are left, or 0 if a count overflows."""
    key_cells = layout()[0]
    stride, mask, size = 8 * (key_cells + limbs), 1, 0
    while mask < 2 * records:
        mask += mask + 1
    for slot in range(mask + 1):
        table[slot] = -1
    for number in range(records):
        record = moved(staged, number * stride)
        slot = hashed(record, key_cells) & mask
        while table[slot] >= 0 and not same(moved(out, table[slot]), record, key_cells):
            slot = slot + 1 & mask
        if table[slot] < 0:
            table[slot], size = size * stride, size + 1
            copy(moved(out, table[slot]), record, key_cells + limbs)
        else:
            count = moved(out, table[slot] + 8 * key_cells)
            if add_multiple(count, limbs, moved(record, 8 * key_cells), limbs, 1):
                return 0
    return size


stage, gather, move, fold = map(register_jitable, (_stage, _gather, _move, _fold))


def merged(
    control: Cells, heap: Cells, source: Cells, out: Cells, sizes: Cells, work: Cells
) -> int:
    """Gather if KEEP is set. Otherwise expand parents FIRST up to LAST, until a shard is full.

    Children wait in `work`, and then come their parents' numbers: staging them in batches spares
    a mispredicted loop for each parent. `sizes` ends with the total of the solutions.

    With a DEPTH_LIMIT, the children overwrite their parents and are expanded in turn, until that
    limit, CUT nodes or a wide level. Then it returns PAUSED, with LAST states in `source`, DEPTH
    levels further on, having met FILLED states. DONE means that it broke off in the next level.
    """
    key_cells, node_cells, word_cells, allocates, _, _ = layout()
    limbs, room = control[Control.LIMBS.value], control[Control.FOUND_ROOM.value]
    numbers = moved(work, 8 * room * node_cells)
    total = moved(sizes, 8 * control[Control.SHARDS.value])
    at, last = control[Control.FIRST.value], control[Control.LAST.value]
    nodes = tests = depth = states = 0
    gain, status = 1.0, Status.DONE.value
    while True:
        if limbs == 1:  # The usual lengths of a count get loops of their own.
            spilled = move(control, source, out, sizes, work, int64(1))
        elif limbs == 2:
            spilled = move(control, source, out, sizes, work, int64(2))
        else:
            spilled = move(control, source, out, sizes, work, limbs)
        if spilled:
            return Status.OVERFLOW.value
        behind = control[Control.KEPT.value] < control[Control.FOUND.value]
        if control[Control.KEEP.value] or behind or nodes > control[Control.BUDGET.value]:
            break
        if at == last:
            if not (control[Control.DEPTH_LIMIT.value] and sizes[0]):
                break
            at, last = 0, fold(out, sizes[0], source, work, limbs)
            if not last:
                return Status.OVERFLOW.value
            gain = min(gain * sizes[0] / last, 1e12)
            sizes[0], depth, states = 0, depth + 1, states + last
            if (
                depth == control[Control.DEPTH_LIMIT.value]
                or nodes > control[Control.CUT.value]
                or 4 * last > control[Control.CAPACITY.value]
            ):
                status = Status.PAUSED.value
                break
        made = 0
        while made < BATCH and at < last:
            parent = moved(source, 8 * at * (key_cells + limbs))
            children, tags = (
                moved(work, 8 * made * node_cells),
                moved(numbers, 8 * made * word_cells),
            )
            if allocates:
                control[Control.ARENA_TOP.value] = control[Control.ARENA_FLOOR.value]
            told = successors(control, heap, parent, parent, children, tags, at, room - made)
            if told[STATUS]:
                return int(told[STATUS])
            if told[LOW] | told[HIGH]:
                low, high = multiply_add(told[HIGH], 1 << LOW_BITS, told[LOW], 0)
                add_multiple(total, limbs + 3, moved(parent, 8 * key_cells), limbs, low)
                add_multiple(moved(total, 8), limbs + 2, moved(parent, 8 * key_cells), limbs, high)
            at, made = at + 1, made + told[OUT]
            nodes, tests = nodes + told[NODES], tests + told[TESTS]
        control[Control.KEPT.value], control[Control.FOUND.value] = 0, made
    control[Control.FIRST.value], control[Control.LAST.value] = at, last
    control[Control.NODES.value], control[Control.TESTS.value] = nodes, tests
    control[Control.DEPTH.value], control[Control.FILLED.value] = depth, states
    control[Control.GAIN.value] = int(gain * GAIN_SCALE)
    return status
