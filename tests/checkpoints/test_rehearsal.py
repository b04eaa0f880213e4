"""A run that could never be resumed is refused before it begins."""

import random

import pytest
from styles import Style, maker, walk

import clew


class Orders(clew.Problem):
    """Places the letters one by one, each in a free seat."""

    def __init__(self, pick):
        self.pick = pick

    def start(self):
        return {}

    def choices(self, seats):
        return [seat for seat in range(7) if seat not in seats.values()]

    def allows(self, seats, seat):
        return "abcdefg"[seat] != self.pick(set("abcdefg") - seats.keys())

    def extend(self, seats, seat):
        return seats | {self.pick(set("abcdefg") - seats.keys()): seat}

    def is_solution(self, seats):
        return len(seats) == 7


class Shuffled(Orders):
    def start(self):
        order = random.sample("abcdefg", 7)
        self.pick = lambda left: min(left, key=order.index)
        return {}


@pytest.mark.parametrize(
    ("problem", "cause"),
    [(Orders(lambda left: next(iter(left))), "order of a set"), (Shuffled(min), "chance")],
)
def test_a_tree_that_differs_in_each_process(problem, cause, tmp_path):
    assert clew.count(problem) == 1854
    with pytest.raises(clew.InputError, match=f"could never resume.*{cause}"):
        clew.count(problem, checkpoint=tmp_path / "run")
    assert not list(tmp_path.iterdir())


class LatinSquare(clew.Problem):
    """Fills the cell with the fewest values left. A set of the empty cells breaks the ties."""

    def __init__(self, order):
        self.order, self.empty = order, {(row, column) for row in range(4) for column in range(4)}
        self.rows, self.columns = [set() for _ in range(4)], [set() for _ in range(4)]

    def used(self, cell):
        return self.rows[cell[0]] | self.columns[cell[1]]

    def start(self):
        return max(self.order(self.empty), key=lambda cell: len(self.used(cell)), default=None)

    def choices(self, cell):
        return [value for value in range(4) if value not in self.used(cell)]

    def extend(self, cell, value):
        self.empty.remove(cell)
        self.rows[cell[0]].add(value)
        self.columns[cell[1]].add(value)
        return self.start()

    def retract(self, cell, value):
        self.empty.add(cell)
        self.rows[cell[0]].remove(value)
        self.columns[cell[1]].remove(value)

    def is_solution(self, cell):
        return cell is None


def test_a_set_whose_order_changes_as_the_search_goes_on(tmp_path):
    assert clew.count(LatinSquare(list)) == 576
    with pytest.raises(clew.InputError, match=r"could never resume.*hooks change.*sorted"):
        clew.count(LatinSquare(list), checkpoint=tmp_path / "run")
    assert not list(tmp_path.iterdir())
    with pytest.raises(clew.Incomplete):
        clew.count(LatinSquare(sorted), checkpoint=tmp_path / "run", max_nodes=900)
    assert clew.count(LatinSquare(sorted), checkpoint=tmp_path / "run") == 576


def test_a_changing_set_of_strings_is_refused_whatever_this_process_does_with_it(tmp_path):
    problem = maker(Style("list", "field", "own", "drift", "tally"))()
    with pytest.raises(clew.InputError, match=r"could never resume.*order of a set"):
        clew.count(problem, checkpoint=tmp_path / "run")


def test_a_set_whose_order_is_not_used(tmp_path):
    with pytest.raises(clew.Incomplete):
        clew.count(Orders(min), checkpoint=tmp_path / "run", max_nodes=900)
    assert clew.count(Orders(min), checkpoint=tmp_path / "run") == 1854


@pytest.mark.parametrize("choice", ["own", "bins"])
def test_best_with_choices_that_the_search_changes(choice, tmp_path, monkeypatch):
    monkeypatch.setattr("clew.search.checkpoints.rehearsal.HASH_SEEDS", ())
    make = maker(Style("list", "field", choice, "next", "none"))
    for _ in range(2):
        with pytest.raises(clew.Incomplete):
            clew.best(make(), checkpoint=tmp_path / "run", max_nodes=100)
    found = clew.best(make(), checkpoint=tmp_path / "run")
    assert found == min(walk(make()), key=lambda pair: pair[1])


CAP = 9


def test_a_global_that_only_an_evaluated_rule_reads(tmp_path, monkeypatch):
    def problem(rule="sum(digits) == CAP"):
        return clew.Sequences(range(10), 2, accept=lambda digits: eval(rule))

    assert clew.count(problem(), checkpoint=tmp_path / "run") == 10
    monkeypatch.setitem(globals(), "CAP", 18)
    with pytest.raises(clew.InputError, match="CAP"):
        clew.count(problem(), checkpoint=tmp_path / "run")
