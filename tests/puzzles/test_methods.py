"""Holds every method of every puzzle in the catalog to the plain one."""

import ast
import importlib
import re
import shlex
import shutil
import sys
from contextlib import suppress
from functools import cache
from itertools import combinations
from pathlib import Path

import pytest

import clew
import clew.puzzles
from clew.cli.commands import PUZZLES

PACKAGES = Path(clew.puzzles.__file__).parent
MAX_NODES = 20_000  # a method that needs more is left to the smaller inputs

FILES = {
    "arcs": "a -> b\nb -> a\nb -> c\nc -> a\nc -> c\nc -> d\nd -> b\nd -> e\n",
    "words": "a\nat\ntea\neat\nté\nate\nit's\nits\nsit\n",
    "pairs": "\n".join(map(" ".join, ["abcd", *combinations("abcd", 2)])),
    "colored": "A B 2:3|C | X Y\nA B X:0 Y:0\nA C X:1 Y:1\nC X:0\nB X:1\nC Y:1\n",
}
INPUTS = {
    "change": ["0", "3 --coins 2", "30 --coins 1,10,25", "40 --coins 25:1,10,4:3,2 --supply 4"],
    "cover": ["", "pairs", "colored"],
    "cycles": ["", "arcs", "arcs --max-length 2", "arcs --max-length 0"],
    "lock": ["--dials 1 --positions 1", "--combination 2,0,3 --positions 4", "--dials 2 --clicks"],
    "sudoku": ["12343412214343..", "1.....2..3......", "12....3....4....", ""],
    "unscramble": [
        "ptos",
        "aeatt --words words --max-words 3",
        "'ti?a' --words words --max-words 2",
        "'tea??' --words words --max-words 2 --min-length 2 --keep-accents",
    ],
}


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(name).write_text(text, encoding="utf-8")


def made(name, line):
    """The puzzle that the command line makes of these arguments."""
    command = importlib.import_module(f"clew.cli.catalog.{name}").puzzle
    puzzle = command.main(shlex.split(line), standalone_mode=False)
    return puzzle[0] if isinstance(puzzle, list) else puzzle


def ask(puzzle, verb, **options):
    """An answer in a form that is the same for all methods, or is a part of such a list."""
    search = clew.Search(puzzle, workers=1, **options)
    if verb == "count":
        answer = search.count()
    elif verb == "best":
        answer = (best := search.best()) and best.cost
    elif verb == "solve":
        answer = [] if (first := search.solve()) is None else [repr(first)]
    else:
        found = search.solutions() if verb == "solutions" else search.sample(3, seed=1)
        answer = sorted(map(repr, found))
    assert search.stats.method == options.get("method", search.stats.method)
    return answer, search.stats


def has_best(puzzle):
    try:
        clew.best(puzzle, max_nodes=1)
    except clew.InputError:
        return False
    except clew.Incomplete:
        pass
    return True


def checked_rows(puzzle):
    """Hold each row to the plain one, and yield its name with each verb that it has answered."""
    plain = cache(lambda verb: ask(puzzle, verb, method="plain")[0])
    for row in puzzle.methods():
        for verb in sorted(row.verbs) if row.fits(puzzle) else ():
            if verb == "best" and not has_best(puzzle):
                continue
            with suppress(clew.Incomplete):
                answer, _ = ask(puzzle, verb, method=row.name, max_nodes=MAX_NODES, engine="python")
                if verb in ("solve", "sample"):
                    assert set(answer) <= set(plain("solutions")), (row.name, verb)
                    assert bool(answer) == bool(plain("solutions")), (row.name, verb)
                else:
                    assert answer == plain(verb), (row.name, verb)
                yield row.name, verb


@pytest.mark.parametrize("name", PUZZLES)
def test_every_method_agrees_with_the_plain_one(name):
    offered, checked = set(), set()
    for line in INPUTS[name]:
        print(name, line)  # for the report of a failure
        puzzle = made(name, line)
        refused = set() if has_best(puzzle) else {"best"}
        offered |= {(row.name, verb) for row in puzzle.methods() for verb in {*row.verbs} - refused}
        checked |= set(checked_rows(puzzle))
    assert ("plain", "count") in checked
    assert checked == offered, "some method needs an input that it fits and finishes"


@pytest.mark.parametrize("name", PUZZLES)
def test_the_plain_file_runs_as_a_students_own(name, python):
    source = Path(shutil.copy(PACKAGES / name / "plain.py", "mine.py")).read_text(encoding="utf-8")
    nodes = [*ast.walk(ast.parse(source))]
    modules = [alias.name for n in nodes if isinstance(n, ast.Import) for alias in n.names]
    modules += [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
    assert set(modules) - {"collections.abc"} - sys.stdlib_module_names == {"clew"}
    status, out, err = python("mine.py")
    assert (status, err) == (0, "")
    assert out.strip()


@pytest.mark.parametrize(
    ("name", "make"),
    [
        ("change", lambda package: package.Change(60, {25: 1, 10: None, 5: 4, 1: 10})),
        ("cycles", lambda package: package.Cycles()),
        ("sudoku", lambda package: package.Sudoku("1.....2..3......")),
    ],
)
def test_a_copied_package_behaves_the_same(name, make, tmp_path, monkeypatch):
    copy = shutil.copytree(PACKAGES / name, tmp_path / f"my_{name}")
    for file in copy.glob("*.py"):
        text = file.read_text(encoding="utf-8")
        file.write_text(re.sub(rf"clew\.puzzles\.{name}\b", copy.name, text), encoding="utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    ours, theirs = (make(importlib.import_module(m)) for m in (f"clew.puzzles.{name}", copy.name))
    assert type(theirs).__module__.startswith(copy.name)
    for verb in ["count", "solve", "solutions", "sample"] + ["best"] * has_best(ours):
        (expected, usual), (answer, stats) = (ask(p, verb, engine="python") for p in (ours, theirs))
        assert (answer, stats.method, stats.nodes) == (expected, usual.method, usual.nodes)
