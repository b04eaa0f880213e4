"""What the benchmarks share: contenders, the race that compares their answers, and the table."""

import argparse
import multiprocessing
import os
import re
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, replace
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

HERE = Path(__file__).parent
CLEW = [sys.executable, "-m", "clew"]
GENERAL = "general"  # nothing in clew knows the puzzle
SPECIAL = "special"  # clew has code for this one puzzle
LIBRARIES = {
    "gecode": ["gecodesearch", "gecodeint", "gecodekernel", "gecodesupport"],
    "tdoku": ["tdoku_static"],
    "tdzdd": [],
}
# A child's peak memory begins at its parent's, so a small parent stands in for us.
LAUNCHER = """
import resource, subprocess, sys, time
began = time.perf_counter()
subprocess.run(sys.argv[1:], check=True)
print(time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss >> 10)
"""


def parser(description):
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("only", nargs="*", help="run the rows whose names contain one of these")
    parser.add_argument("--rounds", type=int, default=5, help="the most runs of each program")
    parser.add_argument(
        "--seconds", type=float, default=2, help="stop repeating a program after this long"
    )
    parser.add_argument(
        "--peer",
        action="append",
        default=[],
        type=name_and_place,
        metavar="NAME=PLACE",
        help="a rival's command or folder; rows that need it are skipped without it",
    )
    return parser


def name_and_place(text):
    name, place = text.split("=", 1)
    return name, place


def arguments(description):
    return parser(description).parse_args()


def is_wanted(name, options):
    return not options.only or any(word.lower() in name.lower() for word in options.only)


@dataclass(frozen=True)
class Run:
    answer: Any
    seconds: float
    megabytes: int | None = None
    is_finished: bool = True

    def rank(self):
        return not self.is_finished, self.seconds

    def __str__(self):
        if not self.is_finished:
            return f"over {self.seconds:g} s"
        memory = "" if self.megabytes is None else f", {self.megabytes} MB"
        return f"{rounded(self.seconds, 3 if self.seconds >= 1 else 2)} s{memory}"


def rounded(number, digits=2):
    """To so many significant digits, but with the whole part in full."""
    exponent = int(f"{number:.{digits - 1}e}".partition("e")[2])
    return f"{number:.{max(0, digits - 1 - exponent)}f}"


class Contender:
    """One side of a row. It keeps its best run, so a second row does not run it again.

    `attempt` makes a `Run`. Once the clock has stopped, `parse` turns its raw answer into one
    that can be compared with `==`.
    """

    def __init__(self, attempt, parse=None):
        self.attempt, self.parse, self.best, self.times = attempt, parse, None, []

    def run(self):
        run = self.attempt()
        if self.parse and run.is_finished:
            run = replace(run, answer=self.parse(run.answer))
        require_same("two runs of one program", self.best or run, run)
        self.best = min(self.best or run, run, key=Run.rank)
        self.times.append(run.seconds)
        return run

    def warm(self):
        """Fill the cache of compiled code, in a run that does not use up a round."""
        if not self.best:
            self.run()
            self.times.clear()
        return self

    def is_due(self, options):
        if self.best and not self.best.is_finished:
            return False
        return not self.times or (
            len(self.times) < options.rounds and sum(self.times) < options.seconds
        )


def require_same(name, *runs):
    answers = [run.answer for run in runs if run.is_finished]
    for answer in answers[1:]:
        if answer != answers[0]:
            sys.exit(f"{name}: {answers[0]!r:.200} against {answer!r:.200}")


def race(name, options, *contenders):
    """The best run of each. They take turns, so that a slow spell of the machine hits them all."""
    while due := [one for one in contenders if one.is_due(options)]:
        for contender in due:
            contender.run()
    runs = [contender.best for contender in contenders]
    require_same(name, *runs)
    return runs


def timed(function, *arguments, clock=time.perf_counter, **keywords):
    began = clock()
    answer = function(*arguments, **keywords)
    return Run(answer, clock() - began)


def call(function, *arguments, parse=None, **keywords):
    """A contender in this process."""
    return Contender(lambda: timed(function, *arguments, **keywords), parse)


def in_fresh_process(function, *arguments):
    """Nothing carries over but what is cached on disk."""
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(function, arguments)


def fresh(function, *arguments, parse=None):
    """A contender in a new process. The function times itself, so that starting is not counted."""
    return Contender(lambda: in_fresh_process(function, *arguments), parse)


def load_compiler():
    """For a fresh process whose rival is not charged for loading its library either."""
    import clew

    clew.count(clew.Sequences([0, 1], 2), workers=1, engine="compiled")


def command(*words, parse=int, stdin=os.devnull, stream="stdout", weigh=False):
    """A contender that is a whole process, or None if its program is. It prints its answer."""
    if words[0] is None:
        return None
    words = [*[sys.executable, "-c", LAUNCHER] * weigh, *map(str, words)]

    def attempt():
        with open(stdin) as source:
            run = timed(subprocess.run, words, stdin=source, capture_output=True, text=True)
        if run.answer.returncode:
            raise CommandFailed(f"{shlex.join(words)}\n{run.answer.stderr}")
        text = getattr(run.answer, stream)
        if not weigh:
            return replace(run, answer=text)
        text, seconds, megabytes = text.rsplit(maxsplit=2)
        return Run(text, float(seconds), int(megabytes))

    return Contender(attempt, parse)


class CommandFailed(Exception):
    pass


def number_after(label):
    """A parser for output that has this label exactly once."""

    def parse(text):
        [number] = re.findall(rf"^{re.escape(label)} (\d+)(?:\s|$)", text, re.M)
        return int(number)

    return parse


def needed(found, what):
    if not found:
        print(f"Skipping the rows that need {what}.", file=sys.stderr)
    return found


def is_installed(module):
    return bool(needed(find_spec(module), f"the module {module}"))


def corpus():
    folder = needed(os.environ.get("CLEW_CORPUS"), "CLEW_CORPUS")
    return folder and Path(folder)


def peer(options, name):
    """The words of a rival's command. Without it they are `[None]`, which `command` passes on."""
    given = needed(dict(options.peer).get(name), f"--peer {name}=COMMAND")
    return shlex.split(given) if given else [None]


def our_model(options, name):
    """Our program in peers/, compiled against the library in the user's folder, or None."""
    folder = needed(dict(options.peer).get(name), f"--peer {name}=FOLDER")
    if not folder:
        return None
    flags = ["-std=c++20", f"-I{folder}/include", f"-L{folder}/lib", f"-L{folder}/build"]
    flags += [f"-Wl,-rpath,{folder}/lib", *(f"-l{library}" for library in LIBRARIES[name])]
    return compiled("g++", f"peers/{name}.cpp", *flags)


@cache
def scratch():
    """A folder that lasts as long as this process."""
    return tempfile.TemporaryDirectory()


def saved(name, text):
    file = Path(scratch().name, name)
    file.write_text(text)
    return file


def compiled(compiler, source, *flags):
    program = Path(scratch().name, Path(source).stem)
    words = [compiler, "-O3", "-march=native", "-DNDEBUG", HERE / source, "-o", program, *flags]
    subprocess.run(words, check=True)
    return program


def print_row(*cells):
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def print_head(*titles):
    print()
    print_row(*titles)
    print("|---" * len(titles) + "|")


def ratio(ours, theirs):
    if not ours.is_finished and not theirs.is_finished:
        return "unknown"
    bound = "under " if not ours.is_finished else "over " if not theirs.is_finished else ""
    return f"{bound}{rounded(theirs.seconds / ours.seconds)}x"


def print_summary(work, ratios_by_rival):
    """A row for each rival, from the ratios of many programs by name."""
    print_head("Work", "Method", "Rival", "Geometric mean", "Worst", "Best")
    for rival, ratios in ratios_by_rival.items():
        if ratios:
            mean = statistics.geometric_mean(ratios.values())
            ends = [end(ratios, key=ratios.get) for end in (min, max)]
            cells = [f"{rounded(ratios[name])}x, {name}" for name in ends]
            print_row(f"{len(ratios)} {work}", GENERAL, rival, f"{rounded(mean)}x", *cells)


class Table:
    """Prints rows as docs/performance.md has them."""

    def __init__(self, options):
        self.options = options
        print_head("Work", "Method", "Rival", "clew's time", "Rival's time", "Ratio")

    def wants(self, name):
        return is_wanted(name, self.options)

    def row(self, name, method, ours, rival_name, rival):
        """The rival's name also says what extra work it does. Without a rival there is no row."""
        if rival and self.wants(name):
            mine, theirs = race(name, self.options, ours.warm(), rival)
            print_row(name, method, rival_name, mine, theirs, ratio(mine, theirs))

    def two_workers(self, name, with_workers):
        two, one = with_workers(2), with_workers(1)
        self.row(f"{name}, on two workers", GENERAL, two, "One worker", one)
