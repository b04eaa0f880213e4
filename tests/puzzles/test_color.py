"""Graph coloring, against brute force and published numbers."""

import random
from itertools import combinations, islice, pairwise, product

import pytest

import clew
from clew.formats.graphs.reading import as_graph
from clew.models.frontier.ordering import narrow_order
from clew.puzzles import Coloring
from clew.puzzles.color import frontier
from clew.puzzles.color.dsatur import AllColorings, CountedColorings
from clew.puzzles.color.fewest import FewestColors


def is_coloring(graph, coloring, colors):
    return (
        set(coloring) == set(graph)
        and set(coloring.values()) <= set(range(colors))
        and all(coloring[u] != coloring[v] for u in graph for v in graph[u])
    )


def brute_force(graph, colors):
    every = (dict(zip(graph, c, strict=True)) for c in product(range(colors), repeat=len(graph)))
    return [coloring for coloring in every if is_coloring(graph, coloring, colors)]


def random_graph(seed, n, density=None):
    chance = random.Random(seed)
    density = density or chance.random()
    return {u: [v for v in range(u) if chance.random() < density] for u in range(n)}


def shuffled(edges):
    edges = list(edges)
    random.Random(1).shuffle(edges)
    return edges


def grid(rows, columns):
    cells = list(product(range(rows), range(columns)))
    return [((r, c), to) for r, c in cells for to in ((r + 1, c), (r, c + 1)) if to in cells]


def rows(colorings):
    return sorted(tuple(coloring.values()) for coloring in colorings)


@pytest.mark.parametrize("seed", range(40))
def test_every_verb_and_rung_agrees_with_brute_force(seed):
    graph, colors = random_graph(seed, seed % 7), seed % 5
    expected, problem = brute_force(graph, colors), Coloring(graph, colors)
    options = {"engine": "python", "workers": 1}
    assert rows(clew.solutions(problem, **options)) == rows(expected)
    for rung in problem, *problem.ladder().values():
        assert clew.count(rung, **options) == len(expected)
    assert clew.solve(problem, **options) in (expected or [None])
    assert all(drawn in expected for drawn in clew.sample(problem, 5, seed, **options))
    if graph and colors:  # each path that `sample` can draw is a different coloring
        assert rows(clew.solutions(problem.for_verb("sample"), **options)) == rows(expected)


@pytest.mark.parametrize("seed", range(30))
def test_best_is_the_fewest_colors_with_any_coloring(seed, monkeypatch):
    if seed % 2:  # poor bounds leave more to the search
        monkeypatch.setattr("clew.puzzles.color.bounds.EFFORT", -1000)
    graph = random_graph(seed, 16, 0.2 + seed / 60)
    coloring, colors = clew.best(Coloring(graph), engine="python", workers=1)
    assert is_coloring(graph, coloring, colors)
    assert clew.count(Coloring(graph, colors - 1), engine="python") == 0
    assert clew.solve(Coloring(graph, colors - 1), engine="python") is None
    assert is_coloring(graph, clew.solve(Coloring(graph, colors), engine="python"), colors)


def test_the_formulations_compile_and_agree():
    graph = as_graph(random_graph(3, 12, 0.4))
    expected = clew.count(Coloring(graph, 4), engine="python")
    for problem in Coloring(graph, 4), CountedColorings(graph, 4), AllColorings(graph, 4):
        assert clew.count(problem, engine="compiled") == expected > 0
    fewest = FewestColors(as_graph(random_graph(5, 40, 0.5)), 40, prove=True)
    assert clew.best(fewest, engine="compiled") == clew.best(fewest, engine="python", workers=1)


@pytest.mark.parametrize("seed", range(4))
def test_ceilings_find_the_same_vertices_as_a_scan(seed, monkeypatch):
    def answers():
        fewest = FewestColors(as_graph(random_graph(seed, 30, 0.4)), 30, prove=True)
        every = AllColorings(as_graph(random_graph(seed, 11, 0.4)), 4)
        return clew.best(fewest, workers=1), [*islice(clew.solutions(every, workers=1), 300)]

    monkeypatch.setattr("clew.puzzles.color.bounds.EFFORT", -1000)
    expected = answers()
    monkeypatch.setattr("clew.puzzles.color.dsatur.MOST_SCANNED", 0)
    monkeypatch.setattr("clew.puzzles.color.dsatur.BLOCK", 4)
    assert answers() == expected


def test_trees_and_cliques_do_not_widen_the_frontier():
    wheel = [*pairwise([*"abcd", "a"]), *(("hub", v) for v in "abcd")]
    tree = [(1, "hub"), *((v, v // 2) for v in range(2, 600))]
    assert clew.count(Coloring(wheel + tree, 3), max_nodes=1000) == 6 * 2**599


def test_published_counts():
    assert clew.count(Coloring(shuffled(grid(8, 8)), 3)) == 40724629633188  # OEIS A078099, times 3
    assert clew.count(Coloring(pairwise(range(70)), 3)) == 3 * 2**69
    assert clew.count(Coloring(combinations(range(4), 2), 1000)) == 1000 * 999 * 998 * 997


def test_shuffled_labels_keep_a_narrow_frontier():
    tree = [(v, v // 2) for v in range(2, 1024)]
    for edges, width in (grid(10, 10), 10), (grid(4, 60), 4), (tree, 12):
        assert narrow_order(as_graph(shuffled(edges)).neighbors, 2).width <= width


def test_where_greedy_coloring_or_recursion_would_fail():
    path = {"a": ["b"], "d": ["c"], "b": ["c"], "c": []}
    assert clew.best(Coloring(path)).cost == 2
    assert clew.best(Coloring(shuffled(pairwise(range(5000))))).cost == 2
    assert clew.best(Coloring(pairwise([*range(5001), 0]))).cost == 3


def test_an_easy_part_is_not_searched_again_for_a_hard_one():
    wheel = [*pairwise([*"abcde", "a"]), *(("hub", v) for v in "abcde")]
    easy = [(u, v) for u in range(30) for v in range(30, 60)]
    assert clew.best(Coloring(easy + wheel), max_nodes=1000).cost == 4
    fan = [("top", v) for v in range(60)] + [(v, v + 1) for v in range(0, 60, 2)]
    assert list(clew.solutions(Coloring(wheel + fan, 3), max_nodes=1000)) == []
    assert list(clew.solutions(Coloring(fan + wheel, 3), max_nodes=1000)) == []


def test_a_loop_is_named(cli, tmp_path):
    (file := tmp_path / "loop.txt").write_text("a b\nb b\n")
    status, out, err = cli("count color --colors 3", file)
    assert (status, out) == (0, "0\n") and "vertex b" in err
    assert cli("best color", file).status == 1
    assert cli("count color --colors 3 --ignore-loops", file).out == "6\n"


def test_command_line(cli, tmp_path):
    assert cli("count color").out == "18\n"
    assert cli("solve color --colors 2").status == 1
    assert cli("count color --colors -1").status == 2
    (file := tmp_path / "edge.txt").write_text("a b\n")
    status, _, err = cli("count color", file)
    assert status == 2 and "--colors" in err


@pytest.mark.parametrize("verb", ["solve", "best", "solutions", "sample"])
def test_the_picture_shows_the_solution(verb):
    problem = Coloring(colors=4).for_verb(verb)
    coloring, picture = clew.Search(problem).solve(pictures=True)
    assert {picture.labels[v]: color for v, color in picture.colors.items()} == coloring
    assert problem.picture(()).colors == {}


def test_networkx_graphs():
    networkx = pytest.importorskip("networkx")
    assert clew.count(Coloring(networkx.petersen_graph(), 3)) == 120
    assert clew.count(Coloring(networkx.MultiDiGraph([(0, 1), (0, 1), (1, 2)]), 3)) == 12
    assert clew.count(Coloring(networkx.empty_graph(3), 2)) == 8


@pytest.mark.parametrize("block", [1, 2, 3])
def test_colors_taken_in_blocks_give_the_same_colorings(block, monkeypatch):
    monkeypatch.setattr(frontier, "BLOCK", block)
    graph = Coloring([(0, 1), (1, 2), (2, 3), (3, 0), (3, 4)]).graph
    sweep = frontier.plan_sweep(graph, 4)
    plain, blocked = frontier.ColorFrontier(graph, 4, sweep), frontier.ManyColors(graph, 4, sweep)
    assert clew.count(blocked, engine="python") == 252
    assert [*clew.solutions(blocked, engine="python")] == [*clew.solutions(plain, engine="python")]


def test_a_sample_with_very_many_colors():
    [colors] = clew.sample(Coloring(colors=300_000), seed=1, engine="python", max_nodes=100_000)
    assert len(set(colors.values())) == 7
    assert max(colors.values()) < 300_000


def test_a_set_of_edges_has_one_order_in_every_process():
    edges = {(a, b) for a in "abcdef" for b in "uvwxyz"}
    assert Coloring(edges, 2).graph.labels == Coloring(sorted(edges), 2).graph.labels


@pytest.mark.filterwarnings("error")
def test_neighbors_that_look_like_weighted_ones_are_named():
    with pytest.warns(UserWarning, match=r"\('b', 3\) is taken as the name of a vertex"):
        Coloring({"a": [("b", 3)], "b": [("a", 3)]})
    assert clew.count(Coloring({(0, 0): [(0, 1), (1, 0)]}, 3)) == 12
