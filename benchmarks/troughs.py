"""`auto` against the better of `python` and `compiled`, as whole processes, over a range of sizes.

The cache is empty, or holds just the walkers' loops as for a new problem, or is warm.
"""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import problems
from harness import (
    CLEW,
    Contender,
    Run,
    arguments,
    print_head,
    print_row,
    race,
    require_same,
    timed,
)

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
INCOMPLETE = 3  # the exit status


def best_run(words, cache, options):
    """Each round starts from its own copy of a cache. The last one is returned with the run."""
    words, copies = [*CLEW, *map(str, words), "--timeout", str(PATIENCE)], []

    def attempt():
        copies.append(Path(tempfile.mkdtemp(dir=cache.parent)))
        shutil.copytree(cache, copies[-1], dirs_exist_ok=True)
        environment = {**os.environ, "CLEW_CACHE_DIR": str(copies[-1])}
        run = timed(subprocess.run, words, env=environment, capture_output=True)
        if run.answer.returncode not in (0, 1, INCOMPLETE):
            raise SystemExit(run.answer.stderr.decode())
        return Run(run.answer.stdout, run.seconds, is_finished=run.answer.returncode != INCOMPLETE)

    return *race(" ".join(words), options, Contender(attempt)), copies[-1]


def main(folder):
    options = arguments(__doc__)
    print_head("Job", "python", "Empty: compiled, auto", "New", "Warm", "Worst")
    for verb, name, sizes in JOBS:
        if options.only and not {verb, name} & {*options.only}:
            continue
        job, empty = [verb, f"{problems.__file__}:{name}"], Path(tempfile.mkdtemp(dir=folder))
        job += ["--seed", 1] if verb == "sample" else []
        _, loops = best_run([*job, sizes[0] - 1, "--engine", "compiled"], empty, options)
        for size in sizes:
            python, _ = best_run([*job, size, "--engine", "python"], empty, options)
            cells, worst, caches = [], 0, [empty, loops]
            for turn in range(3):
                compiled, after = best_run(
                    [*job, size, "--engine", "compiled"], caches[turn], options
                )
                auto, _ = best_run([*job, size], caches[turn], options)
                require_same(f"{verb} {name} {size}", python, compiled, auto)
                cells.append(f"{compiled.seconds:.2f}, {auto.seconds:.2f}")
                worst = max(worst, auto.seconds / min(python.seconds, compiled.seconds))
                caches.append(after)
            print_row(f"{verb} {name} {size}", f"{python.seconds:.2f}", *cells, f"{worst:.1f}x")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(scratch)
