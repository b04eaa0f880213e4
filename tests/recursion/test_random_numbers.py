"""Compiled recursion draws the numbers that Python would, and leaves the generator as it would."""

import pytest
from forcing import SPLIT, Way, compare

WAYS = [Way(0), Way(2), SPLIT]
PROGRAM = """
import random
source, items, drawn = {source}, [5, 6, 7, 8, 9], []
@clew.fast
def draw(n):
    drawn.append(({draw},))
    return draw(n - 1) + draw(n - 1) if n else 1
for seed in 1, 2:
    source.seed(seed)
    for _ in range(600):
        source.getrandbits(1)
    print(draw(4), source.random(), draw(3), source.getstate())
"""
DRAWS = [
    "source.random(), source.uniform(1, n), source.getrandbits(n * 25)",
    "source.randint(1, 6), source.randrange(n + 1), source.randrange(3, 90, n + 1)",
    "source.choice(items), source.choice('abc'), source.shuffle(items)",
    "source.sample(items, n), source.sample(range(1, 10), 9), source.sample(range(999), n)",
    "source.choices(items, k=n), source.choices(items, weights=[1, 2, 3, 4, n])",
]


@pytest.mark.parametrize("draw", DRAWS)
@pytest.mark.parametrize("source", ["random", "random.Random()"])
def test_a_draw_compiles(source, draw, tmp_path):
    outcome, [[site], *_] = compare(tmp_path, PROGRAM.format(source=source, draw=draw), WAYS)
    assert outcome.error is None
    assert site.calls == 4, site.cause


@pytest.mark.parametrize(
    ("source", "draw"),
    [
        ("random", "source.random(), n == 1 and source.seed(len(drawn))"),
        ("random", "source.gauss(0, 1), source.expovariate(2), source.triangular()"),
        ("random", "source.random(), source.choice(items[: 20 - len(drawn)])"),
        ("random", "source.getrandbits(n - 1)"),
        ("random", "random.Random(n).random()"),
        ("type('Low', (random.Random,), {'random': lambda self: 0.25})()", "source.choice(items)"),
    ],
)
def test_an_unusual_draw_is_pythons(source, draw, tmp_path):
    compare(tmp_path, PROGRAM.format(source=source, draw=draw), WAYS)


@pytest.mark.parametrize("between", ["random.random()", "again()", "order"])
def test_a_generator_does_not_draw_ahead_of_its_consumer(between, tmp_path):
    source = f"""
        import random
        from random import random as again
        @clew.fast
        def orders(left):
            if not left:
                yield random.random()
            for _ in range(left):
                yield from orders(left - 1)
        random.seed(1)
        for order in orders(4):
            print(order, {between})
            if order > 0.9:
                break
        print(random.random())
        """
    compare(tmp_path, source, WAYS)
