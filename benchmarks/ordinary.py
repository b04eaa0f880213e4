"""Hooks as people first write them, against the same search as plain recursion.

Each file in everyday/ has `with_clew(size, **options)`, `plain(size)`, and the sizes `SMALL` and
`LARGE`. They were written without a look at what compiles, and are not to be adapted to it.
The times are processor time, with one worker, the default engine and a warm cache.
"""

import argparse
import gc
import importlib
import multiprocessing
import statistics
import sys
import time
import warnings

from harness import HERE

import clew

PROGRAMS = sorted(path.stem for path in (HERE / "everyday").glob("*.py"))


def load(name, small):
    program = importlib.import_module(f"everyday.{name}")
    return program, program.SMALL if small else program.LARGE


def refusal(name, small):
    """Why a program does not run compiled from start to end, or None. This fills the cache."""
    program, size = load(name, small)
    with warnings.catch_warnings(action="error", category=clew.SlowSearchWarning):
        try:
            program.with_clew(size, workers=1, engine="compiled")
        except (clew.NotCompilable, clew.SlowSearchWarning) as reason:
            return " ".join(str(reason).split())
    return None


def timed(function, size, **options):
    gc.collect()
    began = time.process_time()
    answer = function(size, **options)
    return answer, time.process_time() - began


def measure(name, small):
    """The seconds that the plain recursion takes, and those that clew takes."""
    program, size = load(name, small)
    clew.count(clew.Sequences([0, 1], 2), workers=1, engine="compiled")  # imports the compiler
    with warnings.catch_warnings(action="ignore", category=clew.SlowSearchWarning):
        answer, ours = timed(program.with_clew, size, workers=1)
    expected, theirs = timed(program.plain, size)
    if answer != expected:
        raise AssertionError(f"{name}: {answer!r:.200} against {expected!r:.200}")
    return theirs, ours


def in_fresh_process(function, *arguments):
    """Only the cache on disk carries over, so that each measurement pays for translation."""
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(function, arguments)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="the programs to run; by default all")
    parser.add_argument("--small", action="store_true", help="use the sizes of the tests")
    options = parser.parse_args()
    if unknown := set(options.names) - set(PROGRAMS):
        sys.exit(f"no program {min(unknown)}; there are {', '.join(PROGRAMS)}")

    print("| Program | Plain | clew | Ratio | Ran |\n|---|---|---|---|---|")
    ratios, compiled = {}, 0
    for name in options.names or PROGRAMS:
        reason = in_fresh_process(refusal, name, options.small)
        theirs, ours = in_fresh_process(measure, name, options.small)
        ratios[name] = theirs / ours
        compiled += reason is None
        ran = f"interpreted: {reason}" if reason else "compiled"
        print(
            f"| {name} | {theirs:.3f} s | {ours:.3f} s | {ratios[name]:.2f}x | {ran} |", flush=True
        )
    worst = min(ratios, key=ratios.get)
    print(f"\nGeometric mean: {statistics.geometric_mean(ratios.values()):.2f}x")
    print(f"Worst: {ratios[worst]:.2f}x ({worst})")
    print(f"Compiled: {compiled} of {len(ratios)} ({compiled / len(ratios):.0%})")


if __name__ == "__main__":
    main()
