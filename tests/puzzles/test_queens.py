import itertools
from collections import Counter

import pytest
from everyday import QUEENS
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chisquare

import clew
from clew.puzzles import Queens
from clew.puzzles.queens.border_first import BorderFirst
from clew.puzzles.queens.halves import Halves, tables
from clew.puzzles.queens.tightest_first import tightest_first

DISTINCT = [1, 1, 0, 0, 1, 2, 1, 6, 12, 46, 92]  # OEIS A002562


def is_peaceful(columns):
    n = len(columns)
    diagonals = ({c + slope * r for r, c in enumerate(columns)} for slope in (1, -1))
    return sorted(columns) == list(range(n)) and all(len(lines) == n for lines in diagonals)


BOARDS = [list(filter(is_peaceful, itertools.permutations(range(n)))) for n in range(8)]


def family(columns):
    last, queens, images = len(columns) - 1, list(enumerate(columns)), set()
    for _ in range(4):
        queens = [(c, last - r) for r, c in queens]
        images |= {frozenset(queens), frozenset((c, r) for r, c in queens)}
    return frozenset(images)


@pytest.mark.parametrize("n", range(len(QUEENS)))
def test_published_counts(n):
    assert clew.count(Queens(n)) == QUEENS[n]


@pytest.mark.parametrize("n", [12, 13, 14])
def test_halves_and_borders_agree_with_the_plain_backtracker(n):
    class Plain(Queens):
        def for_verb(self, verb):
            return self

    count = clew.count(Plain(n))
    assert clew.count(Halves(n), workers=3) == count
    assert n > 13 or clew.count(BorderFirst(n), engine="compiled") == count


@pytest.mark.parametrize("simd", ["avx2", "none"])
def test_halves_on_narrower_processors(simd, monkeypatch):
    monkeypatch.setenv("CLEW_SIMD", simd)
    tables.cache_clear()
    assert clew.count(Queens(16)) == 14772512


@pytest.mark.parametrize("n", range(len(DISTINCT)))
def test_published_distinct_counts(n):
    assert clew.count(Queens(n, distinct=True), engine="python") == DISTINCT[n]


def test_distinct_compiles():
    assert clew.count(Queens(12, distinct=True), engine="compiled", method="bitmasks") == 1787


@pytest.mark.parametrize(("n", "expected"), [(12, 1787), (13, 9233), (14, 45752), (16, 1846955)])
def test_published_distinct_counts_by_burnside(n, expected):
    search = clew.Search(Queens(n, distinct=True))
    assert (search.count(), search.stats.method) == (expected, "Burnside")


def test_a_count_by_burnside_keeps_its_remainder_in_a_checkpoint(tmp_path):
    search = clew.Search(Queens(15, distinct=True), checkpoint=tmp_path / "run", max_nodes=9)
    spares = set()
    while True:
        try:
            assert search.count() == 285053
            break
        except clew.Incomplete as stop:
            assert stop.found <= 285053
            spares.add(search.stats.spare_weight)
    assert spares - {0}


def test_a_distinct_count_that_was_begun_row_by_row_goes_on_so(tmp_path):
    options = {"problem": Queens(12, distinct=True), "checkpoint": tmp_path / "run"}
    with pytest.raises(clew.Incomplete):
        clew.count(**options, method="bitmasks", max_nodes=20_000)
    search = clew.Search(**options)
    assert (search.count(), search.stats.method) == (1787, "DistinctQueens")


def test_shuffles_draw_each_solution_equally_often():
    drawn = Counter(clew.sample(Queens(7), 8000, seed=1, method="shuffles"))
    assert sorted(drawn) == BOARDS[7]
    assert chisquare([*drawn.values()]).pvalue > 0.01


def test_shuffles_are_the_same_on_any_walker():
    def drawn(**options):
        return clew.sample(Queens(10), 5, seed="a", method="shuffles", **options)

    assert drawn(engine="python", workers=1) == drawn(engine="compiled", workers=3)


def test_a_few_draws_from_a_large_board_need_no_count():
    search = clew.Search(Queens(17))
    boards = search.sample(3, seed=1)
    assert search.stats.method == "shuffles"
    assert len({*boards}) == 3
    assert all(map(is_peaceful, boards))
    assert search.sample(0) == []


@pytest.mark.parametrize("n", range(8))
@given(st.data())
def test_placed_and_distinct_against_brute_force(n, data):
    cell = st.tuples(*[st.integers(0, max(n - 1, 0))] * 2)
    placed = data.draw(st.lists(cell, max_size=min(n, 2)))
    expected = [board for board in BOARDS[n] if all(board[r] == c for r, c in placed)]
    try:
        problem = Queens(n, placed=placed)
    except clew.InputError:
        assert not expected
        return
    assert list(clew.solutions(problem)) == expected
    assert clew.count(problem) == len(expected)
    assert clew.solve(problem) == next(iter(expected), None)
    firsts = {family(board): board for board in reversed(expected)}
    assert list(clew.solutions(Queens(n, placed=placed, distinct=True))) == sorted(firsts.values())


@pytest.mark.parametrize(
    ("n", "placed"), [(20, []), (21, []), (50, [(0, 0), (49, 7), (20, 21)]), (120, [(5, 5)])]
)
def test_large_boards(n, placed):
    columns = clew.solve(Queens(n, placed=placed))
    assert len(columns) == n
    assert is_peaceful(columns)
    assert all(columns[row] == column for row, column in placed)


def test_the_large_board_solver_proves_that_there_is_none():
    assert clew.solve(tightest_first(6, ((0, 0),)), engine="python") is None


@pytest.mark.parametrize(
    ("n", "placed", "message"),
    [
        (-1, [], "size"),
        (10**9, [], "size"),
        (8.0, [], "size"),
        (8, [(0, 1.5)], "off the board"),
        (8, [(8, 0)], "off the board"),
        (8, [(0, -1)], "off the board"),
        (8, [(0, 0), (3, 3)], "0,0 and 3,3 attack"),
    ],
)
def test_bad_input(n, placed, message):
    with pytest.raises(clew.InputError, match=message):
        Queens(n, placed=placed)


@pytest.mark.parametrize("engine", ["python", "compiled"])
def test_distinct_holds_for_a_subclass(engine):
    class NoFirstCorner(Queens):
        def allows(self, state, bit):
            return (state[0], bit) != (0, 1)

    expected = [board for board in clew.solutions(Queens(8, distinct=True)) if board[0] != 0]
    assert list(clew.solutions(NoFirstCorner(8, distinct=True), engine=engine)) == expected
