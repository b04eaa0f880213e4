import pytest

import clew
from clew.puzzles import Polyomino
from clew.puzzles.polyomino.shapes import PENTOMINOES, orientations, parse_pieces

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


@pytest.mark.parametrize(
    "drawing",
    [
        SCOTT,
        f"Dana Scott's board\n8x8\n{SCOTT}# the hole is in the middle\n",
        "\n".join("\t" + ",".join(row).replace(".", "") for row in SCOTT.split()),
        "\r\n" + SCOTT.replace("\n", "  \r\n").replace(".", " "),
        "\n".join(" ".join(row) for row in SCOTT.split()),
        SCOTT.translate(str.maketrans("#.", ".#")),
        SCOTT.translate(str.maketrans("#.", "10")),
    ],
)
def test_a_board_as_people_draw_it(drawing):
    assert Polyomino(drawing).board == Polyomino(SCOTT).board


def test_titles_are_no_pieces_and_empty_lines_cut_nothing():
    assert parse_pieces("Pieces\n# one tromino\nLL\nL\n") == parse_pieces("LL\nL")
    with pytest.raises(clew.InputError, match="line 2: this line cuts the piece L"):
        parse_pieces("LL TTT\n\nL   T\n")
    with pytest.raises(clew.InputError, match="line 2: is this line a row of gaps"):
        Polyomino(SCOTT.replace("\n", "\n\n"))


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


def test_holes_with_the_area_of_a_repeated_piece_stay_holes():
    assert clew.count(Polyomino("..##\n####\n", "##", repeat=True)) == 2


def test_a_board_that_reads_both_ways_is_refused():
    drawing = "####......\n" * 10
    with pytest.raises(clew.InputError, match="draw the gaps as spaces"):
        Polyomino(drawing)
    assert Polyomino(drawing.replace(".", " ")).board == Polyomino("10x4").board


@pytest.mark.parametrize(
    "pieces",
    ["## # dominoes", "L\n##\n#", "L:\nLL\nL", "#-\n##", "1,0\n1,1"],
)
def test_text_is_not_taken_for_pieces(pieces):
    with pytest.raises(clew.InputError, match=r"line 1: .* looks like text"):
        Polyomino((2, 3), pieces)
