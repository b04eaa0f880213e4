"""Sudokus as people write them."""

import pytest

from clew.puzzles import Sudoku
from clew.puzzles.sudoku.puzzle import EXAMPLE

ANSWER = "534678912672195348198342567859761423426853791713924856961537284287419635345286179"
ROWS = [EXAMPLE[at : at + 9] for at in range(0, 81, 9)]


def boxed(row):
    return "| " + " | ".join(" ".join(row[at : at + 3]) for at in (0, 3, 6)) + " |"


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
