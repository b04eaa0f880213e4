"""Merged counting against TdZdd and Graphillion, and what trying it costs where it does not pay.

`--peer tdzdd=FOLDER` names the folder that has TdZdd's include/.
"""

import sys

import problems
from harness import CLEW, GENERAL, HERE, Table, arguments, call, command, is_installed, our_model

import clew

GRAPHILLION_UP_TO = 13  # the next size takes it a minute and 4 GB


class HopefulQueens(problems.Queens):
    merge = True


def main():
    options = arguments(__doc__)
    tdzdd, has_graphillion = our_model(options, "tdzdd"), is_installed("graphillion")
    table = Table(options)
    for n in 12, 13, 14:
        puzzle = f"{problems.__file__}:GridPaths"
        ours = command(*CLEW, "count", puzzle, n, "--workers", 1, weigh=True)
        rivals = {
            "TdZdd, only counting": [tdzdd, "count"],
            "TdZdd, building a diagram": [tdzdd, "diagram"],
        }
        if has_graphillion and n <= GRAPHILLION_UP_TO:
            rivals["Graphillion, building a diagram"] = [
                sys.executable,
                HERE / "families.py",
                "paths",
            ]
        for name, words in rivals.items():
            table.row(f"Paths of {n}x{n}", GENERAL, ours, name, command(*words, n, weigh=True))
    paths = problems.GridPaths(14)
    table.two_workers("Paths of 14x14", lambda workers: call(clew.count, paths, workers=workers))
    for n in 15, 17:
        if table.wants(name := f"{n} queens with `merge = True`"):
            hopeful, plain = (
                call(clew.count, kind(n), workers=1) for kind in (HopefulQueens, problems.Queens)
            )
            table.row(name, GENERAL, hopeful, "The same without it", plain.warm())


if __name__ == "__main__":
    main()
