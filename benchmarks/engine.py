"""The engine against C, hand-written Python and other N-queens counters."""

import os
import sys
import tempfile
from functools import partial

import problems
from harness import CLEW, Table, arguments, c_program, command, peer

import clew

AGAINST_C = [
    (problems.Queens, 15),
    (problems.Langford, 14),
    (problems.Walks, 6, 7),
    (problems.Graceful, 16),
    (problems.Partitions, 175),
    (problems.QueensByRange, 14),
    (problems.QueensInPlace, 14),
    (problems.KnightsInPlace, 5, 6),
    (problems.LatinInPlace, 3, 8),
]


def by_hand(p):
    """The recursion that a person would write around the same hooks."""

    def plain(state):
        if p.is_solution(state):
            return 1
        total = 0
        for choice in p.choices(state):
            total += plain(p.extend(state, choice))
        return total

    def in_place(state):
        if p.is_solution(state):
            return 1
        total = 0
        for choice in p.choices(state):
            if p.allows(state, choice):
                total += in_place(p.extend(state, choice))
                p.retract(state, choice)
        return total

    return (in_place if "retract" in vars(type(p)) else plain)(p.start())


def with_empty_cache(run):
    with tempfile.TemporaryDirectory() as folder:
        os.environ["CLEW_CACHE_DIR"] = folder
        try:
            return run()
        finally:
            del os.environ["CLEW_CACHE_DIR"]


def main():
    options = arguments(__doc__)
    table = Table(options)
    with c_program("baselines.c") as c:
        for cls, *args in AGAINST_C:
            ours = partial(clew.count, cls(*args), workers=1)
            table.row(
                f"{cls.__name__}({', '.join(map(str, args))})",
                ours,
                "C",
                command(c, cls.__name__, *args),
            )
        queens = partial(command, *CLEW, "count", "queens")
        for n, rival in (17, "kluev"), (18, "kluev"):
            table.row(
                f"`count queens {n}`", queens(n, "--workers", 1), rival, peer(options, rival, n)
            )
        yardstick = command(c, "Queens", 16)
        table.row("`count queens 17`", queens(17, "--workers", 1), "C, 16 queens", yardstick, False)
    for p in problems.Queens(12), problems.QueensInPlace(10):
        ours = partial(clew.count, p, workers=1, engine="python")
        table.row(f"{type(p).__name__}({p.n}), interpreted", ours, "recursion", partial(by_hand, p))
    for p, engine in (problems.Queens(17), "auto"), (problems.Queens(13), "python"):
        count = partial(clew.count, p, engine=engine)
        name = f"Queens({p.n}), engine {engine}, 2 workers"
        table.row(name, partial(count, workers=2), "1 worker", partial(count, workers=1))
    table.row(
        "`count queens 8`",
        queens(8),
        "`python -c pass`",
        command(sys.executable, "-c", "pass"),
        False,
    )
    first = command(*CLEW, "count", f"{problems.__file__}:Queens", 12, "--engine", "compiled")
    table.row("first compile, empty cache", partial(with_empty_cache, first), "warm cache", first)


if __name__ == "__main__":
    main()
