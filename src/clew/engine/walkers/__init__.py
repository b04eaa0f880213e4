"""The ways to walk a tree. Read `interpreted` first: the others are held to it.

These run tasks:

    interpreted, compiled, batched           one node at a time, as machine code, in vector lanes
    checked_interpreted, checked_compiled    the same, making sure that each hand-over is exact

These keep states as values, through `moves`:

    merged, merged_compiled    count level by level
    memo                       counts below any state, for sampling
    once                       never enters a state twice
    beam, beam_compiled        level by level, without the states that others dominate
    best_first, best_first_compiled    the cheapest state next, or depth first with a table

The rest serve those: `replaying` and `leftovers` compare a node with its replay, `python_side`
brings compiled results back to Python, `histories` says whether a replay will do for that, and
`cursors` stand on single nodes for an ETA. `prices` and `prices_compiled` have what the last two
walkers share.
"""
