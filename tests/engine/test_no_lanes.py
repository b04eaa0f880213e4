"""A count that cannot use vector lanes says which line keeps them off."""

import inspect

import pytest

import clew
from clew.cli.output import summary
from clew.engine.build import Build


class Stairs(clew.Problem):
    def start(self):
        return 0

    def choices(self, height):
        return 1, 2

    def extend(self, height, step):
        return height + step

    def is_solution(self, height):
        return height >= 9


class Logged(Stairs):
    def __init__(self):
        self.steps = []

    def extend(self, height, step):
        self.steps.append(step)
        return height + step

    def retract(self, height, step):
        self.steps.pop()


class Listing(Stairs):
    def choices(self, height):
        return [step for step in (1, 2) if step != height]


class Huge(Stairs):
    def is_solution(self, height):
        return height << 200 >= 9 << 200


@pytest.mark.parametrize(
    "problem, hook, cause",
    [(Logged(), "extend", "changes data in place"), (Listing(), "choices", "builds a list")],
)
def test_the_reason_names_the_line(problem, hook, cause):
    number = inspect.getsourcelines(getattr(problem, hook))[1] + 1
    assert f"({__file__}, line {number}) {cause}" in Build(problem, lanes=True).no_lanes


def test_numbers_can_be_too_wide():
    assert Build(Huge(), lanes=True).no_lanes == "Huge has numbers of more than 128 bits"


def test_there_is_none_if_lanes_are_used_or_not_wanted():
    assert Build(Stairs(), lanes=True).no_lanes is Build(Logged()).no_lanes is None


def test_the_summary_has_it_for_the_compiled_walker():
    assert summary(clew.Stats(walker="compiled", no_lanes="why")).endswith("; no lanes: why")
    assert "why" not in summary(clew.Stats(walker="merged", no_lanes="why"))
