"""How fast `clew list` fills a pipe, as a whole process, and in how much memory."""

import os
import subprocess
import time
from functools import partial

import problems
from harness import (
    CLEW,
    GENERAL,
    SPECIAL,
    Contender,
    Run,
    arguments,
    command,
    is_wanted,
    print_head,
    print_row,
    race,
    require_same,
    rounded,
)

JOBS = {
    "Permutations of 10, as their choices": ["Orders", "10"],
    "Permutations of 10, as JSON": ["Orders", "10", "--json"],
    "Permutations of 10, read from a list changed in place": ["OrdersInPlace", "10"],
    "Permutations of 10, made by a comprehension": ["OrdersFromOne", "10"],
    "Partitions of 130, as their choices": ["Partitions", "130"],
    "Words of 11 letters, joined by `solution`": ["Words", "11"],
    "15 queens": ["queens", "15"],
    "Change for 1200": ["change", "1200"],
}


def listed(*words):
    """The answer is the number of lines."""
    began, lines = time.perf_counter(), 0
    process = subprocess.Popen([*CLEW, "list", *words], stdout=subprocess.PIPE)
    while chunk := process.stdout.read(1 << 20):
        lines += chunk.count(b"\n")
    usage = os.wait4(process.pid, 0)[2]
    return Run(lines, time.perf_counter() - began, usage.ru_maxrss // 1024)


def main():
    options = arguments(__doc__)
    print_head("Work", "Method", "Millions a second", "MB")
    for title, (name, size, *flags) in JOBS.items():
        if is_wanted(title, options):
            is_catalog = name.islower()
            puzzle = name if is_catalog else f"{problems.__file__}:{name}"
            [run] = race(title, options, Contender(partial(listed, puzzle, size, *flags)).warm())
            require_same(title, run, command(*CLEW, "count", puzzle, size).run())
            pace = rounded(run.answer / run.seconds / 1e6)
            print_row(title, SPECIAL if is_catalog else GENERAL, pace, run.megabytes)


if __name__ == "__main__":
    main()
