"""Data that took its order from a set is reported at the start, and other data is left in peace."""

import os
import random

import pytest

from clew.search.checkpoints.set_orders import SetOrders

SCRIPT = """
import sys, clew
NAMES = [f"name {{n * 7 % 30}}" for n in range(30)]

class Thing:
    def __init__(self, held): self.held = held

class Holder(clew.Problem):
    def __init__(self, data): self.data = data
    def start(self): return 0
    def choices(self, depth): return range(3)
    def extend(self, depth, choice): return depth + 1
    def is_solution(self, depth): return depth == 6

{setup}
print(clew.count({problem}, checkpoint="run", engine="python", max_nodes=int(sys.argv[1])))
"""
EDGES = "edges = set(zip(NAMES, NAMES[1:]))"


@pytest.fixture
def life(python, tmp_path):
    def run(problem, seed, nodes=10**6, setup=""):
        (tmp_path / "main.py").write_text(SCRIPT.format(problem=problem, setup=setup))
        return python("main.py", nodes, env=os.environ | {"PYTHONHASHSEED": str(seed)})

    return run


@pytest.mark.parametrize(
    ("data", "setup"),
    [
        ("list(set(NAMES))", ""),
        ("{name: 0 for name in set(NAMES)}", ""),
        ("list({'red', 'green', 'blue', 'cyan', 'pink', 'gray'})", ""),
        ("[list(set(NAMES[n : n + 3])) for n in range(25)]", ""),
        ("list(edges)", EDGES),
        ("{end: 0 for edge in edges for end in edge}", EDGES),
    ],
)
def test_an_order_from_a_set_is_reported_at_once(data, setup, life):
    told = life(f"Holder({data})", 2, 50, setup).err
    assert "its `data` seems to take its order from a set" in told
    assert "sorted()" in told


@pytest.mark.parametrize("options", ["edges", "{*map(frozenset, edges)}"])
def test_a_set_of_options_resumes(options, life):
    pairs = "edges = {(a, b) for a in NAMES[:8] for b in NAMES[:8] if a < b}"
    first = life(f"clew.ExactCover({options})", 1, 20, pairs).err
    assert "Incomplete" in first
    assert "Warning" not in first
    assert life(f"clew.ExactCover({options})", 2, setup=pairs)[1:] == ("105\n", "")


def test_a_generator_without_a_seed_is_reported_at_once(life):
    assert "with no seed" in life("Holder(random.Random())", 1, 50, "import random").err


@pytest.mark.parametrize(
    ("problem", "answer"),
    [
        ("Holder([set(NAMES), sorted(set(NAMES)), NAMES, ['b', 'a'], {'y': 1, 'x': 2}])", 3**6),
        ("Holder({Thing(Thing({name})) for name in NAMES})", 3**6),
        ("Holder({(lambda k: lambda: k)(name) for name in NAMES})", 3**6),
        ("clew.ExactCover([{a, b} for a in NAMES[:8] for b in NAMES[:8] if a < b])", 105),
    ],
)
def test_sets_themselves_resume_in_silence(problem, answer, life):
    first = life(problem, 1, 50).err
    assert "Incomplete" in first
    assert "Warning" not in first
    assert life(problem, 2)[1:] == (f"{answer}\n", "")


def test_a_short_order_that_looked_deliberate_can_be_restored(life, tmp_path):
    lives = {}
    for seed in range(1, 9):
        (tmp_path / "run").unlink(missing_ok=True)
        lives[life("Holder(data)", seed, 50, "print(*(data := list({'a', 'b'})))").out] = seed
        if len(lives) == 2:
            break
    (_, other), (order, _) = lives.items()
    assert f"give it this order: {order.split()}" in life("Holder(list({'a', 'b'}))", other).err
    assert life(f"Holder({order.split()})", other).out == f"{3**6}\n"


@pytest.mark.parametrize("size", [40, 100, 3000])
def test_a_long_order_is_told_from_a_shuffle(size):
    rng, orders = random.Random(size), SetOrders(object())
    for _ in range(20):
        names = list({str(rng.random()) for _ in range(size)})
        assert orders.came_from_a_set([names])
        assert not orders.came_from_a_set([rng.sample(names, size)])
