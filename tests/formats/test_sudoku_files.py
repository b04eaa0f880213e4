"""Sudokus as people write them."""

import json
from pprint import pformat

import numpy as np
import pytest

import clew
from clew.formats.sudokus import parse_givens
from clew.puzzles import Sudoku
from clew.puzzles.sudoku.puzzle import EXAMPLE

ANSWER = "534678912672195348198342567859761423426853791713924856961537284287419635345286179"
ROWS = [EXAMPLE[at : at + 9] for at in range(0, 81, 9)]


def boxed(row):
    return "| " + " | ".join(" ".join(row[at : at + 3]) for at in (0, 3, 6)) + " |"


def framed(rule, bar, blank="."):
    """With a rule around each band, and a bar around each box."""
    rows = [bar + bar.join(row[at : at + 3] for at in (0, 3, 6)) + bar for row in ROWS]
    bands = ["\n".join(rows[at : at + 3]).replace(".", blank) for at in (0, 3, 6)]
    return f"\n{rule}\n".join(["", *bands, ""])


GRID = [[int(cell) for cell in row.replace(".", "0")] for row in ROWS]


@pytest.mark.parametrize(
    "text",
    [
        EXAMPLE,
        EXAMPLE.replace(".", "0") + f":1:{ANSWER}",
        f"quizzes,solutions\r\n{EXAMPLE},{ANSWER}\r\n",
        f'"{EXAMPLE}";easy',
        f"\ufeff# a comment\n\n  {EXAMPLE}  1.2\n",
        " ".join(ROWS),
        f"id,puzzle\n7,{EXAMPLE}\n",
        "My favorite puzzle\n" + "  # a note\n".join(ROWS).replace(".", "x") + "\nEasy",
        ",".join(EXAMPLE),
        "Grid 01\n" + "\n".join(ROWS).replace(".", "0"),
        "\n".join(" ".join(row) for row in ROWS).replace(".", "_"),
        "\n".join(",".join(row) for row in ROWS).replace(".", ""),
        "\n".join(",".join(row) + "," for row in ROWS).replace(".", "0"),
        "\n".join(";".join(f"{cell}.0" for cell in row.replace(".", "0")) for row in ROWS),
        "```\n" + ",".join(ROWS) + "\n```",
        str([[int(cell) for cell in row.replace(".", "0")] for row in ROWS]),
        "\n".join(f"\t{row}\t" for row in ROWS),
        "\n".join(f"\t\t\t{row}" for row in ROWS),
        "\n".join(f"{[int(cell) for cell in row.replace('.', '0')]}," for row in ROWS),
        "\n".join("\t".join(row) for row in ROWS).replace(".", ""),
        "\n".join(["+-------+-------+-------+", *map(boxed, ROWS), "-------+------"]),
        "\n".join(["┌───┐", *map(boxed, ROWS), "└───┘"]).replace("|", "│"),
        "\n".join("| " + " | ".join(row) + " |" for row in ROWS).replace(".", " "),
        framed("*-----------*", "|"),
        framed(".---.---.---.", ":"),
        framed("---!---!---", "!"),
        framed("*************", "*"),
        framed("#############", "#", "0"),
        framed("+---+---+---+", "|", "-"),
        framed("/~~~~~~~~~~~\\", " / ", "_"),
        pformat(GRID),
        "board = " + pformat(GRID).replace("0", "None"),
        "board = [\n" + "".join(f"    {[*row]},\n" for row in ROWS) + "]",
        "int grid[9][9] = {\n" + pformat(GRID)[1:].translate(str.maketrans("[]", "{}")) + ";",
        str(np.array(GRID)),
        repr(np.array(GRID)),
        json.dumps(GRID),
        "\n".join(",".join(row) for row in ROWS).replace(".", "") + "\n,,,,,,,," * 3,
        f'<?xml version="1.0"?>\n<opensudoku>\n<name/><game data="{EXAMPLE}"/></opensudoku>',
    ],
)
def test_a_puzzle_as_people_write_it(cli, tmp_path, text):
    (file := tmp_path / "puzzle.txt").write_bytes(text.encode())
    assert cli("solve sudoku --no-draw", file) == (0, f"{ANSWER} unique\n", "")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (EXAMPLE[:-1], "line 1: 80 cells"),
        ("\n".join(ROWS[:8]), "8 of its 9 rows"),
        ("\n".join([*ROWS[:8], "1234"]), "line 9: this row has 4 cells"),
        (f"{EXAMPLE}\n{EXAMPLE[:-1]}!", "line 2: '!' is neither"),
        ("55" + "." * 79, "r1c1 = 5 and r1c2 = 5 are in the same row"),
        ("1...\n....\n\n..2.\n..2.", "line 5: r3c3 = 2 and r4c3 = 2 are in the same column"),
        (("." * 16 + "\n") * 16, "give --size"),
        ("1,0,0,0\n0,0,n/a,0\n0,3,0,0\n0,0,0,4", "line 2: 'N/A' is neither"),
        ("1,,,\n,,NaN,\n,3,,\n,,,4\n,,,\n", "line 2: 'NAN' is neither"),
        ("# nothing", "no sudoku"),
    ],
)
def test_a_bad_file_is_refused(cli, tmp_path, text, message):
    (file := tmp_path / "puzzle.txt").write_text(text)
    status, out, err = cli("solve sudoku", file)
    assert (status, out) == (2, "")
    assert message in err


def test_a_blank_last_column_is_not_a_separator():
    assert Sudoku("1,,,\n,,2E+00,\n,3.0,,\n,,,").given == Sudoku("1... ..2. .3.. ....").given


def test_empty_rows_of_a_spreadsheet():
    assert Sudoku("1,,,\n,,2,\n,,,\n,,,\n,,,\n,,,").given == Sudoku("1... ..2. .... ....").given
    for separator in "\t", ", ":
        text = "1,,,\n,,2,\n,3,,\n,,,4\n,,,\n".replace(",", separator)
        assert Sudoku(text).given == Sudoku("1... ..2. .3.. ...4").given
    with pytest.raises(clew.InputError, match="1 of its 4 rows"):  # is the first in the grid?
        Sudoku(",,,\n1,,,\n,,2,\n,3,,\n,,,")


def test_a_row_of_dashes_is_blank_where_dashes_are_blanks():
    assert Sudoku("1-|--\n--|--\n--+--\n-3|--\n--|-4").given == Sudoku("1........3.....4").given


@pytest.mark.parametrize(
    "text",
    [
        "[[1. 2. 3. 4.]\n [3. 4. 1. 2.]\n [2. 1. 4. 3.]\n [4. 3. 2. 0.]]",
        '{"board": [[1, 2, 3, 4], [3, 4, 1, 2], [2, 1, 4, 3], [4, 3, 2, 0]]}',
        ",0,1,2,3\n0,1,2,3,4\n1,3,4,1,2\n2,2,1,4,3\n3,4,3,2,0\n",
    ],
)
def test_what_numpy_json_and_pandas_write(text):
    assert parse_givens(text)[0].cells == parse_givens("1234\n3412\n2143\n432.")[0].cells
