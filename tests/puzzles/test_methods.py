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
from clew.cli.output import to_json
from clew.problem import VERBS
from clew.search.checkpoints.store import Store

PACKAGES = Path(clew.puzzles.__file__).parent
SMALL = {"max_nodes": 20_000, "engine": "python"}  # a method that needs more gets smaller inputs

FILES = {
    "arcs": "a -> b\nb -> a\nb -> c\nc -> a\nc -> c\nc -> d\nd -> b\nd -> e\n",
    "words": "a\nat\ntea\neat\nté\nate\nit's\nits\nsit\n",
    "pairs": "\n".join(map(" ".join, ["abcd", *combinations("abcd", 2)])),
    "wheel": "hub a\nhub b\nhub c\nhub d\na b\nb c\nc d\nd a\nd tail\n",
    "tiles": "1 2 1 2\n1 2 1 2\n1 1 2 2\n2 1 1 2\n",
    "sudoku6": "123456\n456123\n......\n......\n312645\n645312\n",
    "twins": "##.##\n",
    "slopes": "S.<.\n.v..\n..>E\n",
    "domino": "##\n",
    "pieces": "##\n\n##\n#\n\n###\n#\n",
    "begun": "16 3 2 13\n5 10 11 8\n. . . .\n. . . .\n",
    "colored": "A B 2:3|C | X Y\nA B X:0 Y:0\nA C X:1 Y:1\nC X:0\nB X:1\nC Y:1\n",
}
INPUTS = {
    "change": ["0", "3 --coins 2", "30 --coins 1,10,25", "40 --coins 25:1,10,4:3,2 --supply 4"],
    "color": ["wheel --colors 3", "wheel --colors 2", "wheel", ""],
    "cover": ["", "pairs", "colored"],
    "cycles": [
        "",
        "arcs",
        "arcs --max-length 2",
        "arcs --max-length 0",
        "wheel --undirected",
        "wheel --undirected --min-length 4",
    ],
    "lock": ["--dials 1 --positions 1", "--combination 2,0,3 --positions 4", "--dials 2 --clicks"],
    "magic": ["1", "2", "3 --distinct", "3 --place 0,0=2", "begun"],
    "maze": [
        "",
        "slopes",
        "--generate 1x2",
        "--generate 3x4 --loops 3 --seed 1",
        "--generate 4x4 --seed 2 --path turns",
    ],
    "polyomino": [
        "3x3 --pieces pieces",
        "3x3 --pieces pieces --distinct",
        "2x3 --pieces domino --repeat",
        "2x4 --pieces domino --repeat --distinct",
        "3x4 --pieces pieces --gaps",
        "2x3 --pieces twins --gaps --distinct",
        "3x3 --pieces pieces --one-sided --distinct",
    ],
    "queens": ["1", "3", "4", "5 --distinct", "6 --place 0,1", "7"],
    "sudoku": ["12343412214343..", "1.....2..3......", "12....3....4....", "sudoku6"],
    "tiles": [
        "tiles --match equal",
        "tiles --match equal --all",
        "tiles --match equal --board 1x4",
    ],
    "tour": [
        "2x3",
        "2x3 --closed",
        "3x4 --moves knight",
        "3x3 --moves rook --start 0,0",
        "wheel",
        "arcs",
    ],
    "unscramble": [
        "ptos",
        "aeatt --words words --max-words 3",
        "'ti?a' --words words --max-words 2",
        "'tea??' --words words --max-words 2 --min-length 2 --keep-accents",
    ],
}
# The tests of their own puzzles check these.
EXEMPT = {
    "order five",  # fits only the empty 5x5 square, which the plain search could never count
    "half boards",  # fits from 12 queens up, and so has a test of its own below
    "random stacks",  # needs a 9x9 grid with too many solutions to list, so see test_sudoku.py
    "Burnside",  # likewise fits from 12 queens up
    "right-hand",  # walks into dead ends and out again, so its route is no simple path
    "clones",  # answers with an account of its work, and not just a route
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
        answer = [] if (first := search.solve()) is None else [to_json(first)]
    else:
        found = search.solutions() if verb == "solutions" else search.sample(3, seed=1)
        answer = sorted(map(to_json, found))
    assert search.stats.method == options.get("method", search.stats.method)
    return answer, search.stats


def verbs_of(puzzle):
    """Those that the puzzle does not refuse, as it does `best` if it has no cost."""
    verbs = set()
    for verb in VERBS:
        with suppress(clew.InputError):
            with suppress(clew.Incomplete):
                ask(puzzle, verb, max_nodes=1)
            verbs.add(verb)
    return verbs


def agrees(answer, verb, plain):
    """Whether an answer is right, given a function for those of the plain search."""
    if verb not in ("solve", "sample"):
        return answer == plain(verb)
    return set(answer) <= set(plain("solutions")) and bool(answer) == bool(plain("solutions"))


@pytest.mark.parametrize("name", PUZZLES)
def test_every_method_agrees_with_the_plain_one(name):
    offered, checked = set(), set()
    for line in INPUTS[name]:
        puzzle = made(name, line)
        plain = cache(lambda verb, puzzle=puzzle: ask(puzzle, verb, method="plain")[0])
        verbs = verbs_of(puzzle)
        if "solutions" not in verbs:  # so there is no list to look a solution up in
            verbs -= {"solve"}
        for row in (row for row in puzzle.methods() if row.name not in EXEMPT):
            for verb in sorted(verbs.intersection(row.verbs)):
                offered.add((row.name, verb))
                if not row.fits(puzzle):
                    continue
                with suppress(clew.Incomplete):
                    answer, _ = ask(puzzle, verb, method=row.name, **SMALL)
                    assert agrees(answer, verb, plain), (line, row.name, verb)
                    checked.add((row.name, verb))
    assert ("plain", "count") in checked
    assert checked == offered, "some method needs an input that it fits and finishes"


@pytest.mark.slow
def test_half_boards_agree_with_the_plain_count():
    queens = made("queens", "12")
    assert clew.count(queens, method="half boards") == clew.count(queens, method="plain")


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
    for verb in sorted(verbs_of(ours)):
        (expected, usual), (answer, stats) = (ask(p, verb, engine="python") for p in (ours, theirs))
        assert (answer, stats.method, stats.nodes) == (expected, usual.method, usual.nodes)

    def saved(puzzle, file):
        clew.count(puzzle, checkpoint=tmp_path / file, engine="python")
        with Store(tmp_path / file) as store:
            record = store.open(writing=False)
        return record["question"], [s["fingerprint"]["path 0"] for s in record["searches"]]

    assert saved(theirs, "theirs") == saved(ours, "ours")


@pytest.mark.parametrize("name", PUZZLES)
def test_each_puzzle_has_a_checkpoint_version(name):
    assert "checkpoint_version" in vars(type(made(name, INPUTS[name][0])))


@pytest.mark.parametrize("name", PUZZLES)
@pytest.mark.parametrize("hook", ["allows", "solution"])
def test_a_subclass_that_changes_nothing_keeps_the_answers_and_options(name, hook):
    """It is searched by the puzzle's own hooks, which must then know every option."""
    for line in INPUTS[name]:
        puzzle, mine = made(name, line), made(name, line)
        method = getattr(type(puzzle), hook)
        same = {hook: lambda *arguments, method=method: method(*arguments)}
        mine.__class__ = type("Mine", (type(puzzle),), same)
        costless = (name, hook) == ("change", "allows")  # whose own state counts no coins
        for verb in verbs_of(puzzle) & {"count", "solutions", *["best"] * (not costless)}:
            with suppress(clew.Incomplete):
                assert ask(mine, verb, **SMALL)[0] == ask(puzzle, verb)[0], (line, verb)
