"""Ordinary recursive scripts, as whole processes: `clew run` against CPython and PyPy.

    python benchmarks/recursion.py --peer pypy=pypy3

The files in scripts/ know nothing of clew, and are not to be adapted to it. A name that ends in
.py is run in their place. `clew run` has one worker and a warm cache unless a row says otherwise.
"""

import os
import sys
from functools import partial
from pathlib import Path

from harness import (
    CLEW,
    GENERAL,
    HERE,
    CommandFailed,
    Table,
    arguments,
    command,
    is_wanted,
    peer,
    print_head,
    print_row,
    print_summary,
    race,
    ratio,
    saved,
    scratch,
)

LONG = {
    "queens.py": ("place(0, 13,", "place(0, 15,"),
    "polyominoes.py": ("LIMIT = 14", "LIMIT = 17"),
}
UNHELPED = {
    "A short script": "def f(n): return f(n - 1) + f(n - 2) if n > 1 else n\nprint(f(22))",
    "A million tiny calls": "def gcd(a, b): return gcd(b, a % b) if b else a\n"
    "print(sum(gcd(n, 360) for n in range(1_000_000)))",
    "A refused script": "import os\ndef f(n): return f(n - 1) + f(n - 2) if n > 1 else "
    "len(os.curdir + os.fspath('a'))\nprint(f(33))",
}


def clew_run(script, workers=1):
    return command(*CLEW, "run", "--workers", workers, script, parse=str)


def runs_in(rival, script):
    try:
        rival.run()
    except CommandFailed as failure:  # as PyPy does without NumPy
        print(f"Left out {script.name}: {str(failure).splitlines()[-1]}", file=sys.stderr)
        return False
    return True


def scripts_table(scripts, options):
    pythons = {"CPython": [sys.executable], "PyPy": peer(options, "pypy")}
    ratios = {name: {} for name in pythons}
    print_head("Script", "First run", "clew's time", "CPython", "Ratio", "PyPy", "Ratio")
    for script in scripts:
        ours = clew_run(script).warm()
        first, cells = ours.best, []
        for name, words in pythons.items():
            rival = command(*words, script, parse=str)
            if rival and runs_in(rival, script):
                mine, theirs = race(script.name, options, ours, rival)
                ratios[name][script.stem] = theirs.seconds / mine.seconds
                cells += [theirs, ratio(mine, theirs)]
            else:
                cells += ["", ""]
        print_row(script.stem, first, ours.best, *cells)
    print_summary("scripts", ratios)


def other_rows(options):
    table = Table(options)
    for name, (small, large) in LONG.items():
        script = saved(name, (HERE / "scripts" / name).read_text().replace(small, large))
        table.two_workers(f"A larger `{name}`", partial(clew_run, script))
    for name, source in UNHELPED.items():
        script = saved(f"{name.split()[1]}.py", source)
        theirs = command(sys.executable, script, parse=str)
        table.row(name, GENERAL, clew_run(script), "CPython", theirs)


def main():
    options = arguments(__doc__)
    scripts = [Path(name) for name in options.only if name.endswith(".py")]
    scripts += [one for one in sorted(HERE.glob("scripts/*.py")) if is_wanted(one.stem, options)]
    os.environ["CLEW_CACHE_DIR"] = str(Path(scratch().name, "cache"))
    scripts_table(scripts, options)
    other_rows(options)


if __name__ == "__main__":
    main()
