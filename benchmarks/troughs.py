"""`auto` against the better of `python` and `compiled`, as whole processes, over a range of sizes.

The cache is empty, or holds just the walkers' loops as for a new problem, or is warm.
"""

import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import problems
from harness import CLEW, arguments

JOBS = [
    ("count", "Queens", [9, 10, 11, 12, 13]),
    ("list", "QueensInPlace", [8, 9, 10, 11, 12]),
    ("list", "OrdersInPlace", [7, 8, 9]),
    ("solve", "Langford", [9, 10, 13]),
    ("best", "Salesman", [9, 10, 11, 12]),
    ("best", "Jugs", [5_000, 20_000, 80_000, 200_000]),
    ("count", "GridPaths", [7, 8, 9, 10, 11]),
    ("sample", "Partitions", [50, 65, 80, 95]),
]
PATIENCE = 8  # seconds, after which an engine is plainly not the better one


def seconds(words, cache, rounds):
    """Each round starts from its own copy of a cache. The last one is returned with the time."""
    times = []
    for _ in range(rounds):
        copy = shutil.copytree(cache, tempfile.mkdtemp(dir=cache.parent), dirs_exist_ok=True)
        began, environment = time.perf_counter(), {**os.environ, "CLEW_CACHE_DIR": copy}
        command = [*CLEW, *map(str, words), "--timeout", str(PATIENCE)]
        subprocess.run(command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
        times.append(time.perf_counter() - began)
    return min(times), Path(copy)


def main(folder):
    options = arguments(__doc__)
    print("| Job | python | Empty: compiled, auto | New | Warm | Worst |\n" + "|---" * 6 + "|")
    for verb, name, sizes in JOBS:
        if options.only and not {verb, name} & {*options.only}:
            continue
        job, empty = [verb, f"{problems.__file__}:{name}"], Path(tempfile.mkdtemp(dir=folder))
        _, loops = seconds([*job, sizes[0] - 1, "--engine", "compiled"], empty, 1)
        for size in sizes:
            python, _ = seconds([*job, size, "--engine", "python"], empty, options.rounds)
            cells, worst, caches = [], 0, [empty, loops]
            for turn in range(3):
                cache = caches[turn]
                compiled, after = seconds(
                    [*job, size, "--engine", "compiled"], cache, options.rounds
                )
                auto, _ = seconds([*job, size], cache, options.rounds)
                cells.append(f"{compiled:.2f}, {auto:.2f}")
                worst = max(worst, auto / min(python, compiled))
                caches.append(after)
            print(f"| {verb} {name} {size} | {python:.2f} | {' | '.join(cells)} | {worst:.1f}x |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(scratch)
