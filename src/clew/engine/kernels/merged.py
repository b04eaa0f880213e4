"""The merged loop: takes one level of states to the next, adding the counts of equal states.

A record is a state followed by its count. Children are first scattered into shards by their
hash, and then each shard is gathered through a table, and keeps the order of first arrival.
"""

from clew.compiler.raw import HALF, Cells, moved, multiply_add, pointer, prefetch, read, write
from clew.compiler.records import record
from clew.engine.abi import LOW_BITS, Status
from clew.engine.kernels.cells import MIX, add_multiple, copy, hashed, same
from clew.engine.kernels.children import KeyedControl, Keys, children
from clew.engine.kernels.steps import step

successors = step("successors")
BATCH = 256
AHEAD = 32  # records between asking for a slot of the table and needing it
MARK = (1 << 31) - 1
GAIN_UNIT = 1 << 20  # a gain is in fixed point
MAX_GAIN = 1 << 50  # which times the size of a thin level still fits a cell


@record
class Control(KeyedControl):
    """Tells one call of the merged loop what to expand or gather, and takes its reports."""

    limbs: int  # the cells of a count
    shards: int
    # To expand:
    first: int  # the next parent
    last: int  # the end of the parents
    capacity: int  # the records that a shard can hold
    room: int  # the children that can wait in `work`
    made: int  # those that are there
    placed: int  # those of them that have gone to their shards
    budget: int  # the nodes after which to return
    factor: int  # where a tally finds the count of the parent in hand, or 0
    # To go on through thin levels:
    max_levels: int  # 0 for only the one
    level_budget: int  # the nodes after which to begin no other level
    # To gather:
    gathering: int
    first_shard: int
    last_shard: int
    runs: int  # of records, for each shard
    # Reports:
    nodes: int
    tests: int
    levels: int  # the thin ones passed
    states: int  # in those
    gain: int  # by what factor merging them cut the nodes


def stage(
    keys: Keys,
    control: Control,
    parents: Cells,
    out: Cells,
    sizes: Cells,
    work: Cells,
    limbs: int,
) -> int:
    """Move the waiting children to their shards, until one of those is full."""
    key_cells = keys.cells or control.key_cells
    node_cells, word_cells = key_cells + keys.rest_cells, keys.word_cells
    shards, capacity = control.shards, control.capacity
    numbers = moved(work, 8 * control.room * node_cells)
    placed, stride, spilled = control.placed, 8 * (key_cells + limbs), 0
    while placed < control.made:
        child = moved(work, 8 * placed * node_cells)
        # Mixed once more, or the children of one shard's parents would crowd into a few shards.
        shard = multiply_add(hashed(child, key_cells) * MIX, shards, 0, 0)[1] if shards > 1 else 0
        if sizes[shard] == capacity:
            break
        record = moved(out, (shard * capacity + sizes[shard]) * stride)
        parent = moved(parents, numbers[placed * word_cells] * stride)
        copy(record, child, key_cells)
        weight, carry = child[key_cells] if keys.rest_cells else 1, 0
        for limb in range(key_cells, key_cells + limbs):
            record[limb], carry = multiply_add(parent[limb], weight, carry, 0)
        sizes[shard], placed, spilled = sizes[shard] + 1, placed + 1, spilled | carry
    control.placed = placed
    return spilled


def gather(
    key_cells: int,
    control: Control,
    sources: Cells,
    out: Cells,
    sizes: Cells,
    table: Cells,
    limbs: int,
) -> int:
    """Merge some shards into `out`, one after another. For each shard, `sources` has the address
    and size of some runs of records. A mark in the table is half a cell: an entry's place, from 1,
    under more bits of its hash, which spare a look at most entries that differ."""
    stride, spilled, runs = 8 * (key_cells + limbs), 0, control.runs
    for shard in range(control.first_shard, control.last_shard):
        records, mask, size = 0, 15, 0
        for run in range(shard * runs, (shard + 1) * runs):
            records += sources[2 * run + 1]
        while mask < 4 * records:
            mask += mask + 1
        for slot in range(mask + 1):
            write(table, slot, 0, HALF)
        for run in range(shard * runs, (shard + 1) * runs):
            first, length = pointer(sources[2 * run]), sources[2 * run + 1]
            for number in range(length):
                if number + AHEAD < length:
                    later = hashed(moved(first, (number + AHEAD) * stride), key_cells)
                    prefetch(moved(table, 4 * (later & mask)))
                # Enter it as new, and then add to whichever entry it has: whether a state is new
                # may be a coin toss, which must not be a branch.
                record = moved(first, number * stride)
                mixed = hashed(record, key_cells) & MARK
                slot, tag = mixed & mask, mixed & ~mask
                copy(moved(out, size * stride), record, key_cells)
                while True:
                    mark = read(table, slot, HALF)
                    fresh = mark == 0
                    mark |= (tag | size + 1) * fresh
                    entry = moved(out, ((mark & mask) - 1) * stride)
                    if mark ^ tag <= mask and same(entry, record, key_cells):
                        break
                    slot = slot + 1 & mask
                write(table, slot, mark, HALF)
                size, carry = size + fresh, 0
                for limb in range(key_cells, key_cells + limbs):
                    entry[limb], carry = multiply_add(
                        entry[limb] & fresh - 1, 1, record[limb], carry
                    )
                spilled |= carry
        sizes[shard], out = size, moved(out, size * stride)
    return spilled


def move(
    keys: Keys,
    control: Control,
    source: Cells,
    out: Cells,
    sizes: Cells,
    work: Cells,
    limbs: int,
) -> int:
    """Gather or stage. Return what did not fit in a count."""
    if control.gathering:
        return gather(keys.cells or control.key_cells, control, source, out, sizes, work, limbs)
    return stage(keys, control, source, out, sizes, work, limbs)


def fold(key_cells: int, staged: Cells, records: int, out: Cells, table: Cells, limbs: int) -> int:
    """Merge a few records into `out`. Return how many are left, or 0 if a count overflows."""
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


def merged(
    keys: Keys,
    control: Control,
    heap: Cells,
    source: Cells,
    out: Cells,
    sizes: Cells,
    work: Cells,
) -> int:
    """Gather, or else expand parents until a shard is full.

    Children wait in `work`, and then come their parents' numbers: staging them in batches spares
    a mispredicted loop for each parent. `sizes` ends with the total of the solutions.

    With `max_levels`, the children overwrite their parents and are expanded in turn, until that
    limit, the `level_budget` or a wide level. Then it returns PAUSED, with the new parents in
    `source`. DONE means that it broke off in the level after those that it reports.
    """
    key_cells = keys.cells or control.key_cells
    node_cells, word_cells = key_cells + keys.rest_cells, keys.word_cells
    limbs, room = control.limbs, control.room
    numbers = moved(work, 8 * room * node_cells)
    total = moved(sizes, 8 * control.shards)
    at, last = control.first, control.last
    nodes = tests = depth = states = 0
    gain, status = GAIN_UNIT, Status.DONE
    while True:
        if keys.cells and limbs == 1:  # The usual lengths of a record get loops of their own.
            spilled = move(keys, control, source, out, sizes, work, 1)
        elif keys.cells and limbs == 2:
            spilled = move(keys, control, source, out, sizes, work, 2)
        else:
            spilled = move(keys, control, source, out, sizes, work, limbs)
        if spilled:
            return Status.OVERFLOW
        behind = control.placed < control.made
        if control.gathering or behind or nodes > control.budget:
            break
        if at == last:
            if not (control.max_levels and sizes[0]):
                break
            at, last = 0, fold(key_cells, out, sizes[0], source, work, limbs)
            if not last:
                return Status.OVERFLOW
            gain = min(gain * sizes[0] // last, MAX_GAIN)
            sizes[0], depth, states = 0, depth + 1, states + last
            if (
                depth == control.max_levels
                or nodes > control.level_budget
                or 4 * last > control.capacity
            ):
                status = Status.PAUSED
                break
        made = 0
        while made < BATCH and at < last:
            parent = moved(source, 8 * at * (key_cells + limbs))
            batch = moved(work, 8 * made * node_cells)
            tags = moved(numbers, 8 * made * word_cells)
            if control.factor:
                copy(pointer(control.factor), moved(parent, 8 * key_cells), limbs)
            told = children(successors, keys, control, heap, parent, batch, room - made, tags, at)
            if told.status:
                return told.status
            if told.low | told.high:
                low, high = multiply_add(told.high, 1 << LOW_BITS, told.low, 0)
                add_multiple(total, limbs + 3, moved(parent, 8 * key_cells), limbs, low)
                add_multiple(moved(total, 8), limbs + 2, moved(parent, 8 * key_cells), limbs, high)
            at, made = at + 1, made + told.out
            nodes, tests = nodes + told.nodes, tests + told.tests
        control.placed, control.made = 0, made
    control.first, control.last = at, last
    control.nodes, control.tests = nodes, tests
    control.levels, control.states = depth, states
    control.gain = gain
    return status
