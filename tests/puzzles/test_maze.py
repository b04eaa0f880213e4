"""Every verb and method against the rules, which the checker here reads from the drawing."""

import json
import random
from collections import Counter
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import clew
from clew.puzzles import Maze
from clew.puzzles.maze.methods import Clones, RightHand

PYTHON = {"engine": "python", "workers": 1}
ISLAND = """
+-+-+ +-+-+
|         |
+ + + + + +
|   |S|   |
+ + +-+ + +
|         |
+-+-+-+-+-+
"""


class Rules:
    """Knows only a drawing in # or in +-|, with S and E."""

    def __init__(self, drawing):
        self.lines = drawing.strip("\n").split("\n")
        self.scale = 2 if "+" in drawing else 1
        [self.start], self.finishes = self.find("S"), self.find("E")

    def find(self, letter):
        places = [(y, x) for y, line in enumerate(self.lines) for x in range(len(line))]
        return [(y // self.scale, x // self.scale) for y, x in places if self.lines[y][x] == letter]

    def can_move(self, here, there):
        if abs(here[0] - there[0]) + abs(here[1] - there[1]) != 1:
            return False
        y, x = there if self.scale == 1 else (a + b + 1 for a, b in zip(here, there, strict=True))
        inside = 0 <= y < len(self.lines) and 0 <= x < len(self.lines[y])
        return inside and self.lines[y][x] not in "#|-"

    def is_walk(self, cells):
        moves = all(self.can_move(*pair) for pair in pairwise(cells))
        return moves and cells[0] == self.start and cells[-1] in self.finishes

    def paths(self, path=None):
        path = path or [self.start]
        row, column = path[-1]
        if path[-1] in self.finishes:
            yield path
            return
        for cell in (row - 1, column), (row, column + 1), (row + 1, column), (row, column - 1):
            if cell not in path and self.can_move(path[-1], cell):
                yield from self.paths([*path, cell])


def blocks(rows, columns, seed):
    chance = random.Random(seed)
    squares = chance.choices(".#", [3, 1], k=rows * columns)
    for letter, at in zip(
        chance.choice(["SE", "SE", "SEE"]), chance.sample(range(len(squares)), 3), strict=False
    ):
        squares[at] = letter
    return "".join(
        "".join(squares[at : at + columns]) + "\n" for at in range(0, len(squares), columns)
    )


def lines(rows, columns, seed):
    loops = min(seed % 7, (rows - 1) * (columns - 1))
    return str(Maze.generate(rows, columns, seed=seed, loops=loops))


drawings = st.builds(
    lambda kind, *args: kind(*args),
    st.sampled_from([blocks, blocks, lines]),
    st.integers(1, 5),
    st.integers(3, 5),
    st.integers(0, 10**6),
)


@settings(max_examples=70)
@given(drawings)
def test_every_verb_agrees_with_the_rules(drawing):
    maze, paths = Maze(drawing), [*Rules(drawing).paths()]
    assert [[*route] for route in clew.solutions(maze, **PYTHON)] == paths
    assert clew.count(maze, **PYTHON) == len(paths)
    if not paths:
        assert clew.solve(maze) is clew.best(maze) is clew.solve(Clones(maze)) is None
        return
    shortest = min(paths, key=len)
    assert [*clew.solve(maze, **PYTHON)] == paths[0]
    route, cost = clew.best(maze, **PYTHON)
    assert ([*route], cost) == (shortest, len(shortest) - 1)
    flood = clew.solve(Clones(maze), **PYTHON)
    assert [*flood.path] in paths and flood.steps == flood.path.moves == cost
    assert all([*route] in paths for route in clew.sample(maze, 3, seed=1, **PYTHON))


@pytest.mark.parametrize("drawing", [blocks(3, 3, 1), blocks(3, 3, 2), lines(2, 4, 2), "S#E"])
def test_every_rung_has_the_same_paths(drawing):
    for rung in Maze(drawing).ladder().values():
        assert sorted(map(list, clew.solutions(rung, **PYTHON))) == sorted(Rules(drawing).paths())


def test_compiled_walkers_agree():
    maze, compiled = Maze.generate(7, 9, seed=3, loops=12), {"engine": "compiled", "workers": 1}
    routes = [*clew.solutions(maze, **compiled)]
    assert [[*route] for route in routes] == [*Rules(str(maze)).paths()]
    assert clew.count(maze, **compiled) == len(routes)
    assert clew.solve(maze, **compiled) == routes[0]
    assert clew.best(maze, **compiled).solution == min(routes, key=len)
    with pytest.warns(clew.SlowSearchWarning, match="not written to be compiled"):
        assert clew.solve(RightHand(maze), **compiled) == clew.solve(RightHand(maze), **PYTHON)


@pytest.mark.parametrize(("side", "count"), [(1, 1), (4, 184), (7, 575780564)])
def test_open_rooms_have_the_counts_of_oeis_a007764(side, count):
    assert clew.count(Maze([[1] * side] * side), **PYTHON) == count


def test_a_room_off_the_way_costs_nothing():
    drawing = "S.E" + "#" * 37 + "\n#." + "#" * 38 + "\n" + ("." * 40 + "\n") * 40
    assert clew.count(Maze(drawing), max_nodes=10) == 1
    assert len([*clew.solutions(Maze(drawing), max_nodes=10)]) == 1


def test_listing_does_not_stall_in_a_part_that_the_path_has_cut_off():
    room = Maze([[1] * 12] * 12, start=(11, 5), finish=(11, 0))
    found = clew.solutions(room, max_nodes=20_000, **PYTHON)
    assert len({next(found) for _ in range(20)}) == 20


def test_samples_are_uniform():
    drawn = Counter(clew.sample(Maze([[1] * 3] * 3), 2400, seed=1, **PYTHON))
    assert len(drawn) == 12 and min(drawn.values()) > 150


def test_solve_is_linear_in_a_sealed_room():
    search = clew.Search(
        Maze("S" + "." * 39 + "\n" + ("." * 40 + "\n") * 38 + "#" * 40 + "\nE" + "." * 39)
    )
    assert search.solve() is None and search.stats.tests <= 4 * 40 * 40


def test_a_start_that_is_the_finish_has_one_empty_path():
    maze = Maze(start=(1, 1), finish=(1, 1))
    assert clew.count(maze) == 1 and clew.best(maze).cost == 0
    routes = *clew.solutions(maze), *clew.sample(maze), clew.solve(RightHand(maze))
    assert [[*route] for route in routes] == [[(1, 1)]] * 3


@given(drawings)
def test_the_right_hand_arrives_by_legal_moves_or_says_that_it_circles(drawing):
    rules = Rules(drawing)
    try:
        route = clew.solve(RightHand(Maze(drawing)), **PYTHON)
    except clew.Incomplete as stop:
        assert "circles forever" in str(stop)
        assert rules.scale == 1  # carved mazes have both ends on the outer wall
    else:
        assert rules.is_walk(route) if route else not [*rules.paths()]


def test_circling_is_not_a_proof_that_there_is_no_path(cli, tmp_path):
    (file := tmp_path / "island.txt").write_text(ISLAND)
    status, out, err = cli("solve maze --method right-hand", file)
    assert (status, out) == (3, "") and "circles forever" in err
    assert cli("best maze --path cells", file).out == "1,2 0,2 -1,2\ncost 2\n"


def test_the_right_hand_turns_right_first_and_backs_out_of_dead_ends():
    assert clew.solve(RightHand(Maze("S..E\n#.##"))).turns == "east SRBRS"


def test_clones_report_steps_and_work(cli):
    flood = clew.solve(Clones(Maze([[1] * 3] * 3)))
    assert (flood.steps, flood.work, flood.clones) == (4, 8, 3)
    assert cli("solve maze --method clones").out.endswith("29 moves of work by up to 5 clones\n")
    assert cli("count maze --method clones").status == 2


def test_each_wave_of_clones_has_a_picture():
    clones = Clones(Maze([[1] * 3] * 2))
    [wave] = clones.choices(clones.start())
    assert clones.picture((wave,)).labels == {(0, 0): "0", (0, 1): "1", (1, 0): "1"}


def test_a_path_prints_in_three_ways(cli):
    assert "| S * * * * |" in cli("best maze").out
    assert cli("best maze --path turns").out == "east SSRLSRRLLSR\ncost 11\n"
    assert cli("solve maze --path cells --finish 1,2").out == "0,0 0,1 0,2 1,2\n"
    assert json.loads(cli("solve maze --finish 0,1 --json").out)["solution"] == [[0, 0], [0, 1]]


def test_a_generated_maze_is_read_back_the_same(cli, tmp_path):
    file = tmp_path / "carved.txt"
    made = cli("list maze --generate 8x11 --seed 1 --loops 4 --save", file)
    assert made == cli("list maze", file) and made.out.count("\n") > 1
    assert cli("count maze --generate 20x20 --seed 1").out == "1\n"
    sample = "sample maze --generate 6x6 --loops 9 --seed 2"
    assert cli(sample) == cli(sample)


def test_the_shortest_path_across_a_large_room():
    room = ["." * 1100] * 1100
    route, cost = clew.best(Maze("\n".join(room)))
    assert cost == 2198 and route.turns == "east " + "S" * 1099 + "R" + "S" * 1098
    room[-2] = "#" * 1100
    assert clew.best(Maze("\n".join(room))) is None


def test_a_searched_order_counts_the_same_from_either_end():
    there = Maze.generate(18, 18, seed=4, loops=60)
    back = Maze.generate(18, 18, seed=4, loops=60, start=(17, 17), finish=(0, 0))
    assert clew.count(there, **PYTHON) == clew.count(back, **PYTHON) > 10**9


def test_compare_climbs_the_ladder(cli):
    status, out, _ = cli("compare maze --timeout 0.3")
    assert status == 0 and "any walk" in out and "merge frontiers" in out


def test_marking_names_the_usual_way_for_every_verb(cli):
    for verb in "count", "list", "solve", "best", "sample":
        line = f"{verb} maze --generate 5x5 --loops 4 --seed 1"
        assert cli(f"{line} --method marking") == cli(line)


def test_a_long_walk_by_the_right_hand_takes_several_moves_at_a_time():
    search = clew.Search(Maze([[1] * 30_001]), method="right-hand", max_depth=10_000)
    assert search.solve().turns == "east " + "S" * 30_000


def paths_by_arrows(rows, path):
    row, column = path[-1]
    if rows[row][column] == "E":
        yield path
        return
    for arrow, (down, across) in zip("^>v<", [(-1, 0), (0, 1), (1, 0), (0, -1)], strict=True):
        r, c = cell = row + down, column + across
        free = 0 <= r < len(rows) and 0 <= c < len(rows[0]) and rows[r][c] != "#"
        if free and cell not in path and rows[row][column] in "S." + arrow:
            yield from paths_by_arrows(rows, [*path, cell])


@pytest.mark.parametrize("seed", range(40))
def test_arrows_are_one_way(seed):
    squares = "S" + "".join(random.Random(seed).choices("..........#^>v<", k=14)) + "E"
    rows = [squares[at : at + 4] for at in range(0, 16, 4)]
    maze, expected = Maze(rows), [*paths_by_arrows(rows, [(0, 0)])]
    for method in "mark the path", "fill dead ends", "look ahead":
        assert [*map(list, clew.solutions(maze, method=method, engine="python"))] == expected
    assert clew.count(maze, engine="python") == len(expected)
    lengths = Counter(len(path) - 1 for path in expected)
    assert clew.tally(maze, "length", engine="python") == lengths
    assert clew.count(maze, max_cost=8, engine="python") == lengths[6] + lengths[8]
    best = clew.best(maze, engine="python")
    assert (best and best.cost + 1) == min(map(len, expected), default=None)
    assert Maze(str(maze)).plan == maze.plan


def test_arrows_compile_and_methods_that_ignore_them_are_refused():
    maze = Maze(["S<E", ".v.", "..."])
    assert clew.best(maze, engine="compiled").cost == 6
    assert clew.count(maze, engine="compiled") == 2
    assert clew.count(maze, method="plain", engine="compiled") == 2
    for method in "clones", "right-hand", "merge frontiers":
        with pytest.raises(clew.InputError, match=method):
            clew.solve(maze, method=method)
    with pytest.raises(clew.InputError, match="no arrows"):
        Clones(maze)
