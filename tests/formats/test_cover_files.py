"""Exact cover files as people type them."""

import pytest

import clew
from clew.formats.dlx import parse_cover


@pytest.mark.parametrize(
    "text",
    [
        "# two covers\n#\na b c  # the items\na b\nc\n# the other\na\nb c\n",
        "a, b, c\na, b\nc\na\nb, c\n",
        "a;b;c\na;b;\nc;;\n;;\na;;\nb;c;\n",
        "# b c\n# b\nc\n#\nb c\n",
        "0,0 0,1 0,2\n0,0 0,1\n0,2\n0,0\n0,1 0,2\n",
    ],
)
def test_comments_and_separators_unless_they_are_names(text):
    assert clew.count(parse_cover(text)) == 2


def test_a_title_is_shown_to_be_the_cause():
    with pytest.raises(clew.InputError, match=r"line 3: .* \(the items are on line 1\)"):
        parse_cover("My puzzle\n\na b\na b\n")


@pytest.mark.parametrize(
    ("text", "solution"),
    [
        ("0,1,1\n1,1,0\n1,0,0\n", (0, 2)),
        ("011\n110\n100\n", (0, 2)),
        ("A small cover\n3 3\n0 1 1\n1 1 0\n1.0 0.0 0.0\n", (0, 2)),
        ("[[0, 1, 1], [1, 1, 0], [1, 0, 0]]", (0, 2)),
        ("x;y;z\n0;1;1\n1;1;0\n1;0;0\n;;\n", (0, 2)),
        (",x,y,z\nA,0,1,1\nB,1,1,0\nC,1,0,0\n", ("A", "C")),
        ("1 0\n0 0\n0 1\n", (0, 2)),
        ("0 1\n0\n1\n", ("0", "1")),
        ("0 1 2\n0 1\n2\n", ("0 1", "2")),
    ],
)
def test_a_matrix_unless_0_and_1_are_items(text, solution):
    assert list(clew.solutions(parse_cover(text))) == [solution]


@pytest.mark.parametrize(
    "text",
    ["0 1 1\n1 1\n1 0 0\n", "0 1 1\n1 2 0\n1 0 0\n", "1,1,,\n,,1,1\n", "1,x,0\n0,1,1\n1,0,0\n"],
)
def test_a_matrix_with_a_slip_is_refused(text):
    with pytest.raises(clew.InputError, match="only 0 and 1, in rows of one length"):
        parse_cover(text)
