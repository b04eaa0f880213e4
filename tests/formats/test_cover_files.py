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
