"""Cycles, against brute force."""

import random
from itertools import pairwise, permutations
from math import comb, factorial

import networkx as nx
import pytest

import clew
from clew.puzzles import Cycles

PYTHON = {"engine": "python", "workers": 1}


def is_cycle(graph, cycle):
    return len(set(cycle)) == len(cycle) and all(
        v in graph[u] for u, v in pairwise([*cycle, cycle[0]])
    )


def random_graph(seed, n):
    chance = random.Random(seed)
    density = chance.uniform(0.2, 0.8)
    return {u: [v for v in range(n) if chance.random() < density] for u in range(n)}


@pytest.mark.parametrize("seed", range(60))
def test_every_verb_and_rung_agrees_with_brute_force(seed):
    graph, limit = random_graph(seed, seed % 7), [None, None, 0, 1, 2, 3, 4, 9][seed % 8]
    expected = sorted(
        cycle
        for length in range(1, 1 + (7 if limit is None else limit))
        for cycle in permutations(graph, length)
        if cycle[0] == min(cycle) and is_cycle(graph, cycle)
    )
    problem = Cycles(graph, limit)
    for rung in problem, *problem.ladder().values():
        assert sorted(clew.solutions(rung, **PYTHON)) == expected
    assert clew.count(problem, **PYTHON) == len(expected)
    assert set(clew.sample(problem, 3, seed, **PYTHON)) <= set(expected)


@pytest.mark.parametrize("seed", range(30))
def test_a_merged_frontier_counts_what_a_walk_does(seed):
    graph = nx.gnp_random_graph(seed % 10, 0.2 + seed / 40, seed)
    expected = sum(1 for _ in nx.simple_cycles(graph))
    assert clew.count(Cycles(graph), method="merged frontier", **PYTHON) == expected


def test_the_cycles_of_a_grid():
    graph = nx.disjoint_union_all([nx.grid_2d_graph(8, 8), nx.empty_graph(30), nx.star_graph(50)])
    search = clew.Search(Cycles(graph))
    assert (search.count(), search.stats.method) == (603841648931, "merged frontier")  # A140517


def test_a_dense_graph_has_no_narrow_frontier():
    assert Cycles(nx.complete_graph(16)).method_for("count").name == "bitsets"


def test_the_formulations_compile_and_agree():
    problem = Cycles(random_graph(0, 7), 6)
    expected = list(clew.solutions(problem, **PYTHON))
    for rung in problem, problem.ladder()["look ahead"]:
        assert list(clew.solutions(rung, engine="compiled")) == expected


def test_a_complete_graph_is_counted_without_listing():
    expected = sum(comb(14, k) * factorial(k - 1) for k in range(2, 15))
    assert clew.count(Cycles(permutations(range(14), 2)), max_nodes=10**7) == expected


@pytest.mark.parametrize("diamonds", [18, 200])
def test_no_stall_where_every_way_home_is_blocked(diamonds):
    """From 1, exponentially many paths lead back to 1, and none to 0 but through it."""
    arcs = [(0, 1), (1, 0), (1, 2), (3 * diamonds + 2, 1)]
    for top in range(2, 3 * diamonds, 3):
        arcs += [(top, top + 1), (top, top + 2), (top + 1, top + 3), (top + 2, top + 3)]
    cycles = clew.solutions(Cycles(arcs), max_nodes=20 * diamonds, **PYTHON)
    assert [len(next(cycles)) for _ in range(3)] == [2, 2 * diamonds + 2, 2 * diamonds + 2]
    assert clew.count(Cycles(arcs, 2 * diamonds + 1), max_nodes=20 * diamonds, **PYTHON) == 1


def test_a_long_ring():
    assert clew.solve(Cycles(pairwise([*range(5000), 0]))) == tuple(range(5000))


def test_networkx_graphs():
    networkx = pytest.importorskip("networkx")
    graph = networkx.gnp_random_graph(70, 0.03, seed=2, directed=True)
    expected = sum(1 for _ in networkx.simple_cycles(graph, 9))
    assert clew.count(Cycles(graph, 9), **PYTHON) == expected > 0
    assert clew.count(Cycles(networkx.path_graph(3))) == 0
    assert clew.count(Cycles(networkx.path_graph(3), directed=True)) == 2


@pytest.mark.parametrize("seed", range(40))
def test_edges_and_a_least_length_agree_with_networkx(seed):
    graph = (nx.Graph if seed % 4 else nx.DiGraph)(random_graph(seed, seed % 7))
    least, most = [None, 2, 4, 9, 3][seed % 5], [None, 4, 2][seed % 3]
    cycles = nx.simple_cycles(graph, most)
    expected = sorted(sorted(cycle) for cycle in cycles if len(cycle) >= (least or 0))
    problem = Cycles(graph, most, min_length=least)
    found = sorted(clew.solutions(problem, **PYTHON))
    assert sorted(map(sorted, found)) == expected
    assert all(is_cycle(graph, cycle) for cycle in found)
    for method in problem.methods():
        if "solutions" in method.verbs:
            assert sorted(clew.solutions(problem, method=method.name, **PYTHON)) == found
    assert clew.count(problem, **PYTHON) == len(found)


@pytest.mark.parametrize("method", ["look ahead", "bitsets"])
def test_undirected_cycles_compile(method):
    problem = Cycles(permutations(range(8), 2), min_length=4, directed=False)
    expected = sum(comb(8, k) * factorial(k - 1) // 2 for k in range(4, 9))
    assert clew.count(problem, method=method, engine="compiled") == expected


def test_a_large_tree_has_no_cycle_and_a_large_ring_has_one():
    tree = [(v, v - 1 - v % 2) for v in range(2, 20_000)]
    assert clew.solve(Cycles(tree, directed=False), max_nodes=10) is None
    assert clew.count(Cycles(pairwise([*range(3000), 0]), directed=False), **PYTHON) == 1


def test_command_line(cli, tmp_path):
    (file := tmp_path / "imports.txt").write_text("app -> db\ndb -> log\nlog -> app\ndb -> app\n")
    assert cli("list cycles --json", file).out == '["app", "db"]\n["app", "db", "log"]\n'
    assert cli("count cycles --max-length 2", file).out == "1\n"
    assert cli("solve cycles --max-length 1", file).status == 1
    assert cli("count cycles --max-length -1").status == 2
    assert cli("count cycles").out == "5\n"
