"""How often the ranges of `estimate` hold the truth, over the catalog.

The puzzles are small enough to count, so `estimate` itself would just count them. This runs its
probes alone, on each puzzle's plain formulation, and then whole estimates for the seconds.
"""

import sys

import problems

import clew
from clew import puzzles
from clew.search.options import Options
from clew.search.run import Run
from clew.search.verbs.estimating import TESTS, interval, probes, solutions_in

COMPLETE_DIGRAPH = [(a, b) for a in range(9) for b in range(9) if a != b]
CATALOG = {
    "queens 12": puzzles.Queens(12),
    "magic 4, two cells given": puzzles.MagicSquare(4, given={(0, 0): 1, (1, 1): 6}),
    "color, the example, 4 colors": puzzles.Coloring(colors=4),
    "change 500": puzzles.Change(500),
    "tour 4x4 by king": puzzles.Tour((4, 4), start=(0, 0)),
    "tour 5x5 by knight": puzzles.Tour((5, 5), moves="knight", start=(0, 0)),
    "tiles, the example": puzzles.Tiles(),
    "cycles of K9": puzzles.Cycles(COMPLETE_DIGRAPH),
    "unscramble, 2 words": puzzles.Unscramble("backtrack", max_words=2),
    "lock": puzzles.Lock(),
    "maze, the example": puzzles.Maze(),
    "polyomino 3x20": puzzles.Polyomino((3, 20)).for_verb("solutions"),
}
TIMED = [
    problems.Langford(14),
    problems.QueensInPlace(14),
    problems.Walks(6, 7),
    puzzles.Queens(18),
]


def truth(problem):
    run = Run(problem, Options(progress=False))
    for _ in clew.search.verbs.listing.batches(run, sys.maxsize):
        pass
    return run.stats.nodes, run.stats.solutions


def holds(guess, value):
    return guess.low <= value <= guess.high


def main(seeds=20):
    print(f"| Puzzle | Nodes held, of {seeds} | Solutions held | No probe met one |")
    print("|---|---|---|---|")
    for name, problem in CATALOG.items():
        nodes, solutions = truth(problem)
        row = [0, 0, 0]
        for seed in range(seeds):
            reports = probes(Run(problem, Options(progress=False)), seed, TESTS)
            counts = solutions_in(reports)
            row[0] += holds(interval([report.nodes for report in reports]), nodes)
            row[1] += holds(counts, solutions)
            row[2] += not counts.value
        print(f"| {name} | {row[0]} | {row[1]} | {row[2]} |", flush=True)
    print("\n| Count | Seconds | Estimates that held them, of 5 |\n|---|---|---|")
    for problem in TIMED:
        search = clew.Search(problem, workers=1)
        guesses = [search.estimate(seed).seconds for seed in range(6)][1:]
        search.count()
        held = sum(holds(guess, search.stats.seconds) for guess in guesses)
        print(f"| {type(problem).__name__} | {search.stats.seconds:.1f} | {held} |", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
