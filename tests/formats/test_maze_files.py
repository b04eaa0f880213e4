"""Mazes as people save them."""

import io
from contextlib import suppress
from textwrap import indent

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageOps

import clew
from clew.puzzles import Maze

LINES = "+-+-+-+\n|S  | |\n+ + + +\n|\n+-+-+-+\n"
MOUSE = "o---o---o\n| G   G |\no   o---o\n|     S |\no---o---o\n"
BLOCKS = "#A#####\n#     #\n# ### #\n#   # #\n### # #\n#     #\n#####B#\n"
UNBORDERED = "A  # \n # # \n     \n## #B\n"
DASHES = "--@-\n@---\n--@-\n"
MAP = "type octile\nheight 2\nwidth 3\nmap\n.T.\n.G.\n"
PIXELS = ["# ###", "#   #", "# # #", "#   #", "### #"]

HABITS = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "byte-order mark": lambda text: "\ufeff" + text,
    "no final newline": lambda text: text.rstrip("\n"),
    "empty lines around": lambda text: f"\n\n{text}\n\n",
    "double spaced": lambda text: text.replace("\n", "\n\n"),
    "title": lambda text: "Maze 3: the café\n=====\n\n" + text + "Drawn in May\n",
    "banner": lambda text: "####### Maze 1 #######\n" + text,
    "size": lambda text: "7 7\n" + text,
    "comments": lambda text: "# a maze\n#\n" + text.replace("\n", "\n// row two\n", 1) + "# end",
    "lower case": str.lower,
    "indented": lambda text: indent(text, "    ", bool),
    "indented by a tab": lambda text: indent(text, "\t", bool),
}


def read(tmp_path, content, **options):
    file = tmp_path / "maze"
    file.write_bytes(content if isinstance(content, bytes) else content.encode())
    return Maze.read(file, **options)


def image(rows, mode="1", kind="PNG"):
    pixels = bytes(255 * (square == " ") for row in rows for square in row)
    picture, file = Image.frombytes("L", (len(rows[0]), len(rows)), pixels), io.BytesIO()
    if mode == "I;16":
        picture = picture.convert("I").point(lambda level: level * 200 + 1000)
    elif mode == "LA":  # black all over, and clear where there is floor
        picture = Image.merge("LA", [picture.point(lambda _: 0), picture.point(lambda x: 255 - x)])
    picture.convert(mode).save(file, kind)
    return file.getvalue()


@pytest.mark.parametrize(
    ("content", "cost", "count"),
    [
        (LINES, 4, 2),
        (MOUSE, 2, 1),
        (BLOCKS, 10, 2),
        (UNBORDERED, 7, 2),
        (DASHES, 5, 1),
        (BLOCKS.replace("A", " ").replace("B", " "), 10, 2),
        (BLOCKS.replace("B", " ").replace("#", "█"), 10, 2),
        ("+ +-+\n|   |\n+-+ +\n", 2, 1),
        ("+S+-+\n|   E\n+ +-+\n", 2, 1),
        ("  +--+--+\n  |     |\n  +--+  +\n  |     |\n  +--+--+\n", 2, 1),
        ("S,.,#\n#,,E\n", 3, 1),
        ("S\t.\t#\n#\t.\tE\n", 3, 1),
        ("S . #\n# . E\n", 3, 1),
        ("SXX\n..E\n", 3, 1),
        ("*****\n*S F*\n*****\n", 2, 1),
        ("# # # # #\n# S     #\n# # #   #\n# E     #\n# # # # #\n", 6, 1),
        ("Maze\n-----\nS#..E\n...#.\n-----\n", 6, 1),
        ("Maze\n----\n" + LINES, 4, 2),
        ("---\n@@-\n@@-\n", 4, 1),
        (".###\n...#\n##.#\n##..\n", 6, 1),
    ],
)
def test_formats(tmp_path, content, cost, count):
    maze = read(tmp_path, content)
    assert (clew.best(maze).cost, clew.count(maze)) == (cost, count)
    assert Maze(str(maze)).plan == maze.plan


@pytest.mark.parametrize("habit", HABITS)
@pytest.mark.parametrize("clean", [LINES, MOUSE, BLOCKS, UNBORDERED, DASHES])
def test_habits_change_nothing(tmp_path, clean, habit):
    assert read(tmp_path, HABITS[habit](clean)).plan == Maze(clean).plan


def test_spaces_outside_a_wall_are_no_way_round():
    assert clew.solve(Maze("###  \n# S  \n###  \n# E  \n###  \n")) is None
    assert Maze(BLOCKS.replace("\n", " \n")).plan == Maze(BLOCKS).plan


def test_stripped_spaces_are_floor_unless_a_whole_row_is_lost():
    assert Maze(UNBORDERED.replace(" \n", "\n", 2)).plan == Maze(UNBORDERED).plan
    assert Maze("+-+\n|S|\n+ +\n\n+-+\n").plan == Maze("+-+\n|S|\n+ +\n   \n+-+\n").plan
    with pytest.raises(clew.InputError, match="line 3: this empty line could be a row of floor"):
        Maze(UNBORDERED.replace("     ", ""))


@pytest.mark.parametrize(
    ("mode", "kind"),
    [*((mode, "PNG") for mode in ["1", "P", "RGB", "LA", "I;16"]), ("L", "GIF"), ("RGB", "BMP")],
)
def test_images(tmp_path, mode, kind):
    maze = read(tmp_path, image(PIXELS, mode, kind))
    assert (clew.best(maze).cost, clew.count(maze)) == (6, 2)


@pytest.mark.parametrize(("walls", "start"), [("black", "red"), ("blue", "white")])
def test_colors_are_marks_unless_they_are_the_walls(tmp_path, walls, start):
    picture = ImageOps.colorize(Image.open(io.BytesIO(image(PIXELS, "L"))), walls, "white")
    picture.paste(start, (1, 0, 2, 2))
    picture.save(tmp_path / "maze.png")
    assert clew.count(Maze.read(tmp_path / "maze.png")) == 2


def test_the_margin_of_an_image_is_no_way_round(tmp_path):
    maze = read(tmp_path, image([" " * 7, *(f" {row} " for row in PIXELS), " " * 7]))
    assert (clew.solve(maze)[0], clew.count(maze)) == ((1, 2), 2)


def test_maps_and_their_scenarios(tmp_path):
    assert clew.best(read(tmp_path, MAP, start=(0, 0), finish=(0, 2))).cost == 4
    (tmp_path / "room.map").write_text(MAP)
    scenarios = "version 1\n0\tmaps/room.map\t3\t2\t0\t0\t0\t1\t1\n0 room.map 3 2 0 1 2 0 2.41\n"
    assert str(clew.solve(read(tmp_path, scenarios, scenario=1))) == "1,0 1,1 1,2 0,2"
    with pytest.raises(clew.InputError, match="--scenario"):
        read(tmp_path, scenarios)


def test_a_real_scenario(cli, corpus):
    assert cli("best maze --scenario 2", corpus / "mazes/arena.map.scen").out.endswith("cost 4\n")


def test_a_finish_that_is_given_closes_the_exits():
    assert clew.count(Maze(LINES, finish=(0, 2))) == 2
    assert clew.best(Maze(LINES, finish=(1, 3))).cost == 4


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        (BLOCKS, "--start 2,3", "line 3: the start 2,3 is inside a wall"),
        (BLOCKS, "--finish 7,0", "the finish 7,0 is outside the maze"),
        (BLOCKS, "--start -1,0", "outside the maze"),
        (BLOCKS.replace("B", "S"), "", "line 7: there are two starts, at 0,1 and 6,5"),
        (BLOCKS.replace("B", "#"), "", "give --finish"),
        (BLOCKS.replace("# ### #", "# #z# #"), "", "line 3: 'Z' in column 4"),
        (BLOCKS.replace("# ### #", "what is this"), "", "line 3: there is text"),
        ("@-\n--\n", "", "the start 0,0 is inside a wall"),
        (BLOCKS + "\n#######\n#     #\n#######", "", "line 9: does a second maze begin here"),
        ("   A #\n   # #\n #   B\n", "", "line 1: is the space that begins every row floor"),
        ("#    B  # the exit\n# ###\n#   #\nA # #\n", "", "line 1: there is text after this row"),
        ("--@\n--\n", "", "line 2: this row has 2 squares"),
        (BLOCKS.replace("B#", "B# // exit"), "", "line 7: there is text after this row"),
        (BLOCKS.replace("#   # #", "#   # # a fork"), "", "line 4: there is text after this row"),
        ("....\n.S#.\n..#E\n11..\n", "", "line 4: this looks like a row"),
        (",,\nS,#,E\n#,#,#\n", "", "line 1: this empty line could be a row of floor"),
        ("3 3\n0 2\n2 0\n...\n.#.\n...\n", "", "give --start"),
        (LINES[:-8], "", "line 4: the maze ends without its bottom wall"),
        (LINES[:-3], "", "line 5: this line is not as wide"),
        (LINES.replace("|S  |", "|S | "), "", "line 2: a | is not under a corner"),
        (LINES.replace("S ", " S"), "", "line 2: S is on a wall"),
        (MAP, "", "give --start"),
        (MAP[:-4], "", "1 rows, and its header says 2"),
        ("height 99999\nwidth 99999\nmap\n", "", "over the limit"),
        ("#" * 20_000 + "\n#" * 20_000, "", "over the limit"),
        (image(PIXELS)[:50], "", "truncated or damaged PNG"),
        (image(["###"] * 3), "", "give --start"),
        ("", "", "has no maze that clew can read"),
        (BLOCKS, "--generate 3x3", "not both"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "bytes",
)
def test_bad_input(cli, tmp_path, content, options, cause):
    file = tmp_path / "bad.txt"
    file.write_bytes(content if isinstance(content, bytes) else content.encode())
    status, out, err = cli(f"best maze {options}", file)
    assert (status, out) == (2, "") and cause in err and "Traceback" not in err


SAMPLES = [text.encode() for text in [LINES, MOUSE, BLOCKS, UNBORDERED, DASHES, MAP]]
edits = st.tuples(
    st.integers(0, 99), st.integers(0, 8), st.text("+-|o #@.SEG\n,\t1é\0", max_size=3)
)


@settings(max_examples=100)
@given(
    st.sampled_from([*SAMPLES, image(PIXELS), image(PIXELS, "L", "GIF")]),
    st.lists(edits, max_size=3),
)
def test_damaged_files_give_a_maze_or_our_own_error(tmp_path, data, changes):
    for at, cut, text in changes:
        at %= len(data) + 1
        data = data[:at] + text.encode() + data[at + cut :]
    with suppress(clew.InputError):
        maze = read(tmp_path, data)
        found = clew.best(maze, engine="python")
        assert (found is None) == (clew.solve(maze, engine="python") is None)


@pytest.mark.parametrize(
    ("content", "options", "ends"),
    [
        (image(PIXELS), {"start": (1, 1)}, [(1, 1), (4, 3)]),
        (image(PIXELS), {"start": (4, 3)}, [(4, 3), (0, 1)]),
        (image(PIXELS), {"finish": (3, 3)}, [(0, 1), (3, 3)]),
        ("+ +-+-+\n|     |\n+-+-+ +\n", {"start": (0, 0)}, [(0, 0), (1, 2)]),
        ("+ +-+-+\n|     |\n+-+-+ +\n", {"finish": (0, 1)}, [(0, 0), (0, 1)]),
        (DASHES, {"start": (1, 1)}, [(1, 1), (2, 3)]),
    ],
)
def test_giving_one_end_keeps_the_other(tmp_path, content, options, ends):
    route = clew.best(read(tmp_path, content, **options)).solution
    assert [route[0], route[-1]] == ends


def test_a_maze_with_no_gap_has_no_way_out():
    sealed = Maze("+-+-+\n|S  |\n+-+-+\n")
    assert clew.solve(sealed) is clew.best(sealed) is None
    assert (clew.count(sealed), [*clew.solutions(sealed)]) == (0, [])


def test_arrays_of_any_layout():
    floor = np.array([[1, 1, 0], [0, 2, 1]])
    for array in floor, np.asfortranarray(floor), floor.astype(bool), floor / 4, floor.tolist():
        assert str(clew.solve(Maze(array))) == "0,0 0,1 1,1 1,2"
    for array in floor[0], floor[:0], [[1], [1, 1]], None:
        with pytest.raises(clew.InputError, match="rows of equal length"):
            Maze(array)


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ("1 1 0\n0 1 0\n0 1 1\n", "--wall 0"),
        ("1,1,0\n0,1,0\n0,1,1\n", "--floor 1"),
        ("Maze 1\n3 3\n001\n101\n100\n", "--wall 1"),
        ("[[1.0, 1.0, 0.0], [0.0, 1.0, 0.0], [0.0, 1.0, 1.0]]", "--wall 0"),
        ("Sow\nWo~\nwoE\n", "--wall w~ --floor o"),
        ("##.\n.#.\n.##\n", "--wall . --floor '#'"),
        ("S.#\n#.#\n#.T\n", ""),
        ("S*#\n#*#\n#*F\n", ""),
    ],
)
def test_other_characters(cli, tmp_path, content, options):
    (file := tmp_path / "maze").write_text(content)
    assert cli(f"solve maze --no-draw {options}", file).out == "0,0 0,1 1,1 2,1 2,2\n"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("1 1 0\n0 1 0\n0 1 1\n", "--wall 0 or --wall 1"),
        ("NaN,#,.\nS,.,E\n", "line 1: this looks like a row"),
        ("S.T\n#.T\n#..\n", "'T' in column 3 .* --wall and --floor"),
        ("S.*\n#.#\n#.E\n", r"'\*' in column 3 .* --wall and --floor"),
        ("S * *\n. . F\n", r"is \* a wall or a route"),
    ],
)
def test_unknown_characters_get_a_question(content, message):
    with pytest.raises(clew.InputError, match=message):
        Maze(content)


@pytest.mark.parametrize(
    "clean",
    [LINES, MOUSE, BLOCKS, UNBORDERED, DASHES, ".S#.\n....\n.#E.\n....", "#.##\n#>.#\n##v#\n##.#"],
)
def test_a_solved_drawing_is_read_back(cli, tmp_path, clean):
    (file := tmp_path / "maze").write_text(clean)
    file.write_text(solved := cli("best maze", file).out)
    assert cli("best maze", file).out == solved
    assert clew.count(Maze.read(file)) == clew.count(Maze(clean))


def test_lines_and_rows_of_characters():
    lines = BLOCKS.splitlines()
    for rows in lines, BLOCKS.splitlines(True), [*map(list, lines)], np.array([*map(list, lines)]):
        assert Maze(rows).plan == Maze(BLOCKS).plan
    assert Maze(["001", "100"], wall=1).plan == Maze([[0, 0, 1], [1, 0, 0]], wall=1).plan


def test_an_array_that_looks_inverted_gets_a_question():
    rows = [[int(bit) for bit in row] for row in ["11111", "10001", "11101", "10001", "11111"]]
    ends = {"start": (0, 1), "finish": (4, 1)}
    for array in rows, np.array(rows), np.array(rows, bool):
        with pytest.raises(clew.InputError, match="wall=1 or wall=0"):
            Maze(array, **ends)
        assert clew.best(Maze(array, wall=1, **ends)).cost == 8
        assert clew.best(Maze(array, wall=0, **ends)).cost == 6
    assert clew.count(Maze([[1, 1, 1], [1, 0, 1], [1, 1, 1]])) == 2
