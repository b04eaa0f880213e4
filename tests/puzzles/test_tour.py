"""Tours, against brute force and published numbers."""

import csv
import random
from itertools import combinations, pairwise, permutations, product

import pytest

import clew
from clew.puzzles import Tour
from clew.puzzles.tour.methods import sweep
from clew.puzzles.tour.simpath import EachStateOnce, TourFrontier

PYTHON = {"engine": "python", "workers": 1}
IS_MOVE = {
    "king": lambda down, right: max(down, right) == 1,
    "rook": lambda down, right: down + right == 1,
    "knight": lambda down, right: down * right == 2,
}


def is_tour(tour, places, is_step, start=None, finish=None, closed=False):
    steps = pairwise([*tour, tour[0]] if closed else tour)
    return (
        sorted(tour) == sorted(places)
        and all(is_step(*step) for step in steps)
        and start in (None, tour[0])
        and finish in (None, tour[-1])
    )


def is_board_tour(tour, size, moves="king", holes=(), **ends):
    squares = set(product(*map(range, size))) - set(holes)
    return is_tour(
        tour, squares, lambda a, b: IS_MOVE[moves](abs(a[0] - b[0]), abs(a[1] - b[1])), **ends
    )


@pytest.mark.parametrize("seed", range(100))
def test_every_verb_and_rung_agrees_with_brute_force(seed):
    chance, n = random.Random(seed), 3 + seed % 4
    graph = {u: [v for v in range(u) if chance.random() < 0.5 + seed % 3 / 5] for u in range(n)}
    a, b = chance.sample(range(n), 2)
    ends = [
        {},
        {"start": a},
        {"finish": a},
        {"start": a, "finish": b},
        {"closed": True, "start": a},
    ]
    ends = ends[seed % 5]
    expected = [
        tour
        for tour in permutations(graph)
        if is_tour(tour, graph, lambda u, v: u in graph[v] or v in graph[u], **ends)
        and (tour[1] < tour[-1] if "closed" in ends else ends or tour[0] < tour[-1])
    ]
    problem = Tour(graph, **ends)
    for rung in problem, *problem.ladder().values():
        assert sorted(clew.solutions(rung, **PYTHON)) == expected
    assert clew.count(problem, **PYTHON) == len(expected)
    assert clew.solve(problem, **PYTHON) in (expected or [None])
    assert set(clew.sample(problem, 3, seed, **PYTHON)) <= set(expected)
    if not problem.obstacle:
        once = EachStateOnce(problem.course, sweep(problem.course).vertices)
        assert clew.solve(once, **PYTHON) in (expected or [None])


@pytest.mark.parametrize(
    ("size", "rules", "count"),
    [
        ((5, 5), {"start": (0, 0), "finish": (4, 4)}, 5853876),
        ((4, 4), {"moves": "rook", "closed": True}, 6),
        ((5, 5), {"moves": "rook", "closed": True}, 0),
        ((6, 6), {"moves": "rook", "closed": True}, 1072),
        ((5, 5), {"moves": "rook"}, 4324),
        ((5, 5), {"moves": "knight"}, 864),
        ((3, 10), {"moves": "knight", "closed": True}, 16),
        ((3, 400), {"moves": "rook", "closed": True}, 2**199),
        ((400, 3), {"moves": "rook", "start": (0, 0), "finish": (399, 2)}, 2**398),
    ],
)
def test_published_counts(size, rules, count):
    assert clew.count(Tour(size, **rules)) == count


def test_spider_walks(corpus):
    with (corpus / "tours/spider-walks.csv").open() as file:
        for row in csv.DictReader(file):
            hole, start, finish = (
                (int(row[f"{name}_y"]), int(row[f"{name}_x"]))
                for name in ("hole", "start", "finish")
            )
            size = int(row["height"]), int(row["width"])
            problem = Tour(size, start=start, finish=finish, holes=[hole])
            assert clew.count(problem) == int(row["count"])


def test_the_formulations_compile_and_agree():
    _, *rungs = Tour((3, 4), holes=[(1, 1)]).ladder().values()
    assert isinstance(rungs[-1], TourFrontier)
    expected = clew.count(rungs[0], **PYTHON)
    assert [clew.count(rung, engine="compiled") for rung in rungs] == [expected] * 3


@pytest.mark.parametrize(
    ("size", "rules"),
    [
        ((50, 50), {"moves": "knight"}),
        ((30, 30), {"moves": "knight", "closed": True}),
        ((21, 21), {"moves": "knight", "start": (10, 10), "finish": (0, 2)}),
        ((3, 60), {"moves": "knight", "closed": True}),
        ((20, 20), {"moves": "rook", "start": (7, 7), "finish": (12, 3)}),
        ((20, 20), {"moves": "rook", "closed": True, "holes": [(5, 5), (12, 13)]}),
        ((20, 41), {"holes": [(r, 20) for r in range(20) if r != 7]}),
        ((20, 20), {"finish": (9, 9), "holes": [(r, 10) for r in range(18)]}),
    ],
)
def test_large_boards_are_solved(size, rules):
    assert is_board_tour(clew.solve(Tour(size, **rules), max_nodes=1_000_000), size, **rules)


def test_impossible_tours_are_proved_so():
    assert "color" in Tour((49, 49), moves="knight", start=(0, 1)).obstacle
    assert "1,1 cannot be reached" in Tour((3, 3), moves="knight").obstacle
    wall = [(row, 20) for row in range(1, 30)]
    assert "dead end" in Tour((30, 41), holes=wall, start=(5, 5), finish=(9, 9)).obstacle
    assert clew.solve(Tour((4, 12), moves="knight", closed=True), max_nodes=10**7) is None


def test_states_are_shown_in_words():
    rungs = Tour((2, 3), start=(0, 0)).ladder()
    assert rungs["backtracking"].state_label((0, 1)) == "4 to visit"
    assert rungs["merged frontier"].state_label(()) == "0 of 5 moves"


def test_listing_is_lazy():
    tours = clew.solutions(Tour((8, 8), moves="rook", closed=True), max_nodes=10_000)
    first = {next(tours) for _ in range(3)}
    assert len(first) == 3 and all(is_board_tour(t, (8, 8), "rook", closed=True) for t in first)


def test_tiny_graphs_and_mixed_labels():
    def counts(graph):
        return clew.count(Tour(graph)), clew.count(Tour(graph, closed=True))

    assert counts([(1, "a"), ("a", (2, 3))]) == (1, 0)
    assert [counts(g) for g in ({}, {1: []}, {1: [2]}, {1: [], 2: []})] == [
        *((0, 0), (1, 0), (1, 0), (0, 0))
    ]
    assert counts(list(combinations(range(9), 2))) == (181440, 20160)


@pytest.mark.parametrize(
    "text",
    [
        "4 3\n2 0 0 0\n0 0 0 0\n0 0 3 1\n",
        "\ufeffServer room\r\n4,3,,\r\n\r\n2,0,0,0\r\n0,0,0,0\r\n0,0,3,1",
        "# ducts\n4 3\n2 0 0 0 0 0 0 0 0 0 3 1",
        "2000\n0000\n0031\n",
        "3x4\nS...\n....\n..F#\n",
        "S...  # the door\n....\n..F#\n",
        "```\n2.0,0.0,0.0,0.0\n0,0,0,0\n0,0,3E+00,1\n```\n",
        "# my board\nA small room\ns . . .\n. . . .\n. . e x",
    ],
)
def test_board_files(cli, tmp_path, text):
    (file := tmp_path / "board").write_bytes(text.encode())
    assert cli("count tour --moves rook", file).out == "2\n"


def test_zeros_and_ones_are_a_board_unless_they_could_be_a_matrix(cli, tmp_path):
    for text, count in ("0 0 0\n0 1 0\n0 0 0\n", "1\n"), ("0 1 1\n1 0 0\n1 0 0\n", "0\n"):
        (file := tmp_path / "board").write_text(text)
        assert cli("count tour --closed", file).out == count


def test_graph_files(cli, tmp_path):
    (file := tmp_path / "graph").write_text("0 1\n1 2\n2 3\n3 0\n")
    assert cli("list tour --start 1 --finish 0", file).out == "(1, 2, 3, 0)\n"
    assert cli("count tour --start 7", file).status == 2
    assert cli("count tour --moves rook", file).status == 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("S..\n.S.\n", "line 2: a second start"),
        ("#S #\n# F#\n", "line 1: is a space a square"),
        ("S,,\n,#,\n,,F\n", "line 1: is an empty field a square"),
        ("SOO\nOXO\nOOF\n", "line 1: this is neither a graph with edges nor a board"),
        ("NaN,0,0\n0,0,0\n2,0,3\n", "line 1: 'N'"),
        ("S..\n..\n", "line 2: this row has 2"),
        ("S..\n.?.\n", "line 2: '?'"),
        ("3 4\n2 0 0 0\n0 0 0 0\n0 0 3 1\n", "line 1: this says 3 wide"),
        ("3 2\n2 0 0\n0 7 3\n", "line 3: '7'"),
    ],
)
def test_bad_files(cli, tmp_path, text, message):
    (file := tmp_path / "board").write_text(text)
    status, _, err = cli("count tour", file)
    assert status == 2 and message in err


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("count tour 3x3 --start 1,1 --hole 1,1", "1,1 is a hole"),
        ("count tour 3x3 --finish 3,0", "off the board"),
        ("count tour 3x3 --start a1", "ROW,COL"),
        ("count tour 3x3 --start 0,0 --finish 0,0", "--closed"),
        ("count tour 0x3", "cannot be"),
        ("count tour 9999x9999", "at most"),
        ("best tour", "equally long"),
    ],
)
def test_bad_arguments(cli, line, message):
    status, _, err = cli(line)
    assert status == 2 and message in err


@pytest.mark.parametrize("verb", ["solve", "sample"])
def test_the_picture_numbers_the_squares(verb):
    problem = Tour((3, 3), finish=(0, 0), holes=[(1, 1)]).for_verb(verb)
    tour, picture = clew.Search(problem).solve(pictures=True)
    assert picture.lines == [list(tour)] and picture.colors[1, 1] == "hole"
    assert [picture.labels[cell] for cell in tour] == list("12345678")
    assert not problem.picture(()).lines


@pytest.mark.parametrize("seed", range(60))
def test_a_tour_follows_arcs(seed):
    chance, n = random.Random(seed), 1 + seed % 6
    arcs = {u: [v for v in range(n) if v != u and chance.random() < 0.6] for u in range(n)}
    ends = [{}, {"closed": True}, {"start": 0}, {"finish": 0}, {"start": n - 1, "finish": 0}]
    options = ends[seed % 5]
    closed = options.get("closed", False)
    expected = [
        order
        for order in permutations(range(n))
        if all(v in arcs[u] for u, v in pairwise(order + order[:closed]))
        and order[0] == options.get("start", 0 if closed else order[0])
        and order[-1] == options.get("finish", order[-1])
    ]
    problem = Tour(arcs, directed=True, **options)
    for method in problem.methods():
        if "list" in method.verbs:
            assert sorted(clew.solutions(problem, method=method.name, engine="python")) == expected
    assert clew.count(problem, engine="python") == len(expected)
    assert clew.solve(problem, engine="python") in (expected or [None])


@pytest.mark.parametrize("options", [{}, {"closed": True}, {"start": 0, "finish": 499}])
def test_a_tour_hidden_among_random_arcs_needs_no_search(options):
    chance, n = random.Random(1), 500
    arcs = {u: {(u + 1) % n, *chance.sample(range(n), 2)} for u in chance.sample(range(n), n)}
    tour = clew.solve(Tour(arcs, directed=True, **options), max_nodes=2 * n)
    assert sorted(tour) == [*range(n)]
    assert all(v in arcs[u] for u, v in pairwise(tour + tour[: "closed" in options]))
    assert (tour[0], tour[-1]) == (options.get("start", tour[0]), options.get("finish", tour[-1]))


def test_two_places_cannot_share_their_only_next_place():
    arcs = {0: [2], 1: [2], 2: [3, 4], 3: [0, 1, 4], 4: [0, 1, 3]}
    assert "too few next places" in Tour(arcs, directed=True, closed=True).obstacle


def test_arcs_compile_and_a_long_order_of_tasks_needs_no_search():
    complete = Tour(permutations(range(7), 2), closed=True, directed=True)
    assert clew.count(complete, method="along arcs", engine="compiled") == 720
    tasks = [(u, u + step) for u in range(200) for step in (3, 2, 1) if u + step < 200]
    assert clew.count(Tour(tasks, directed=True), max_nodes=10_000) == 1
    assert Tour([(1, 2), (3, 2)], directed=True).obstacle == "no arcs lead from 1 to 3"
