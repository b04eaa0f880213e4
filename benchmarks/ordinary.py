"""Hooks as people first write them, against the same search as plain recursion.

Each file in everyday/ has `with_clew(size, **options)`, `plain(size)`, and the sizes `SMALL` and
`LARGE`. They were written without a look at what compiles, and are not to be adapted to it.
The times are processor time, with one worker, the default engine and a warm cache.
"""

import gc
import importlib
import time
import warnings

from harness import (
    HERE,
    fresh,
    in_fresh_process,
    is_wanted,
    load_compiler,
    parser,
    print_head,
    print_row,
    print_summary,
    race,
    ratio,
    timed,
)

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


def with_clew(name, small):
    """For a fresh process, so that each run pays for translation."""
    program, size = load(name, small)
    load_compiler()
    gc.collect()
    with warnings.catch_warnings(action="ignore", category=clew.SlowSearchWarning):
        return timed(program.with_clew, size, workers=1, clock=time.process_time)


def plain(name, small):
    program, size = load(name, small)
    return timed(program.plain, size, clock=time.process_time)


def main():
    command_line = parser(__doc__)
    command_line.add_argument("--small", action="store_true", help="use the sizes of the tests")
    options = command_line.parse_args()
    print_head("Program", "clew's time", "Plain recursion", "Ratio", "Ran")
    ratios, compiled = {}, 0
    for name in (name for name in PROGRAMS if is_wanted(name, options)):
        reason = in_fresh_process(refusal, name, options.small)
        contenders = [fresh(way, name, options.small) for way in (with_clew, plain)]
        ours, theirs = race(name, options, *contenders)
        ratios[name] = theirs.seconds / ours.seconds
        compiled += reason is None
        ran = f"interpreted: {reason}" if reason else "compiled"
        print_row(name, ours, theirs, ratio(ours, theirs), ran)
    print_summary("programs", {"The same recursion in CPython": ratios})
    print(f"\nCompiled: {compiled} of {len(ratios)}")


if __name__ == "__main__":
    main()
