"""The merged loop: takes one level of states to the next, adding the counts of equal states.

A record is a state followed by its count. Children are first scattered into shards by their
hash, and then each shard is gathered through a table small enough to stay in the cache.
"""

from numba.extending import register_jitable

from clew.engine.abi import Control, Status, Tally
from clew.engine.kernels.cells import add_multiple, copy, hashed, multiply_add, pointer, same
from clew.engine.kernels.hooks import Cells, hook, layout, moved

successors = hook("successors")
STATUS, OUT, BACK, TESTS, NODES, _, _, _, _ = map(int, Tally)


def scatter(
    control: Cells, heap: Cells, parents: Cells, out: Cells, sizes: Cells, work: Cells
) -> int:
    """Expand parents FIRST up to LAST, until a shard is full. `work` has room for one parent's
    children and solutions, and `sizes` ends with the running total of solutions."""
    key_cells, node_cells, word_cells, allocates, _, _ = layout()
    limbs, old_limbs = control[Control.LIMBS.value], control[Control.OLD_LIMBS.value]
    shards, capacity = control[Control.SHARDS.value], control[Control.CAPACITY.value]
    room, arena = control[Control.FOUND_ROOM.value], control[Control.ARENA_FLOOR.value]
    solved, total = moved(work, 8 * room * node_cells), moved(sizes, 8 * shards)
    at, done = control[Control.FIRST.value], control[Control.KEPT.value]
    nodes = tests = spilled = 0
    while at < control[Control.LAST.value] and nodes < control[Control.BUDGET.value]:
        parent = moved(parents, 8 * at * (key_cells + old_limbs))
        count = moved(parent, 8 * key_cells)
        if allocates:
            control[Control.ARENA_TOP.value] = arena
        told = successors(control, heap, parent, parent, work, solved, 1, room)
        if told[STATUS]:
            return int(told[STATUS])
        while done < told[OUT]:
            child = moved(work, 8 * done * node_cells)
            shard = hashed(child, key_cells) >> 44 & shards - 1
            if sizes[shard] == capacity:
                break
            record = moved(out, 8 * (shard * capacity + sizes[shard]) * (key_cells + limbs))
            copy(record, child, key_cells)
            weight, carry = child[key_cells] if node_cells > key_cells else 1, 0
            for limb in range(limbs):
                value = count[limb] if limb < old_limbs else 0
                record[key_cells + limb], carry = multiply_add(value, weight, carry, 0)
            sizes[shard], done, spilled = sizes[shard] + 1, done + 1, spilled | carry
        if done < told[OUT]:
            break
        for number in range(told[BACK]):
            add_multiple(total, limbs + 2, count, old_limbs, solved[number * word_cells])
        at, done, nodes, tests = at + 1, 0, nodes + told[NODES], tests + told[TESTS]
    control[Control.FIRST.value], control[Control.KEPT.value] = at, done
    control[Control.NODES.value], control[Control.TESTS.value] = nodes, tests
    return Status.OVERFLOW.value if spilled else Status.DONE.value


def gather(control: Cells, sources: Cells, out: Cells, sizes: Cells, table: Cells) -> int:
    """Merge shards FIRST up to LAST into `out`, one after another. For each shard, `sources`
    has the address and size of KEEP runs of records."""
    key_cells = layout()[0]
    limbs, runs = control[Control.LIMBS.value], control[Control.KEEP.value]
    stride, spilled = 8 * (key_cells + limbs), 0
    for shard in range(control[Control.FIRST.value], control[Control.LAST.value]):
        records, mask, size = 0, 15, 0
        for run in range(shard * runs, (shard + 1) * runs):
            records += sources[2 * run + 1]
        while mask < 2 * records:
            mask += mask + 1
        for slot in range(mask + 1):
            table[slot] = 0
        for run in range(shard * runs, (shard + 1) * runs):
            for number in range(sources[2 * run + 1]):
                record = pointer(sources[2 * run] + number * stride)
                slot = hashed(record, key_cells) & mask
                while table[slot] and not same(moved(out, table[slot] - 1), record, key_cells):
                    slot = slot + 1 & mask
                if table[slot]:
                    count = moved(out, table[slot] - 1 + 8 * key_cells)
                    spilled |= add_multiple(count, limbs, moved(record, 8 * key_cells), limbs, 1)
                else:
                    copy(moved(out, size * stride), record, key_cells + limbs)
                    table[slot], size = size * stride + 1, size + 1
        sizes[shard], out = size, moved(out, size * stride)
    return Status.OVERFLOW.value if spilled else Status.DONE.value


scattering, gathering = register_jitable(scatter), register_jitable(gather)


def merged(
    control: Cells, heap: Cells, source: Cells, out: Cells, sizes: Cells, work: Cells
) -> int:
    if control[Control.KEEP.value]:
        return int(gathering(control, source, out, sizes, work))
    return int(scattering(control, heap, source, out, sizes, work))
