"""Every verb on every puzzle's built-in example, as a multiple of `python -c pass`."""

import os
import subprocess
import sys

from harness import CLEW

from clew.cli.commands import PUZZLES

VERBS = ["count"], ["solve"], ["list", "--limit", "10"], ["best"], ["sample"], ["estimate"]


def seconds(*words, rounds=3):
    """The least processor time of a command, or None if it refuses."""
    times = []
    for _ in range(rounds):
        process = subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        if os.waitstatus_to_exitcode(status) > 1:
            return None
        times.append(usage.ru_utime + usage.ru_stime)
    return min(times)


def main():
    unit = seconds(sys.executable, "-c", "pass", rounds=20)
    print(f"| Puzzle | {' | '.join(verb for verb, *_ in VERBS)} |\n|---|{'---|' * len(VERBS)}")
    for puzzle in PUZZLES:
        times = [seconds(*CLEW, verb, puzzle, *options) for verb, *options in VERBS]
        cells = ["-" if time is None else f"{time / unit:.0f}" for time in times]
        print(f"| {puzzle} | {' | '.join(cells)} |", flush=True)
    print(f"\n`python -c pass` took {unit:.3f} s.")


if __name__ == "__main__":
    main()
