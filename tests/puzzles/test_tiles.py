import itertools
import json
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import clew
from clew.puzzles import Tiles
from clew.puzzles.tiles.puzzle import EXAMPLE


def turned(tile, turns):
    return tuple(tile[(side - turns) % 4] for side in range(4))


def shown(tiles, solution):
    return tuple(tuple(turned(tiles[tile], turns) for tile, turns in row) for row in solution)


def is_matched(board, sign):
    across = [(a[1], b[3]) for row in board for a, b in itertools.pairwise(row)]
    down = [(a[2], b[0]) for line in zip(*board, strict=True) for a, b in itertools.pairwise(line)]
    return all(a == sign * b for a, b in across + down)


def is_framed(board):
    rim = [t[0] for t in board[0]] + [t[2] for t in board[-1]]
    return not any(rim + [row[0][3] for row in board] + [row[-1][1] for row in board])


def views(board):
    found = set()
    for _ in range(4):
        board = tuple(tuple(turned(t, 1) for t in row) for row in zip(*board[::-1], strict=True))
        found.add(board)
    return frozenset(found)


def brute_force(tiles, columns, sign):
    for order in itertools.permutations(range(len(tiles))):
        for turns in itertools.product(range(4), repeat=len(tiles)):
            solution = tuple(zip(*[zip(order, turns, strict=True)] * columns, strict=True))
            if is_matched(shown(tiles, solution), sign):
                yield solution


def cut(rows, columns, colors, seed, border=False):
    """The shuffled tiles of a board whose equal colors match."""
    pick = random.Random(seed)

    def color(outer):
        return 0 if border and outer else pick.randint(1, colors)

    top = [[color(r in (0, rows)) for _ in range(columns)] for r in range(rows + 1)]
    left = [[color(c in (0, columns)) for c in range(columns + 1)] for _ in range(rows)]
    cells = pick.sample([*itertools.product(range(rows), range(columns))], rows * columns)
    tiles = [(top[r][c], left[r][c + 1], top[r + 1][c], left[r][c]) for r, c in cells]
    return [turned(tile, pick.randrange(4)) for tile in tiles]


@pytest.mark.parametrize("board", [(1, 1), (1, 2), (3, 1), (2, 2)])
@settings(max_examples=8)
@given(st.data())
def test_against_brute_force(board, data):
    """Few colors give identical tiles, symmetric tiles and symmetric solutions."""
    match, sign, colors = data.draw(
        st.sampled_from([("equal", 1, [1, 2]), ("opposite", -1, [1, -1, 2])])
    )
    stock = data.draw(st.lists(st.tuples(*[st.sampled_from(colors)] * 4), min_size=1, max_size=4))
    tile = st.builds(turned, st.sampled_from(stock), st.integers(0, 3))
    tiles = [data.draw(tile) for _ in range(board[0] * board[1])]
    every = sorted(brute_force(tiles, board[1], sign))
    families = {views(shown(tiles, solution)) for solution in every}

    raw = Tiles(tiles, match=match, board=board, distinct=False)
    assert sorted(clew.solutions(raw, engine="python")) == every
    assert clew.count(raw, engine="python") == len(every)
    problem = Tiles(tiles, match=match, board=board)
    found = sorted(clew.solutions(problem, engine="python"))
    assert set(found) <= set(every)
    assert len({views(shown(tiles, s)) for s in found}) == len(found) == len(families)
    for rung in [*problem.ladder().values()][len(tiles) > 3 :]:
        assert sorted(clew.solutions(rung, engine="python")) == found


@pytest.mark.parametrize(
    ("rows", "columns", "colors", "border"),
    [
        (3, 3, 6, False),
        (2, 5, 9, False),
        (4, 3, 3, True),
        (3, 5, 4, True),
        (1, 4, 2, True),
        (5, 5, 400, False),
    ],
)
def test_larger_boards(rows, columns, colors, border):
    tiles = cut(rows, columns, colors, seed=1, border=border)
    problem = Tiles(tiles, match="equal", board=(rows, columns))
    boards = [shown(tiles, solution) for solution in clew.solutions(problem, engine="python")]
    assert boards
    assert all(is_matched(board, 1) and is_framed(board) == border for board in boards)
    assert len(set(map(views, boards))) == len(boards)
    assert clew.count(problem.ladder()["pruned by edges"], engine="python") == len(boards)


def test_it_compiles():
    problem = Tiles(cut(4, 4, 3, seed=2, border=True), distinct=False)
    assert clew.count(problem, engine="compiled") == len(
        [*clew.solutions(problem, engine="python")]
    )


def test_blank_tiles():
    assert clew.count(Tiles([(1, 1, 1, 1)] * 25)) == 1
    assert clew.count(Tiles([(1, 1, 1, 1)] * 9, distinct=False)) == 362880 * 4**9


def test_the_command_line(cli):
    assert (cli("count tiles").out, cli("count tiles --all").out) == ("1\n", "4\n")
    assert is_matched(shown(EXAMPLE, json.loads(cli("solve tiles --json").out)["solution"]), -1)
    assert all(f"#{tile}" in cli("solve tiles").out for tile in range(9))


def test_a_set_of_tiles_is_numbered_alike_in_every_process():
    tiles = ["ABCD", "EFGb", "HIJf", "KLMi", "NOPl", "QRSo"]
    in_order, as_set = (Tiles(t, match="case", board=(1, 6)) for t in (tiles, set(tiles)))
    assert as_set.box.tiles == in_order.box.tiles
