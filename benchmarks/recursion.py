"""Ordinary recursive scripts, as whole processes: `clew run` against CPython and PyPy.

    python benchmarks/recursion.py --peer pypy=pypy3

The files in scripts/ know nothing of clew, and are not to be adapted to it. A name that ends in
.py is run in their place. `clew run` has one worker and a warm cache unless a row says otherwise.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from harness import CLEW, HERE, Table, arguments, command, peer

LONG = {
    "queens.py": ("place(0, 13,", "place(0, 15,"),
    "polyominoes.py": ("LIMIT = 14", "LIMIT = 17"),
}
UNHELPED = {
    "a short script": "def f(n): return f(n - 1) + f(n - 2) if n > 1 else n\nprint(f(22))",
    "a million tiny calls": "def gcd(a, b): return gcd(b, a % b) if b else a\n"
    "print(sum(gcd(n, 360) for n in range(1_000_000)))",
    "a refused script": "import os\ndef f(n): return f(n - 1) + f(n - 2) if n > 1 else "
    "len(os.curdir + os.fspath('a'))\nprint(f(33))",
}


def clew_run(script, workers=1):
    return command(*CLEW, "run", "--workers", workers, script)


def timed(rival):
    began = time.perf_counter()
    try:
        return rival(), time.perf_counter() - began
    except subprocess.CalledProcessError:  # as PyPy does without NumPy
        return None, None


def compare(script, options):
    """The seconds of clew's first run, and the best of clew, CPython and PyPy."""
    rivals = [clew_run(script), command(sys.executable, script), peer(options, "pypy", script)]
    expected, first = timed(rivals[0])
    best = [None] * len(rivals)
    for _ in range(options.rounds):
        for at, rival in enumerate(rivals):
            answer, seconds = timed(rival) if rival else (None, None)
            if answer != expected and (seconds or at == 0):
                sys.exit(f"{script.name}: {expected!r:.200} against {answer!r:.200}")
            best[at] = seconds and min(best[at] or seconds, seconds)
    return first, *best


def scripts_table(scripts, options):
    print("| Script | First run | clew | CPython | Ratio | PyPy | Ratio |\n" + "|---" * 7 + "|")
    ratios = {"CPython": [], "PyPy": []}
    for script in scripts:
        first, ours, *theirs = compare(script, options)
        cells = [script.stem, f"{first:.2f} s", f"{ours:.2f} s"]
        for found, seconds in zip(ratios.values(), theirs, strict=True):
            found += [seconds / ours] if seconds else []
            cells += [f"{seconds:.2f} s", f"{seconds / ours:.1f}x"] if seconds else ["", ""]
        print(f"| {' | '.join(cells)} |", flush=True)
    for name, found in ratios.items():
        if found:
            print(f"Against {name}: {statistics.geometric_mean(found):.2f}x as a geometric mean")


def other_rows(folder, options):
    table = Table(options)
    for name, (small, large) in LONG.items():
        script = folder / name
        script.write_text((HERE / "scripts" / name).read_text().replace(small, large))
        table.row(f"two workers, {name}", clew_run(script, 2), "one worker", clew_run(script))
    for name, source in UNHELPED.items():
        script = folder / f"{name.split()[1]}.py"
        script.write_text(source)
        table.row(name, clew_run(script), "CPython", command(sys.executable, script))


def main():
    options = arguments(__doc__)
    own = sorted((HERE / "scripts").glob("*.py"))
    scripts = [Path(name) for name in options.only if name.endswith(".py")]
    scripts += [one for one in own if not options.only or one.stem in options.only]
    with tempfile.TemporaryDirectory() as folder:
        os.environ["CLEW_CACHE_DIR"] = folder
        scripts_table(scripts, options)
        other_rows(Path(folder), options)


if __name__ == "__main__":
    main()
