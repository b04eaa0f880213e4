"""Scenes as text and as SVG."""

import itertools
import math
from xml.etree import ElementTree

import numpy as np
import pytest

import clew
from clew import Graph, Grid
from clew.scene import graphs, layout, paint

HOSTILE = '<script>&"\x1b[2J\x00\n'


def texts(svg):
    return [node.text for node in ElementTree.fromstring(svg).iterfind(".//{*}text")]


def test_walls_between_cells_and_a_route():
    walls = [((0, 0), (1, 0)), ((0, 0), (-1, 0)), ((1, 2), (1, 1))]
    grid = Grid(2, 2, colors={(0, 0): "start"}, walls=walls, lines=[[(0, 0), (0, 1), (1, 1)]])
    assert grid.text().split("\n") == [
        "+---+   +",
        "  S * *",
        "+---+ * +",
        "      * |",
        "+   +   +",
    ]


def test_blocks_are_printed_as_a_file_has_them():
    grid = Grid(2, 3, colors={(0, 0): "wall", (1, 2): "finish"}, lines=[[(0, 1), (1, 1), (1, 2)]])
    assert grid.text() == "#*\n *F"


def test_tiles_show_four_sides():
    grid = Grid(1, 1, {(0, 0): "7"}, sides={(0, 0): ("n", "e", "s", "w")})
    assert grid.text() == "+-------+\n|   n   |\n| w 7 e |\n|   s   |\n+-------+"
    assert sorted(texts(grid.svg())) == ["7", "e", "n", "s", "w"]


def test_a_graph_lists_its_routes():
    assert Graph(["a", "b"], [(0, 1), (1, 0)], True, lines=[[0, 1, 0]]).text() == "a -> b -> a"


def test_a_color_may_be_numpys():
    colors = np.array([1, 0])
    assert Graph(["a", "b"], [(0, 1)], colors=dict(enumerate(colors))).text() == "0: b\n1: a"
    assert Grid(1, 2, colors={(0, 0): colors[0]}).text() == "1 ."


def test_a_board_too_wide_for_a_terminal_has_no_text():
    assert Grid(1, 121).text() == ""


@pytest.mark.parametrize(
    "scene",
    [
        Grid(1, 1, {(0, 0): HOSTILE}),
        Grid(1, 1, sides={(0, 0): (HOSTILE,) * 4}),
        Graph([HOSTILE], [], colors={0: 0}),
        Graph([HOSTILE], [], colors={0: 0}, shapes=[[[(0, 0), (1, 0), (1, 1)]]]),
    ],
)
def test_labels_stay_text(scene):
    shown = '<script>&"\\x1b[2J\\x00\\n'
    assert shown in texts(scene.svg())
    assert shown in scene.text()


@pytest.mark.parametrize(
    "scene",
    [
        Grid(0, 0),
        Graph([], []),
        Graph(["a"], [(0, 0)], True, lines=[[0, 0]]),
        Graph(["a", "b"], [(0, 1)], places=[(1, 1), (1, 1)]),
        Graph([*"abcde"], [(0, 1)]),
        Graph(["a", "b"], [], shapes=[[], [[(2, 2)]]]),
    ],
)
def test_odd_scenes_are_drawn(scene):
    assert ElementTree.fromstring(scene.svg()).tag.endswith("svg")
    assert "nan" not in scene.svg()


def test_runs_of_blocks_are_joined():
    grid = Grid(2, 4, colors=dict.fromkeys([(0, 3), (0, 0), (0, 1), (1, 0)], "wall"))
    assert "M0 0h40v20h-40zM60 0h20v20h-20zM0 20h20v20h-20z" in grid.svg()


def test_every_number_has_its_own_color_and_a_wrong_name_is_refused():
    assert len({paint.hue(color) for color in range(200)}) == 200
    with pytest.raises(clew.ProblemError, match="color"):
        Grid(1, 1, colors={(0, 0): '"><script>'}).svg()


def test_a_lattice_is_laid_out_with_no_discs_touching():
    edges = [(v, v + 1) for v in range(25) if v % 5 < 4] + [(v, v + 5) for v in range(20)]
    places = graphs.spread(layout.arrange(25, edges))
    assert min(itertools.starmap(math.dist, itertools.combinations(places, 2))) > 2 * graphs.RADIUS


@pytest.mark.parametrize(
    ("line", "pictures"), [("solve magic 3", 1), ("best maze", 1), ("sample magic 3 -k 3", 3)]
)
def test_output_saves_the_pictures_and_changes_nothing_else(cli, tmp_path, line, pictures):
    line += " --seed 1" * line.startswith("sample")
    for options in "", "--no-draw":
        assert cli(f"{line} {options} --output", tmp_path / "a.svg") == cli(f"{line} {options}")
        assert len(ElementTree.parse(tmp_path / "a.svg").findall("{*}g")) == pictures


def test_output_never_overwrites_another_kind_of_file(cli, tmp_path):
    (file := tmp_path / "maze.txt").write_text("mine")
    assert cli("solve queens 4 --output", file).status == 2
    assert file.read_text() == "mine"
    assert "no folder" in cli("solve queens 4 --output", tmp_path / "no" / "a.svg").err
    assert cli("solve queens 3 --output", tmp_path / "a.svg").status == 1
    assert not (tmp_path / "a.svg").exists()


def test_a_conflict_between_tiles_goes_around_their_labels():
    sides = dict.fromkeys([(0, 0), (0, 1)], ("a", "b", "c", "d"))
    drawing = clew.Grid(1, 2, sides=sides, conflicts=[((0, 0), (0, 1))]).svg()
    assert 'd="M10 10l10 -10 10 10 -10 10z"' in drawing and "M10 10L30 10" not in drawing
