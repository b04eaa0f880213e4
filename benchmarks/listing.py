"""How fast `clew list` fills a pipe, as a whole process, and in how much memory."""

import os
import subprocess
import time

import problems
from harness import CLEW, arguments

JOBS = [
    ["Orders", "10"],
    ["Orders", "10", "--json"],
    ["Partitions", "130"],
    ["Words", "11"],
    ["OrdersFromOne", "10"],
    ["OrdersInPlace", "10"],
    ["queens", "15"],
    ["change", "1200"],
]


def listed(name, *words):
    """The lines, seconds and megabytes."""
    puzzle = name if name.islower() else f"{problems.__file__}:{name}"
    began, lines = time.perf_counter(), 0
    process = subprocess.Popen([*CLEW, "list", puzzle, *words], stdout=subprocess.PIPE)
    while chunk := process.stdout.read(1 << 20):
        lines += chunk.count(b"\n")
    usage = os.wait4(process.pid, 0)[2]
    return lines, time.perf_counter() - began, usage.ru_maxrss // 1024


def main():
    options = arguments(__doc__)
    print("| List | Solutions | Millions a second | MB |\n|---|---|---|---|")
    for job in JOBS:
        if not options.only or job[0] in options.only:
            lines, seconds, megabytes = min(listed(*job) for _ in range(options.rounds + 1))
            print(f"| {' '.join(job)} | {lines:,} | {lines / seconds / 1e6:.2f} | {megabytes} |")


if __name__ == "__main__":
    main()
