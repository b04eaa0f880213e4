"""The benchmarks' harness compares answers exactly, and runs no rival more often than asked."""

import importlib
import sys
from pathlib import Path

import pytest


@pytest.fixture
def harness(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[1] / "benchmarks")
    return importlib.import_module("harness")


def options(harness, *words):
    return harness.parser("").parse_args(words)


def taking(harness, seconds, answer=1, **more):
    return harness.Contender(lambda: harness.Run(answer, seconds, **more))


def printing(harness, text, **more):
    return harness.command(sys.executable, "-c", f"print({text!r})", **more)


def test_an_answer_inside_another_is_not_the_same(harness):
    with pytest.raises(SystemExit, match="9 against 19"):
        harness.race("row", options(harness), taking(harness, 9, 9), printing(harness, "19"))


def test_a_number_is_read_after_its_label(harness):
    parse = harness.number_after("cost")
    assert printing(harness, "9: 1, 2\ncost 10", parse=parse).run().answer == 10
    with pytest.raises(ValueError):
        parse("cost 9.5")


def test_a_slow_rival_runs_once_for_all_its_rows(harness):
    quick, slow = taking(harness, 0.1), taking(harness, 10)
    for _ in range(2):
        harness.race("row", options(harness, "--rounds", "4"), quick.warm(), slow)
    assert (len(quick.times), len(slow.times)) == (4, 1)


def test_a_search_that_ran_out_of_time_gives_a_bound(harness, capsys):
    ours, theirs = taking(harness, 15, None, is_finished=False), taking(harness, 3)
    harness.Table(options(harness)).row("Hard", harness.GENERAL, ours, "Rival", theirs)
    assert (
        "| Hard | general | Rival | over 15 s | 3.00 s | under 0.20x |" in capsys.readouterr().out
    )


def test_a_wrong_solution_is_caught(harness):
    solving = importlib.import_module("solving")
    jobs = [[[(0, 2)], [(0, 3)]]]
    assert solving.checked_cost(solving.job_shop, jobs, {(0, 0): 0, (1, 0): 2, "end": 5}) == 5
    with pytest.raises(AssertionError, match="breaks a rule"):
        solving.checked_cost(solving.job_shop, jobs, {(0, 0): 0, (1, 0): 1, "end": 5})
