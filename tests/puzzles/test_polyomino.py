from collections import Counter

import pytest

import clew
from clew.formats.polyominoes import parse_pieces
from clew.models.symmetries import orientations
from clew.puzzles import Polyomino
from clew.puzzles.polyomino.tiling import PENTOMINOES

SCOTT = "########\n" * 3 + "###..###\n" * 2 + "########\n" * 3


def test_the_pentominoes():
    pieces = parse_pieces(PENTOMINOES)
    assert "".join(pieces) == "FILNPTUVWXYZ"
    assert len({form for piece in pieces.values() for form in orientations(piece)}) == 63


@pytest.mark.parametrize(
    ("board", "distinct", "total"),
    [((6, 10), False, 9356), (SCOTT, True, 65), ((8, 8), False, 0), ((7, 7), True, 0)],
)
def test_published_pentomino_counts(board, distinct, total):
    assert clew.count(Polyomino(board, distinct=distinct)) == total


def test_dominoes():
    assert clew.count(Polyomino((6, 6), "##", repeat=True, distinct=True), engine="compiled") == 930
    assert clew.count(Polyomino((10, 10), "##", repeat=True)) == 258_584_046_368
    assert clew.count(Polyomino((4, 4), "##\n\n" * 8)) == 36  # equal pieces are a multiset


@pytest.mark.parametrize(
    ("board", "pieces", "repeat"),
    [
        ((4, 4), "##", True),
        ((3, 3), "#  ##\n   #", True),
        ((3, 3), "A BB CCC DD\n         D", False),
        ((2, 3), "A BB CC DDD EE\n            E", False),
        ((1, 6), "A BB CCC", False),
        ((3, 5), PENTOMINOES, False),
    ],
)
def test_distinct_tilings_are_one_from_each_orbit(board, pieces, repeat):
    def orbit(solution):
        grid = [row.split() if " " in row else row for row in solution]
        images = []
        for _ in range(4):
            grid = list(zip(*grid[::-1], strict=True))
            images += [image for image in (grid, grid[::-1]) if len(image) == board[0]]
        return frozenset(map(pattern, images))

    def pattern(grid):
        first = {}
        return tuple(first.setdefault(name, len(first)) for row in grid for name in row)

    tiling = Polyomino(board, pieces, repeat=repeat)
    everything = list(clew.solutions(tiling))
    assert len(set(everything)) == clew.count(tiling) > 0
    distinct = Polyomino(board, pieces, repeat=repeat, distinct=True)
    orbits = set(map(orbit, everything))
    assert set(map(orbit, leading := set(clew.solutions(distinct)))) == orbits
    assert len(leading) == len(orbits)
    rungs = [rung for name, rung in distinct.ladder().items() if name != "every subset"]
    assert {clew.count(rung) for rung in [distinct, *rungs]} == {len(orbits)}


def test_each_placement_has_its_own_label():
    tiling = Polyomino((3, 5))
    labels = {tiling.label((option,)) for option in range(len(tiling.placements))}
    assert len(labels) == len(tiling.placements) and {"X at 0,1", "F/3 at 0,1"} <= labels


def test_the_command_line(cli, tmp_path):
    (board := tmp_path / "board.txt").write_text("###\n#.#\n###\n")
    (pieces := tmp_path / "pieces.txt").write_text("AAA  B\nA    B\nA    \n\nC\n")
    status, out, _ = cli("solve polyomino", board, "--pieces", pieces)
    assert (status, sorted(out.split())) == (0, [*"#AAAAABBC"])
    assert cli("count polyomino", board, "--pieces", pieces).out == "8\n"
    assert cli("count polyomino --distinct", board, "--pieces", pieces).out == "1\n"
    assert cli("solve polyomino 8x8").status == 1


@pytest.mark.parametrize("board", ["0x5", "200x200", "999999999x999999999", "1x5000", "absent.txt"])
def test_a_bad_board_is_refused(cli, board):
    assert cli("count polyomino", board).status == 2


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("3x3 --pieces PIECES", "7 cells, which cannot fill 9; --gaps"),
        ("2x3 --pieces PIECES --gaps", "7 cells, and the board only 6"),
        ("1x5 --pieces PIECES --repeat", "of 3 or 4 cells, adds up to the board's 5"),
        ("3x4", "of 5 cells, adds up to the board's 12"),
    ],
)
def test_areas_that_cannot_match_are_named(cli, tmp_path, line, cause):
    (file := tmp_path / "pieces").write_text("AA  BB\nA   BB\n")
    status, _, err = cli("solve polyomino " + line.replace("PIECES", file.as_posix()))
    assert status == 1 and cause in err


def test_gaps_and_pieces_with_one_side():
    assert clew.count(Polyomino((3, 3), "AA  BB\nA   BB", gaps=True)) == 4
    assert clew.count(Polyomino((2, 2), "A.B", gaps=True)) == 6
    assert clew.count(Polyomino((2, 2), "A.B", gaps=True, distinct=True)) == 2
    ell = "#..\n###"
    assert clew.count(Polyomino((2, 4), ell, repeat=True)) == 2
    assert clew.count(Polyomino((2, 4), ell, repeat=True, one_sided=True)) == 1
    with pytest.raises(clew.InputError, match="a piece of one cell"):
        Polyomino((2, 4), ell, repeat=True, gaps=True)


def test_a_large_board_with_repeats_is_not_walled_into_regions_that_cannot_be_tiled():
    rows = clew.solve(Polyomino((20, 20), repeat=True), max_nodes=1000)
    assert sorted(Counter(" ".join(rows).split()).values()) == [5] * 80


@pytest.mark.parametrize("pieces", ["##\n#.", "AAAA BB CCC\n     BB C", "##"])
def test_regions_lose_no_tiling_and_keep_the_order(pieces):
    board = Polyomino((4, 6), pieces, repeat=True)
    expected = list(clew.solutions(board, method="dancing links"))
    assert expected
    assert list(clew.solutions(board, method="regions")) == expected


def test_a_piece_in_two_parts_can_reach_across_regions():
    board = Polyomino([(0, 0), (0, 2)], {"A": [(0, 0), (0, 2)]}, repeat=True)
    with pytest.raises(clew.InputError, match="no method 'regions'"):
        clew.solve(board, method="regions")


def test_rows_of_two_bits_are_not_taken_for_cells():
    with pytest.raises(clew.InputError, match="rows of 0 and 1"):
        Polyomino([[1, 1], [1, 1], [1, 0]])
