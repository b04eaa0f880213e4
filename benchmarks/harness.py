"""What the benchmarks share: timing rivals side by side, and printing the table."""

import argparse
import shlex
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

HERE = Path(__file__).parent
LAUNCHER = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, capture_output=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""
CLEW = [sys.executable, "-m", "clew"]


def arguments(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("only", nargs="*", help="run the rows whose names contain one of these")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument(
        "--peer",
        action="append",
        default=[],
        metavar="NAME=COMMAND",
        help="how to run another program; rows that need one are skipped without it",
    )
    options = parser.parse_args()
    options.peers = dict(peer.split("=", 1) for peer in options.peer)
    return options


@contextmanager
def c_program(source):
    with tempfile.TemporaryDirectory() as folder:
        binary = Path(folder, "baseline")
        subprocess.run(["gcc", "-O3", "-march=native", HERE / source, "-o", binary], check=True)
        yield binary


def command(*words):
    """A rival that is a whole process. Its answer is what it prints."""
    words = list(map(str, words))

    def run(*launcher):
        done = subprocess.run([*launcher, *words], check=True, capture_output=True, text=True)
        return done.stdout.strip()

    return run


def peak_megabytes(rival):
    """The most memory that a `command` takes. A small launcher keeps ours out of the figure."""
    return int(rival(sys.executable, "-c", LAUNCHER)) // 1024


def peer(options, name, *words):
    """A rival given on the command line, or None."""
    return command(*shlex.split(options.peers[name]), *words) if name in options.peers else None


class Table:
    """Runs two rivals in turn, and prints the best time of each and their ratio."""

    def __init__(self, options):
        self.options = options
        print("| Work | Against | clew | Rival | Ratio |\n|---|---|---|---|---|")

    def wants(self, name):
        return not self.options.only or any(word in name for word in self.options.only)

    def row(self, name, ours, rival_name, rival, same_answer=True, clock=time.perf_counter):
        if rival is None or not self.wants(name):
            return
        answer = ours()  # also warms the cache
        times = {ours: [], rival: []}
        for _ in range(self.options.rounds):
            for run in times:
                began = clock()
                result = run()
                times[run].append(clock() - began)
                if same_answer and str(answer) not in str(result):
                    sys.exit(f"{name}: {answer} against {result}")
        mine, theirs = min(times[ours]), min(times[rival])
        print(
            f"| {name} | {rival_name} | {mine:.3f} s | {theirs:.3f} s | {theirs / mine:.2f}x |",
            flush=True,
        )
