"""Hooks that change data while choices are listed or tested give the answers of the plain walk."""

import random
import warnings
from itertools import combinations, permutations

import pytest
from specification import Expected, totals

import clew
from clew.engine.build import Build
from clew.engine.task import Orders, Task
from clew.engine.walkers.compiled import Compiled


class Posets(clew.Problem):
    """`allows` makes the move, looks, and takes it back."""

    def __init__(self, n):
        self.pairs = sorted(combinations(range(n), 2), key=lambda pair: pair[::-1])
        self.less = [[False] * n for _ in range(n)]

    def start(self):
        return 0

    def choices(self, k):
        return "<>|"

    def allows(self, k, relation):
        self.extend(k, relation)
        i, j = self.pairs[k]
        less, is_transitive = self.less, True
        for other in range(i):
            for a, b, c in permutations((other, i, j)):
                is_transitive &= not (less[a][b] and less[b][c]) or less[a][c]
        self.retract(k, relation)
        return is_transitive

    def extend(self, k, relation):
        i, j = self.pairs[k]
        self.less[i][j], self.less[j][i] = relation == "<", relation == ">"
        return k + 1

    def retract(self, k, relation):
        i, j = self.pairs[k]
        self.less[i][j] = self.less[j][i] = False

    def is_solution(self, k):
        return k == len(self.pairs)


class Digits(clew.Problem):
    """Rows of digits in which no two neighbors are equal."""

    def __init__(self, length=6):
        self.length, self.row, self.scratch, self.calls, self.note = length, [0], [], 0, 0

    def start(self):
        return 0

    def choices(self, depth):
        return range(4)

    def allows(self, depth, digit):
        self.calls += 1
        return digit != self.row[-1]

    def extend(self, depth, digit):
        self.row.append(digit)
        return depth + 1

    def retract(self, depth, digit):
        self.row.pop()

    def is_solution(self, depth):
        return depth == self.length


class Trying(Digits):
    def choices(self, depth):
        for digit in range(4):
            self.row.append(digit)
            if sum(self.row) % 5:
                yield digit
            self.row.pop()


class Scratching(Digits):
    def choices(self, depth):
        self.scratch.clear()
        self.scratch.extend(digit for digit in range(4) if digit != depth)
        return self.scratch


class Noting(Digits):
    """`allows` leaves a note for `extend`, and only Python can make the solution."""

    def allows(self, depth, digit):
        self.note = (digit + self.row[-1]) % 4
        return digit > 0

    def extend(self, depth, digit):
        return super().extend(depth, self.note)

    def solution(self, path):
        return repr(self.row)


@pytest.mark.parametrize("workers", [1, 3])
@pytest.mark.parametrize("problem", [Posets(4), Digits(), Trying(), Scratching(), Noting()])
def test_they_compile(problem, workers):
    expected, search = Expected(problem), clew.Search(problem, engine="compiled", workers=workers)
    assert search.count() == expected.count
    assert (totals(search.stats), search.stats.walker) == (expected.totals, "compiled")
    assert [*search.solutions()] == expected.solutions
    assert set(search.sample(3, seed=1)) <= set(expected.solutions)


class Priced(Digits):
    def cost(self, depth):
        return -sum(self.row)


def test_best():
    assert clew.best(Priced(), engine="compiled") == ((2, 3, 2, 3, 2, 3), -15)


def test_check_finds_no_mistake():
    assert str(clew.check(Posets(3))).startswith("No mistakes in all 32 nodes (interpreted, comp")


class Dead(Digits):
    def allows(self, depth, digit):
        self.calls += 1
        return depth < 3 and digit < 2


@pytest.mark.filterwarnings("ignore::clew.SlowSearchWarning")
@pytest.mark.parametrize("limit", [{"max_depth": 3}, {"max_nodes": 15}])
def test_choices_that_will_be_refused_pass_no_limit(limit):
    assert clew.count(Dead(), engine="compiled", **limit) == 0
    with pytest.raises(clew.Incomplete):
        clew.count(Dead(), engine="compiled", **{name: n - 1 for name, n in limit.items()})


def test_a_replay_tests_its_path():
    assert Compiled(Build(Digits())).work(Task([1, 1], {2: [0]}), Orders()).mismatch


class Passing(Digits):
    def choices(self, depth):
        self.note = depth
        return range(4)

    def allows(self, depth, digit):
        return digit != self.note % 4


def test_scratch_that_choices_leaves_for_later_is_refused():
    with pytest.raises(clew.NotCompilable, match=r"leaves self\.note for a later hook"):
        clew.count(Passing(), engine="compiled")


class Careless(Digits):
    """Now and then, `allows` or `choices` leaves a change that later tests see."""

    def __init__(self, chance):
        super().__init__(length=9)
        self.marks = [0] * 4
        self.rare, self.lasts = chance.randrange(17, 24), chance.random() < 0.5
        self.in_choices = chance.random() < 0.5

    def slip(self, digit):
        if sum(self.row) == self.rare:
            self.marks[digit] = 1 if self.lasts else 1 - self.marks[digit]

    def choices(self, depth):
        if self.in_choices:
            self.slip(depth % 4)
        return range(4)

    def allows(self, depth, digit):
        self.marks[digit] += 2
        if not self.in_choices:
            self.marks[digit] -= 2
            self.slip(digit)
            self.marks[digit] += 2
        is_allowed = digit != self.row[-1] + self.marks[digit] - 2
        self.marks[digit] -= 2
        return is_allowed


@pytest.mark.parametrize("seed", range(8))
def test_hooks_that_do_not_restore_the_data_give_the_walk_or_an_error(seed):
    problem = Careless(random.Random(seed))
    expected = Expected(problem)
    search = clew.Search(problem, engine="compiled", workers=1 + seed % 2)
    with warnings.catch_warnings(action="ignore", category=clew.SlowSearchWarning):
        try:
            found = search.count(), [*search.solutions()]
        except clew.ProblemError as error:
            assert "self.marks" in str(error)
        else:
            assert found == (expected.count, expected.solutions)
