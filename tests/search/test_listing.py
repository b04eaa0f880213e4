"""A compiled walker's paths and lines are those of the interpreter."""

import json
from itertools import product

import numpy
import pytest

import clew
from clew.cli.output import Lines
from clew.engine.kernels import paths
from clew.puzzles import Queens


class Rows(clew.Problem):
    """Rows of up to four items, which end at the last kind of item."""

    def __init__(self, items):
        self.items = items

    def start(self):
        return 0

    def choices(self, length):
        return self.items

    def extend(self, length, item):
        return 4 if item == self.items[-1] else length + 1

    def is_solution(self, length):
        return length == 4


class Built(Rows):
    """Its choices are made during the search, so equal addresses hold different things."""

    def choices(self, length):
        return [[n] * (length + 1) for n in self.items]

    def extend(self, length, item):
        return length + 1


def lines(problem, as_json, engine):
    batches = clew.Search(problem, engine=engine).batches(printer=Lines(as_json))
    return [line for batch in batches for line in batch]


@pytest.mark.parametrize(
    "problem",
    [
        Rows([0, -1, 1 << 70, 7]),
        Rows(["a", "it's", "%s", "é\n\x1b"]),
        Rows([(0, -1), (-1, 0), (0, 0)]),
        Built([1, 2, 3]),
        Queens(7),
    ],
)
def test_solutions_and_their_lines(problem):
    expected = list(clew.solutions(problem, engine="python"))
    assert list(clew.solutions(problem, engine="compiled")) == expected
    for engine in "python", "compiled":
        assert lines(problem, False, engine) == [*map(str, expected)]
        assert lines(problem, True, engine) == [*map(json.dumps, expected)]


def test_more_choices_than_the_reader_remembers(monkeypatch, tmp_path):
    monkeypatch.setattr(paths, "SLOT_BITS", 2)
    monkeypatch.setenv("CLEW_CACHE_DIR", str(tmp_path))  # whose keys know nothing of that
    items = [*((n,) for n in range(9)), (1 << 70,)]
    found = clew.solutions(Rows(items), engine="compiled")
    assert [row for row in found if items[-1] not in row] == [*product(items[:9], repeat=4)]


def test_lists_among_the_choices_are_not_shared():
    first, second, *_ = clew.solutions(Rows([[1], [2, 3]]), engine="compiled")
    first[0].append(9)
    assert second == ([1], [1], [1], [2, 3])


def test_a_solution_that_is_drawn_twice_is_two_lists():
    class Listed(Rows):
        def solution(self, path):
            return list(path)

    first, second = clew.sample(Listed([1]), 2)
    assert first == second == [1] and first is not second


@pytest.mark.parametrize("solutions", [[], ["\0", 1], [1, "\0", 2], [[1, "\0", 2], {"a": ()}]])
def test_json_lines_are_cut_between_solutions(solutions):
    assert Lines(as_json=True).lines(solutions) == [*map(json.dumps, solutions)]


def test_an_array_takes_one_line():
    assert Lines(as_json=False).lines([numpy.eye(2, dtype=int)]) == ["[[1, 0], [0, 1]]"]


def test_a_listing_in_bundles_refuses_a_checkpoint_too(tmp_path):
    model = clew.Constraints({"a": range(3), "b": range(3)})
    with pytest.raises(clew.InputError, match="only count, tally and best"):
        clew.solutions(model, checkpoint=tmp_path / "run.sqlite")


@pytest.mark.filterwarnings("ignore:.*Sweep is not written to be compiled")
@pytest.mark.parametrize("engine", ["python", "compiled"])
def test_a_subclass_of_a_model_may_fill_in_one_board(engine):
    class Cover(clew.ExactCover):
        def solution(self, path):
            self.board[:] = super().solution(path)
            return self.board

    class Pairs(clew.Constraints):
        def solution(self, path):
            self.board[:] = super().solution(path).values()
            return self.board

    cover, pairs = Cover({"a": [1], "b": [2], "c": [1, 2]}), Pairs({"x": [1, 2], "y": [3]})
    cover.board, pairs.board = [], []
    assert sorted(map(sorted, clew.solutions(cover, engine=engine))) == [["a", "b"], ["c"]]
    assert list(clew.solutions(pairs, engine=engine)) == [[1, 3], [2, 3]]


def test_abs_drops_the_sign_of_zero():
    class Sizes(Rows):
        def choices(self, length):
            return [abs(item * (length + 1)) for item in self.items]

        def extend(self, length, item):
            return length + 1

    assert str(list(clew.solutions(Sizes([-0.0]), engine="compiled"))) == "[(0.0, 0.0, 0.0, 0.0)]"
