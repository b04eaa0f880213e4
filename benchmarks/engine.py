"""The engine against the same search in C and in hand-written Python, and on two workers."""

import os
import tempfile

import problems
from harness import CLEW, GENERAL, Contender, Table, arguments, call, command, compiled

import clew

AGAINST_C = {
    "15 queens, in 3 words": (problems.Queens, 15),
    "Langford pairs of 14, in 2 words": (problems.Langford, 14),
    "14 queens by `range` and `allows`, in 3 words": (problems.QueensByRange, 14),
    "Graceful permutations of 16, in 4 words": (problems.Graceful, 16),
    "Partitions of 175, in 2 words": (problems.Partitions, 175),
    "Self-avoiding walks of 6x7, in 2 long words": (problems.Walks, 6, 7),
    "14 queens, in lists": (problems.QueensInPlace, 14),
    "Latin rectangles of 3x8, in lists": (problems.LatinInPlace, 3, 8),
    "Knight's tours of 5x6, in lists": (problems.KnightsInPlace, 5, 6),
}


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
    table, c = Table(arguments(__doc__)), compiled("gcc", "baselines.c")
    simd = f", with {os.environ['CLEW_SIMD'].upper()}" if "CLEW_SIMD" in os.environ else ""
    for name, (kind, *size) in AGAINST_C.items():
        ours = call(clew.count, kind(*size), workers=1)
        table.row(name + simd, GENERAL, ours, "C", command(c, kind.__name__, *size))
    for name, problem in [
        ("12 queens in bit masks, interpreted", problems.Queens(12)),
        ("10 queens in lists, interpreted", problems.QueensInPlace(10)),
    ]:
        ours = call(clew.count, problem, workers=1, engine="python")
        table.row(name, GENERAL, ours, "A recursion in CPython", call(by_hand, problem))
    table.two_workers("17 queens", lambda n: call(clew.count, problems.Queens(17), workers=n))
    table.two_workers(
        "13 queens, interpreted",
        lambda n: call(clew.count, problems.Queens(13), workers=n, engine="python"),
    )
    warm = command(*CLEW, "count", f"{problems.__file__}:Queens", 12, "--engine", "compiled")
    cold = Contender(lambda: with_empty_cache(warm.attempt), warm.parse)
    table.row("12 queens with an empty cache, whole process", GENERAL, cold, "A warm cache", warm)


if __name__ == "__main__":
    main()
