"""However a correct problem is written, every verb gives the answer of the plain walk.

Slices are a few nodes long and every step is taken at once, so that each hand-over happens.
"""

import os
import random
from concurrent.futures import ThreadPoolExecutor
from itertools import zip_longest

import pytest
from styles import maker, some_styles, walk

import clew

COUNT, SEED = map(int, os.environ.get("CLEW_STYLES", "38 0").split())
each_style = pytest.mark.parametrize("style", [*some_styles(COUNT, SEED)], ids="-".join)
pytestmark = [
    pytest.mark.usefixtures("short_slices"),
    pytest.mark.filterwarnings("ignore::clew.SlowSearchWarning"),
]


@pytest.fixture(params=["alone", "processes", "compiled"])
def options(request):
    if request.param == "alone":
        return {"engine": "python", "workers": 1}
    request.getfixturevalue("eager_processes" if request.param == "processes" else "soon_compiling")
    return {"engine": "python" if request.param == "processes" else "auto", "workers": 2}


@each_style
def test_every_verb(style, options):
    make = maker(style)
    expected, problem = walk(make()), make()
    solutions = [solution for solution, _ in expected]
    assert clew.count(problem, **options) == len(solutions)
    assert list(clew.solutions(problem, **options)) == solutions
    assert clew.solve(problem, **options) == solutions[0]
    assert clew.best(problem, **options) == min(expected, key=lambda pair: pair[1])
    dice = random.Random(1)
    drawn = [solutions[dice.randrange(len(solutions))] for _ in range(3)]
    assert clew.sample(problem, 3, seed=1, **options) == drawn
    assert walk(problem) == expected  # so it is just as it was


@each_style
def test_searches_that_overlap(style):
    make, options = maker(style), {"engine": "python", "workers": 1}
    solutions, problem = [solution for solution, _ in walk(make())], make()
    first, second = (clew.solutions(problem, **options) for _ in range(2))
    assert next(first) == solutions[0]
    assert clew.count(problem, **options) == len(solutions)
    assert list(zip_longest(first, second)) == list(zip_longest(solutions[1:], solutions))
    with ThreadPoolExecutor(3) as pool:
        counts = pool.map(lambda _: clew.count(problem, **options), range(3))
        assert list(counts) == [len(solutions)] * 3


@each_style
@pytest.mark.parametrize("options", ["alone", "compiled"], indirect=True)
def test_a_checkpoint_resumes_or_is_refused(style, options, tmp_path, monkeypatch):
    monkeypatch.setattr(
        "clew.search.checkpoints.rehearsal.HASH_SEEDS", ()
    )  # It stays in this process.
    make, file = maker(style), tmp_path / "run.sqlite"
    expected = walk(make())
    for life in range(200):
        try:
            assert clew.count(make(), checkpoint=file, max_nodes=250, **options) == len(expected)
            return
        except clew.Incomplete:
            continue
        except clew.InputError:
            odd = {"token", "opaque", "id", "objects", "drift", "dice"}
            assert odd.intersection(style)
            # Whether these strings drift, and when, depends on the hash seed. Only the other
            # processes of a rehearsal would be sure to tell at once.
            assert life == 0 or style.pick == "drift"
            return
    pytest.fail("the run never ended")


@each_style
def test_check_finds_no_mistake(style, monkeypatch):
    monkeypatch.setattr("clew.search.checking.DIVES", 20)
    assert clew.check(maker(style)()).complete
