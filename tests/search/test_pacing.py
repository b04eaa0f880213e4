"""`auto` goes back from a step that has made a search slower."""

import time

import pytest

import clew
from clew.engine.task import Orders
from clew.engine.walkers.interpreted import Interpreter
from clew.search.options import Options
from clew.search.run import Run
from clew.search.scheduling.compile_policy import CompilePolicy
from clew.search.scheduling.pacing import Pacer


def shares(paces, seconds=30.0):
    """The share of the time that goes to each executor, when the second is chosen after 0.1 s."""
    pacer, spent, now = Pacer("old"), {"old": 0, "new": 0}, 0.0
    while now < seconds:
        executor = pacer.review("old" if now < 0.1 else "new", now)
        pacer.note(executor, int(paces(executor, now) * 0.01))
        now += 0.01
        spent[executor] += 0.01 / seconds
    return spent


def test_the_slower_executor_gets_little_time():
    assert shares(lambda executor, now: {"old": 1e6, "new": 1e5}[executor])["new"] < 0.1
    assert shares(lambda executor, now: {"old": 1e6, "new": 1e8}[executor])["old"] < 0.01


def test_slower_nodes_are_not_blamed_on_the_executor():
    assert (
        shares(lambda executor, now: {"old": 1e6, "new": 1e7}[executor] / (1 + 99 * (now > 5)))[
            "old"
        ]
        < 0.02
    )


def test_an_executor_that_lost_is_tried_again():
    assert (
        shares(lambda executor, now: 1e6 if executor == "old" else 1e5 if now < 2 else 1e8)["new"]
        > 0.8
    )


class Pieces(clew.Problem):
    """Its choices are built strings, which compiled code is slow to hand out."""

    def start(self):
        return "a" * 16

    def choices(self, rest):
        return [rest[:size] for size in range(1, len(rest) + 1)]

    def extend(self, rest, piece):
        return rest[len(piece) :]

    def is_solution(self, rest):
        return not rest


def test_going_to_and_fro_keeps_the_order(monkeypatch, soon_compiling):
    expected = list(clew.solutions(Pieces(), engine="python", workers=1))
    monkeypatch.setattr("clew.search.scheduling.pacing.MARGIN", 1e9)
    monkeypatch.setattr("clew.search.scheduling.pacing.WINDOW_SECONDS", 0)
    assert list(clew.solutions(Pieces(), workers=2)) == expected


def test_a_translation_that_is_due_runs_at_once():
    policy = CompilePolicy(Run(Pieces(), Options()), lambda: ("code", 0.5))
    assert not policy.translate_if_due(0)
    assert policy.translate_if_due(100)


def test_a_slow_start_does_not_stretch_the_first_slice():
    class SlowStart(Pieces):
        def start(self):
            time.sleep(0.05)
            return super().start()

    assert Interpreter(SlowStart()).work(None, Orders(seconds=0)).nodes == 2


class Steps(clew.Problem):
    revisit = False

    def start(self):
        return 0

    def choices(self, place):
        return [1, 2] if place < 9 else []

    def extend(self, place, step):
        return place + step

    def is_solution(self, place):
        return place >= 9

    def retract(self, place, step):
        """This is what keeps `best` in the interpreter."""

    def cost(self, place):
        return place


class Merging(clew.Problem):
    """Only the merged walker refuses it, for the order of its states."""

    merge = True

    def start(self):
        return frozenset(range(5))

    def choices(self, left):
        return list(left)[:2]

    def extend(self, left, number):
        return left - {number}

    def is_solution(self, left):
        return not left


@pytest.mark.parametrize(("problem", "verb"), [(Steps(), clew.best), (Merging(), clew.count)])
def test_check_agrees_with_the_verbs_on_what_compiles(problem, verb):
    with pytest.raises((clew.NotCompilable, clew.SlowSearchWarning)) as refusal:
        verb(problem, engine="compiled")
    assert str(refusal.value).endswith(clew.check(problem, 1000).not_compiled)
