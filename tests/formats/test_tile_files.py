"""Reading edge-matching tiles."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import clew
from clew.puzzles import Tiles
from clew.puzzles.tiles.puzzle import EXAMPLE

FIGURES = dict(enumerate(["ant", "bee", "cicada", "damselfly"], 1))


def written(edge, between=" ", start="", each=""):
    lines = [each.format(at) + between.join(map(edge, tile)) for at, tile in enumerate(EXAMPLE)]
    return start + "\n".join(lines)


def half(x, joint=" "):
    return f"{FIGURES[abs(x)]}{joint}{'head' if x > 0 else 'tail'}"


def letter(x):
    return " ABCDdcba"[x]


@pytest.mark.parametrize(
    "text",
    [
        written(str),
        written("{:+}".format, ", ", "\ufeff# nine squares\n\n3x3\n").replace("\n", "\r\n"),
        written(lambda x: str(x).replace("-", "\N{MINUS SIGN}"), "\t", "My nine square puzzle\n"),
        written(str, ";", "Tiles;;;;\nName;North;East;South;West\n", "t{};"),
        written(str, ",", "edge1,edge2,edge3,edge4\n"),
        written(str, " ", each="Tile {}: "),
        written(str, ",", each="{},"),
        "\n".join(map(str, map(list, EXAMPLE))),
        "top,bottom,left,right\n" + "\n".join(f"{t},{b},{x},{r}" for t, r, b, x in EXAMPLE),
        "T,B,L,R\n" + "\n".join(f"{t},{b},{x},{r}" for t, r, b, x in EXAMPLE),
        "# top bottom left right\n" + "\n".join(f"{t} {b} {x} {r}" for t, r, b, x in EXAMPLE),
        "\n".join(",".join(map(str, [*tile, at])) for at, tile in enumerate(EXAMPLE, 1)),
        written("{:.1f}".format, ","),
        written("{:.2E}".format, ","),
        written(lambda x: str(x).replace("-", "\N{EN DASH}")),
        written(lambda x: "ABCD"[abs(x) - 1] + "'" * (x < 0)),
        written(lambda x: repr(half(x)), ", "),
        written(half, ", "),
        written(half, " ", "Bugs\n"),
        written(lambda x: f'"{half(x, "/")}"', ",").replace("ant/head", "Ant/HEAD", 1),
        written(lambda x: half(x).title().replace(" ", "")),
        written(lambda x: half(x, "")),
        written(lambda x: "-".join(half(x).split()[::-1])),
        written(lambda x: "ABCD"[abs(x) - 1] + "HT"[x < 0]),
        written(lambda x: "+-"[x < 0] + "abcd"[abs(x) - 1]),
        written(
            lambda x: half(x).replace("bee head", "car front").replace("bee tail", "car back"), ","
        ),
        written(half, ",")
        .replace("bee", "bé", 2)
        .replace("bee", "be\u0301", 2)
        .replace("bee", "be"),
        written(letter),
        written(letter, ""),
    ],
)
def test_files_as_people_write_them(text, tmp_path):
    (file := tmp_path / "tiles.txt").write_bytes(text.encode())
    assert list(clew.solutions(Tiles.read(file))) == list(clew.solutions(Tiles()))


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("", "", "holds no tiles"),
        (written(str).rpartition("\n")[0], "", "line 8: 8 tiles make no square"),
        ("3 3\n" + written(str).rpartition("\n")[0], "", "8 tiles, which cannot fill a 3x3"),
        (written(str) + " 1", "", "line 9: a tile has 4 edges, but this line has 5"),
        ("1 -2 3\n" + written(str), "", "line 1: a tile has 4 edges, but this line has 3"),
        (written(half, ",").replace("ant head", "ant haed", 1), "", "'ant' comes with haed, head"),
        (written(letter).replace("a", "A"), "", "--match"),
        (written(half, ",").replace("head", "light").replace("tail", "dark"), "", "--match"),
        (written(str).replace(" 1", " l", 1), "", "'l' is no whole number"),
        (written(str).replace("4 4", "4 x"), "", "line 6: the rule"),
        (written(str).replace("4 4", "4 x"), "--match opposite", "line 6: --match opposite"),
        (written(half, ",").replace("damselfly head", "damselfly haed", 1), "", "line 5: the"),
        (written(lambda x: f"({-x})" if x < 0 else str(x)), "", "--match"),
        (written(letter), "--match opposite", "needs whole numbers"),
        (written(str), "--match case", "needs small or capital"),
        (written(str), "--board 2x4", "cannot fill a 2x4"),
        ("0 0 1 1\n0 0 1 1\n0 0 1 1\n0 1 1 1", "", "--no-border"),
        ("1 1 1 1\n" * 1089, "", "from 1 to 1,024 tiles"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_files(text, options, message, tmp_path, cli):
    (file := tmp_path / "tiles.txt").write_text(text)
    status, _, error = cli(f"count tiles {options}", file)
    assert status == 2
    assert message in error
    assert "tiles.txt" in error


TOKENS = ["0", "1", "-1", "a", "A", "ah", "at", "b/h", "top", "2x2", "", '"', "#", "+", "\0", "²"]


LINES = st.builds(
    str.join, st.sampled_from(" ,;\t"), st.lists(st.sampled_from(TOKENS), min_size=3, max_size=5)
)


@given(st.lists(LINES, max_size=5), st.sampled_from([None, "opposite", "halves", "case", "equal"]))
def test_any_file_is_read_or_refused(tmp_path_factory, lines, match):
    (file := tmp_path_factory.getbasetemp() / "fuzz-tiles.txt").write_text(
        "\n".join(lines), "utf-8"
    )
    try:
        problem = Tiles.read(file, match=match)
    except clew.InputError:
        return
    assert clew.count(problem) == len([*clew.solutions(problem)])


def test_a_first_tile_is_no_title_and_letters_over_numbers_are_no_tile(tmp_path):
    (file := tmp_path / "tiles").write_text("red,tan,blue,pink\n" + "gray,tan,gray,gray\n" * 4)
    assert Tiles.read(file, board=(1, 5)).box.size == 5
    file.write_text("A,B,C,D\n1,2,3,4\n5,6,7,-2\n-3,8,9,10\n-7,11,12,-8\n")
    assert clew.count(Tiles.read(file)) == 1
