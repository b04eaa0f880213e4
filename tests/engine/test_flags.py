"""Lanes count a problem that changes short lists of truth values, and give the walk's totals."""

import random
import warnings

import pytest
from specification import Expected, totals

import clew
from clew.engine.build import Build
from clew.engine.native import target

pytestmark = pytest.mark.skipif(not target().vector_bits, reason="this processor has no lanes")


class Latin(clew.Problem):
    """Rectangles whose first row is in order. Its flags take several words."""

    def __init__(self, rows, n):
        self.n, self.cells = n, rows * n
        self.in_row = [[False] * n for _ in range(rows)]
        self.in_column = [[value == column for value in range(n)] for column in range(n)]

    def start(self):
        return self.n

    def choices(self, cell):
        return range(self.n)

    def allows(self, cell, value):
        row, column = divmod(cell, self.n)
        return not self.in_row[row][value] and not self.in_column[column][value]

    def extend(self, cell, value):
        row, column = divmod(cell, self.n)
        self.in_row[row][value] = self.in_column[column][value] = True
        return cell + 1

    def retract(self, cell, value):
        row, column = divmod(cell, self.n)
        self.in_row[row][value] = self.in_column[column][value] = False

    def is_solution(self, cell):
        return cell == self.cells


class Switches(clew.Problem):
    """Each choice flips a switch, counted from either end, and a field, under random rules."""

    def __init__(self, seed):
        chance = random.Random(seed)
        self.on = [chance.random() < 0.3 for _ in range(chance.choice([7, 31, 32, 70]))]
        self.a, self.b, self.form, self.odd = chance.randrange(9), chance.randrange(9), seed, False

    def start(self):
        return 0, 1

    def choices(self, state):
        return (range(5), range(state[0] % 3, 6), clew.bits(0b101101))[self.form % 3]

    def place(self, state, choice):
        return (self.a * state[1] + choice * 11 + self.b) % (2 * len(self.on)) - len(self.on)

    def allows(self, state, choice):
        return not self.on[self.place(state, choice)] or (self.odd and self.on[choice % 7])

    def extend(self, state, choice):
        self.retract(state, choice)
        return state[0] + 1, (state[1] + choice) % 13

    def retract(self, state, choice):
        self.on[self.place(state, choice)] ^= True
        if choice > 2:
            self.odd = not self.odd

    def is_solution(self, state):
        return state[0] == 7 or (state[0] > 4 and self.on[state[1] % 7])


@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize("problem", [Latin(3, 6), *map(Switches, range(6))])
def test_lanes_give_the_totals_of_the_walk(problem, workers):
    search = clew.Search(problem, engine="compiled", workers=workers)
    search.count()
    assert (totals(search.stats), search.stats.walker) == (Expected(problem).totals, "batched")


class Forgetful(Latin):
    """On a few paths, `retract` leaves a flag up."""

    def retract(self, cell, value):
        last = self.in_column[-1]
        is_rare = cell == self.cells - 2 and value == 5 and last[0] and self.in_column[0][4]
        super().retract(cell, value)
        if is_rare and self.in_column[1][3] and self.in_column[2][1] and self.in_column[3][0]:
            self.in_column[0][2] = True


def test_a_retract_that_is_seldom_wrong_gives_the_walk_or_an_error():
    problem = Forgetful(3, 6)
    expected = Expected(problem).count
    assert expected != Expected(Latin(3, 6)).count
    with warnings.catch_warnings(action="ignore", category=clew.SlowSearchWarning):
        try:
            assert clew.count(problem, engine="compiled", workers=1) == expected
        except clew.ProblemError as error:
            assert "self.in_column" in str(error)


def test_too_many_flags_keep_lanes_off():
    assert Build(Latin(3, 6), lanes=True).no_lanes is None
    assert Build(Latin(3, 20), lanes=True).no_lanes.endswith("changes data in place")
