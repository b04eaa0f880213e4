"""`clew.Frontier` against brute force, and the orders and slots that it is made of."""

import random
import runpy
from collections import Counter
from functools import partial
from itertools import combinations, compress, pairwise, product
from pathlib import Path

import pytest

import clew
from clew.models.frontier import ordering
from clew.models.frontier.slots import assign_slots, lives
from clew.models.graph import edge_list
from clew.puzzles import Coloring, Tour

PYTHON = {"engine": "python", "workers": 1}
EXAMPLE = runpy.run_path(Path(__file__).parents[2] / "examples/matchings.py")
Matchings, PerfectMatchings, grid = (EXAMPLE[n] for n in ("Matchings", "PerfectMatchings", "grid"))


def random_graph(seed, n, density):
    chance = random.Random(seed)
    return {u: [v for v in range(u) if chance.random() < density] for u in range(n)}


@pytest.mark.parametrize("seed", range(21))
def test_matchings_are_those_of_brute_force(seed):
    graph = random_graph(seed, seed % 7, 0.5)
    edges = sorted((v, u) for u in graph for v in graph[u])
    subsets = ([*compress(edges, taken)] for taken in product((0, 1), repeat=len(edges)))
    matchings = sorted(s for s in subsets if len({v for edge in s for v in edge}) == 2 * len(s))
    perfect = [matching for matching in matchings if 2 * len(matching) == len(graph)]
    for problem, expected in (Matchings(graph), matchings), (PerfectMatchings(graph), perfect):
        assert sorted(clew.solutions(problem, **PYTHON)) == expected
        assert clew.count(problem, **PYTHON) == len(expected)
        assert all(drawn in expected for drawn in clew.sample(problem, 3, seed, **PYTHON))


@pytest.mark.slow
def test_it_compiles_and_has_the_published_counts():
    assert clew.count(Matchings(grid(6)), engine="compiled") == 2989126727  # OEIS A028420
    assert clew.count(PerfectMatchings(grid(8)), engine="compiled") == 12988816  # A004003


def test_the_picture_and_label_show_the_edges():
    problem = PerfectMatchings([("a", "b"), ("b", "c"), ("c", "d")])
    edges, picture = clew.Search(problem).solve(pictures=True)
    assert edges == [("a", "b"), ("c", "d")] and picture.lines == [[0, 1], [2, 3]]
    assert Matchings([("a", "b")]).label((1,)) == "take a-b"


def test_mistakes_are_named():
    class Degrees(clew.Frontier):
        def take(self, fields, one, other):
            return self.put(fields, one, self.get(fields, one) + 1)

    with pytest.raises(ValueError, match="2 does not fit in a field"):
        clew.count(Degrees(combinations(range(4), 2)))
    assert clew.count(Degrees(combinations(range(4), 2), values=4)) == 2**6
    with pytest.raises(clew.InputError, match="'a' is its own neighbor"):
        Matchings([("a", "a")])
    with pytest.raises(clew.InputError, match="at least 1"):
        Matchings([], values=0)


@pytest.mark.parametrize("rotate", [False, True])
def test_slots_are_as_few_as_the_frontier_is_wide(rotate):
    spans = lives(edge_list(random_graph(1, 40, 0.08)).graph().edges())
    slots = assign_slots(spans, rotate)
    held = [(at, slots[v]) for v, (first, last) in spans.items() for at in range(first, last + 1)]
    assert len(set(held)) == len(held)
    assert 1 + max(slots.values()) == max(Counter(at for at, _ in held).values())


def test_a_beam_search_mends_a_poor_order():
    neighbors = edge_list([*grid(9), *pairwise("abc")]).graph().neighbors
    shuffled = random.Random(0).sample(range(len(neighbors)), len(neighbors))
    poor = ordering.measure(neighbors, shuffled, 2)._replace(cost=1e8)
    price = partial(ordering.measure, neighbors, growth=2)
    found = ordering.narrower(neighbors, poor, price)
    assert sorted(found.vertices) == sorted(shuffled) and found.width <= 10 < poor.width
    assert ordering.narrower(neighbors, found, price) is None


@pytest.mark.parametrize("seed", range(4))
def test_counts_are_the_same_in_a_beams_order(seed, monkeypatch):
    monkeypatch.setattr(ordering, "beam_breadth", lambda cost, vertices: 10)
    monkeypatch.setattr(ordering, "MIN_GAIN", 0)
    for puzzle in Coloring(random_graph(seed, 10, 0.4), 3), Tour((3, 4), holes=[(1, seed)]):
        search = clew.Search(puzzle, **PYTHON)
        assert search.count() == clew.count(puzzle, method="plain", **PYTHON)
        assert search.stats.method == "beam frontier"


def test_a_beam_lets_constraints_be_swept_where_the_greedy_order_is_too_wide(tmp_path):
    graph = random_graph(1, 24, 0.15)
    model = clew.Constraints(dict.fromkeys(graph, range(6)))
    for u, v in edge_list(graph).graph().edges():
        model.require(lambda a, b: a - b in (0, 2), [u, v])
    with pytest.raises(clew.InputError, match="no method 'sweep'"):
        clew.count(model, method="sweep")
    with pytest.raises(clew.Incomplete):
        clew.count(model, checkpoint=tmp_path / "run", max_nodes=500)
    search = clew.Search(model, checkpoint=tmp_path / "run")
    expected = clew.count(model, method="propagation")
    assert search.count() == clew.count(model, method="beam sweep") == expected
    assert search.stats.method == "beam sweep"


def test_the_example_prints_its_counts(capsys):
    runpy.run_path(EXAMPLE["__file__"], run_name="__main__")
    assert capsys.readouterr().out == "179788343101980135\n12988816\n"
