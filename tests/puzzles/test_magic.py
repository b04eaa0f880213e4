import functools
import itertools
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import clew
from clew.puzzles import MagicSquare
from clew.puzzles.magic.balanced import Guided, balanced
from clew.puzzles.magic.families import AnyMember
from clew.puzzles.magic.geometry import symmetries
from clew.puzzles.magic.order_five import OrderFive


def is_magic(rows):
    n = len(rows)
    diagonals = [[rows[i][i] for i in range(n)], [rows[i][~i] for i in range(n)]]
    sums = {sum(line) for line in [*rows, *zip(*rows, strict=True), *diagonals]}
    return len(sums) == 1 and sorted(itertools.chain(*rows)) == list(range(1, n * n + 1))


def images(rows):
    for _ in range(4):
        rows = tuple(zip(*rows[::-1], strict=True))
        yield from (rows, rows[::-1])


def has(rows, numbers):
    return all(rows[r][c] == x for (r, c), x in numbers.items())


def picked(rows, cells):
    return {(r, c): rows[r][c] for r, c in cells}


@functools.cache
def all_squares(n):
    if n == 4:
        return sorted(clew.solutions(MagicSquare(4)))
    squares = (
        tuple(zip(*[iter(p)] * n, strict=True))
        for p in itertools.permutations(range(1, n * n + 1))
        if sum(p[:n]) * n == sum(p)
    )
    return [*filter(is_magic, squares)]


@pytest.mark.parametrize(
    ("n", "total", "distinct"), [(1, 1, 1), (2, 0, 0), (3, 8, 1), (4, 7040, 880)]
)
def test_published_counts(n, total, distinct):
    assert len(set(filter(is_magic, all_squares(n)))) == len(all_squares(n)) == total
    assert clew.count(MagicSquare(n)) == total
    assert clew.count(MagicSquare(n, distinct=True)) == distinct
    members = clew.solutions(AnyMember(n, given={}, distinct=True))
    assert sorted(members) == sorted({min(images(rows)) for rows in all_squares(n)})


@pytest.mark.parametrize("n", [1, 2, 3, 4])
@given(st.data())
def test_partly_filled_squares(n, data):
    cell = st.tuples(*[st.integers(0, n - 1)] * 2)
    cells = data.draw(st.lists(cell, unique=True, min_size=2 * (n == 4), max_size=n * n))
    if all_squares(n) and data.draw(st.booleans()):
        numbers = picked(data.draw(st.sampled_from(all_squares(n))), cells)
    else:
        numbers = dict(zip(cells, data.draw(st.permutations(range(1, n * n + 1))), strict=False))
    every = [rows for rows in all_squares(n) if has(rows, numbers)]
    least = sorted({min(i for i in images(rows) if has(i, numbers)) for rows in every})
    for distinct, expected in (False, every), (True, least):
        problem = MagicSquare(n, given=numbers, distinct=distinct)
        assert sorted(clew.solutions(problem, engine="python")) == expected
        assert clew.count(problem, engine="python") == len(expected)
        for formulation in AnyMember, Guided:
            other = formulation(n, given=numbers, distinct=distinct)
            assert sorted(clew.solutions(other, engine="python")) == expected
        for solver in problem, balanced(n, given=numbers, distinct=distinct):
            assert clew.solve(solver, engine="python") in (expected or [None])


@pytest.mark.parametrize("distinct", [False, True])
def test_the_ladder(distinct):
    rungs = MagicSquare(3, given={(1, 1): 5, (0, 0): 2}, distinct=distinct).ladder().values()
    searches = [clew.Search(rung, engine="python") for rung in rungs]
    assert {search.count() for search in searches} == {1 if distinct else 2}
    nodes = [search.stats.nodes for search in searches]
    assert nodes == sorted(nodes, reverse=True)


@pytest.mark.parametrize("n", range(5, 11))
def test_large_squares(n):
    rows = clew.solve(MagicSquare(n), engine="python")
    assert is_magic(rows)
    assert clew.solve(MagicSquare(n, distinct=True), engine="python") == min(images(rows))
    numbers = picked(rows, [divmod(at, n) for at in range(3, n * n, 11)])
    rows = clew.solve(MagicSquare(n, given=numbers))
    assert is_magic(rows)
    assert has(rows, numbers)


def test_a_list_of_large_squares_begins_at_once():
    found = [*itertools.islice(clew.solutions(MagicSquare(8), engine="python"), 3)]
    assert len(set(filter(is_magic, found))) == 3 and found[0] == clew.solve(MagicSquare(8))


def test_the_number_of_symmetries():
    sizes = [len(symmetries((0,) * n * n, n, exchanges=True)) for n in range(1, 8)]
    assert sizes == [1, 8, 8, 32, 32, 192, 192]


class Below(OrderFive):
    """The search of order 5, below one way to fill the diagonals."""

    def __init__(self, rows):
        super().__init__(distinct=False)
        self.root = super().start()
        self.offered = True
        for r, c in (2, 2), (0, 0), (1, 1), (3, 3), (0, 4), (1, 3), (3, 1):
            bit = 1 << rows[r][c] - 1
            if not self.root[1] & bit:
                self.offered = False
                break
            self.root = self.extend(self.root, bit)

    def start(self):
        return self.root


def whole_family(rows):
    orders = (0, 1, 2, 3, 4), (0, 3, 2, 1, 4), (1, 0, 2, 4, 3), (1, 4, 2, 0, 3)
    exchanged = [tuple(tuple(rows[r][c] for c in order) for r in order) for order in orders]
    return [image for square in exchanged for image in images(square)]


@pytest.mark.parametrize("center", [1, 4, 8, 11, 13, 17, 25])
def test_order_five_against_the_general_search(center):
    """Of the 64 images of some diagonals, those that are searched must count for all."""
    rows = clew.solve(MagicSquare(5, given={(2, 2): center, (0, 1): 3 + center % 4 * 3}))
    diagonals = picked(rows, [(i, j) for i in range(5) for j in (i, 4 - i)])
    completions = clew.count(MagicSquare(5, given=diagonals), engine="python")
    complement = tuple(tuple(26 - x for x in row) for row in rows)
    searches = [Below(image) for image in whole_family(rows) + whole_family(complement)]
    counts = [clew.count(search, engine="python") for search in searches if search.offered]
    assert len(counts) == 2
    assert sum(counts) == 64 * completions > 0


def test_order_five_compiles():
    below = Below(clew.solve(MagicSquare(5)))
    below.root = functools.reduce(
        below.extend, [1 << x for x in (6, 0, 12, 20, 3, 9)], OrderFive(False).start()
    )
    search = clew.Search(below, engine="compiled", workers=1)
    assert search.count() == clew.count(below, engine="python") > 0
    assert search.stats.walker in ("batched", "merged")  # which both need a flat state


def test_the_command_line(cli):
    assert cli("count magic").out == "8\n"
    assert cli("solve magic --place 0,0=8 --place 0,1=1").out == "8 1 6\n3 5 7\n4 9 2\n"
    assert is_magic(json.loads(cli("sample magic 4 --json --place 0,0=16").out))
    assert cli("solve magic 2").status == cli("solve magic 3 --place 1,1=4").status == 1
    for arguments in "0", "-3", "21", "--place 3,0=1", "--place 0,0", "--place 0,0=1 --place 0,0=2":
        assert cli(f"solve magic {arguments}").status == 2


def test_the_order_as_a_board(cli):
    assert cli("count magic 3x3").out.strip() == "8"


def test_a_sample_out_of_reach_is_refused(cli):
    status, _, err = cli("sample magic 5")
    assert status == 2
    assert "--place" in err
