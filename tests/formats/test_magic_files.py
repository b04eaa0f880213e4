"""Reading partly filled magic squares."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import clew
from clew.puzzles import MagicSquare

DURER = ((16, 3, 2, 13), (5, 10, 11, 8), (9, 6, 7, 12), (4, 15, 14, 1))


@pytest.mark.parametrize(
    "text",
    [
        "16 . . 13\n. 10 11 .\n9 . . .\n. 15 14 .\n",
        "\ufeff# Melencolia\r\n\r\n16 0 0 13\r\n0 10 11 0\r\n9 0 0 0\r\n0 15 14 0",
        "Dürer's square, 1514\n4\n16 _ _ 13\n? 10 11 ?\n9 x x x\n- 15 14 -\n",
        "A,B,C,D\n16,,,13\n,10,11,\n9,,,\n,15,14,\n,,,\n",
        '16;;;13;\n;"10";11.0;;\n9;;;;\n;15;14;;\n',
        "16\t\t\t13\n\t10\t11\t\n9\t\t\t\n\t15\t14\t\n",
        "4 4\n1.6E+01 0.0 0E+00 13\n. 1E+01 11 .\n9E+00 . . .\n. 15 14 .\n",
        "16 . . 13 // top\n. 10 11 .\n9 . . .\n. 15 14 .\nThe sum is 34\n",
        "┌──┐\n│16│ │ │13│\n│ │10│11│ │\n│9│ │ │ │\n│ │15│14│ │\n└──┘\n",
        "0,1,2,3\n16,,,13\n,10,11,\n9,,,\n,15,14,\n",
        "[[16, 0, 0, 13], [0, 10, 11, 0], [9, 0, 0, 0], [0, 15, 14, 0]]",
        "16\t\t\t13\n\t10\t11\n9\n\t15\t14\n",
        "[[16, 0, 0, 13],\n [0, 10, 11, 0],\n [9, 0, 0, 0],\n [0, 15, 14, 0]]",
        "+--+\n|16|  |  |13|\n+--+\n|  |10|11|  |\n| 9|  |  |  |\n|  |15|14|  |\n+--+",
    ],
)
def test_files_as_people_write_them(text, tmp_path):
    (file := tmp_path / "square.txt").write_bytes(text.encode())
    cells = (0, 0), (0, 3), (1, 1), (1, 2), (2, 0), (3, 1), (3, 2)
    problem = MagicSquare.read(file)
    assert (problem.n, problem.given) == (4, {(r, c): DURER[r][c] for r, c in cells})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "holds no square"),
        ("8 . .\n. 5\n. . .", "line 2: this row has 2 cells"),
        ("8 . .\n. 5 .", "there are 2 rows"),
        ("8 . .\n. five .\n. . .", "line 2: 'five'"),
        ("NaN,,\n,1,\n2,,", "line 1: 'NaN'"),
        ("8 . .\n. 8 .\n. . .", "line 2: 8 is at both 0,0 and 1,1"),
        ("8,,#REF!\n,5,\n,,", "line 1: '#REF!'"),
        ("8 . .\n. 1.5E+00 .\n. . .", "line 2: '1.5E+00'"),
        ("1\t2\n\n\t5\n\t\t7\n", "line 2: this empty line could be a row"),
        ("10 . .\n. 5 .\n. . .", "line 1: 0,0 holds 10, but the numbers go from 1 to 9"),
    ],
)
def test_bad_files(text, message, tmp_path, cli):
    (file := tmp_path / "square.txt").write_text(text)
    status, _, error = cli("solve magic", file)
    assert status == 2
    assert message in error
    assert "square.txt" in error


@given(st.text('0123 .,;\t\n|"x#[-\0²', max_size=30))
def test_any_file_is_read_or_refused(tmp_path_factory, text):
    (file := tmp_path_factory.getbasetemp() / "fuzz-magic.txt").write_bytes(text.encode())
    try:
        problem = MagicSquare.read(file)
    except clew.InputError:
        return
    assert problem.n <= len(text.splitlines())


@pytest.mark.parametrize(
    "text", ["Sum = 15\n8 . .\n. . .\n. . .", "[[8, None, None], [0, 0, 0], [None, None, None]]"]
)
def test_a_stated_sum_and_none_for_a_blank(text, tmp_path):
    (file := tmp_path / "square").write_text(text)
    assert clew.count(MagicSquare.read(file)) == 2
