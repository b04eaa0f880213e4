import itertools
import json
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import clew
from clew.puzzles import Tiles
from clew.puzzles.tiles.puzzle import EXAMPLE

FIGURES = dict(enumerate(["ant", "bee", "cicada", "damselfly"], 1))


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


def test_the_command_line(cli):
    assert (cli("count tiles").out, cli("count tiles --all").out) == ("1\n", "4\n")
    assert is_matched(shown(EXAMPLE, json.loads(cli("solve tiles --json").out)["solution"]), -1)
    assert all(f"#{tile}" in cli("solve tiles").out for tile in range(9))


def test_a_first_tile_is_no_title_and_letters_over_numbers_are_no_tile(tmp_path):
    (file := tmp_path / "tiles").write_text("red,tan,blue,pink\n" + "gray,tan,gray,gray\n" * 4)
    assert Tiles.read(file, board=(1, 5)).box.size == 5
    file.write_text("A,B,C,D\n1,2,3,4\n5,6,7,-2\n-3,8,9,10\n-7,11,12,-8\n")
    assert clew.count(Tiles.read(file)) == 1
