"""Ladders, and what `compare` says of them."""

import json
from xml.etree import ElementTree

import pytest

import clew
from clew.explorer import comparing
from clew.puzzles import Change, Coloring, Lock, MagicSquare, Maze, Queens
from clew.search.options import Options


def test_eight_queens(cli, tmp_path):
    result = cli("compare queens 8 --json --timeout 0.3 --output", tmp_path / "chart.svg")
    rungs = {rung["name"]: rung for rung in json.loads(result.out)["rungs"]}
    assert [rung["candidates"] for rung in rungs.values()][:4] == [
        281474976710656,
        178462987637760,
        16777216,
        40320,
    ]
    assert [rung["method"] for rung in rungs.values()][:3] == ["computed"] * 3
    assert rungs["bitmasks"]["nodes"] == 2057 > rungs["symmetry"]["nodes"]
    assert rungs["any square"]["solutions"] == rungs["symmetry"]["solutions"] == 92
    assert rungs["any square"]["seconds"] > 1e6
    labels = "".join(ElementTree.parse(tmp_path / "chart.svg").getroot().itertext())
    assert "285,942,833,483,840 (computed)" in labels


def test_pruning_eight_queens():
    rung = comparing.measure("", Queens(8).ladder()["pruned"], Options(1, 60, engine="python"))
    assert (rung.method, rung.tests, rung.nodes, rung.solutions) == ("run", 15720, 2057, 92)


@pytest.mark.parametrize(
    "problem",
    [
        Queens(0),
        Queens(1),
        Queens(3),
        Lock(2, 7),
        Change(12),
        Coloring(colors=2),
        MagicSquare(3, given={(1, 1): 5, (0, 0): 2, (0, 1): 7}),
    ],
)
def test_a_computed_rung_has_the_size_that_running_it_finds(problem):
    brute = {
        name: rung for name, rung in problem.ladder().items() if rung.tree_widths() is not None
    }
    assert brute
    for name, rung in brute.items():
        ran = comparing.measure(name, rung, Options(1, 60, engine="python"))
        known = comparing.computed(name, rung)
        assert ran.method == "run" and ran.solutions == clew.count(problem)
        assert (known.candidates, known.tests, known.nodes) == (
            ran.candidates,
            ran.tests,
            ran.nodes,
        )


@pytest.mark.parametrize("options", [{}, {"distinct": True}, {"placed": [(1, 2)]}])
def test_the_rungs_of_queens_agree(options):
    problem = Queens(5, **options)
    for rung in [*problem.ladder().values()][2:]:
        assert clew.count(rung, engine="python") == clew.count(problem)


def test_an_estimate_is_near_the_truth_or_says_that_it_may_not_be(monkeypatch):
    monkeypatch.setattr(comparing, "PROBE_SECONDS", 60)
    monkeypatch.setattr(comparing, "PROBES", 500)
    guess = comparing.estimated("", Queens(8).ladder()["pruned"])
    assert guess.tests == pytest.approx(15720, rel=0.3)
    assert guess.nodes == pytest.approx(2057, rel=0.3)
    assert guess.candidates == pytest.approx(736, rel=0.3)
    assert not guess.lopsided
    assert comparing.estimated("", Maze.generate(30, 30, seed=1, loops=90)).lopsided


def test_what_was_not_run_never_looks_exact(cli, monkeypatch):
    monkeypatch.setattr(comparing, "PROBES", 20)
    lines = cli("compare queens 20 --timeout 0.02").out.splitlines()
    pruned = next(line for line in lines if line.startswith("pruned")).split()
    assert "estimated" in "".join(pruned) and all(cell[0] in "~-" for cell in pruned[1:6])


def test_bad_input(cli):
    assert cli("compare queens 5000").status == 2
    assert cli("compare queens --timeout 0").status == 2
