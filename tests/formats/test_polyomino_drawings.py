"""Reading drawings of boards and pieces."""

import pytest

import clew
from clew.formats.polyominoes import parse_pieces
from clew.puzzles import Polyomino

SCOTT = "########\n" * 3 + "###..###\n" * 2 + "########\n" * 3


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
        "\n".join("\t".join(row).replace(".", "") for row in SCOTT.split()),
        "\n".join(f"|{'|'.join(row)}|" for row in SCOTT.split()),
        str([[float(mark == "#") for mark in row] for row in SCOTT.split()]),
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
