"""A stopped search with `revisit = False` resumes, with any engine, and has the same answer."""

import itertools
import json
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import pytest
from stored import Jugs, PricedJugs

import clew

ENGINES = [["python"], ["compiled"], ["python", "compiled", "auto"], ["compiled", "python"]]


@pytest.fixture
def file(tmp_path):
    return tmp_path / "run.sqlite"


def in_short_lives(problem, file, nodes, engines=("python",)):
    """The answer, the last search, and how many stops came before."""
    for stops, engine in enumerate(itertools.islice(itertools.cycle(engines), 200)):
        search = clew.Search(problem, checkpoint=file, max_nodes=nodes, engine=engine)
        with suppress(clew.Incomplete):
            return search.best(), search, stops
    pytest.fail("the short lives never end")


@dataclass
class Sums(clew.Problem):
    """A state is one word, until it outgrows that. Many paths are equally short."""

    goal: int
    unit: int = 1
    revisit = False

    def start(self):
        return 0

    def choices(self, total):
        return (7, 3, 11, 4)

    def allows(self, total, step):
        return total + step * self.unit <= self.goal * self.unit

    def extend(self, total, step):
        return total + step * self.unit

    def is_solution(self, total):
        return total == self.goal * self.unit


class Doubling(Sums):
    def allows(self, state, step):
        return state[0] + step <= self.goal

    def start(self):
        return 0, 1

    def extend(self, state, step):
        return state[0] + step, state[1] * 2

    def is_solution(self, state):
        return state[0] == self.goal


class Named(Sums):
    """Its states are more than numbers."""

    def start(self):
        return 0, "even"

    def allows(self, state, step):
        return state[0] + step <= self.goal

    def extend(self, state, step):
        return state[0] + step, "odd" if step % 2 else "even"

    def is_solution(self, state):
        return state[0] == self.goal and state[1] == "even"


@pytest.mark.parametrize("engines", ENGINES, ids="-".join)
@pytest.mark.parametrize(
    ("problem", "nodes"),
    [(Jugs(353, 237, 1), 29), (Jugs(354, 238, 21), 29), (Sums(900), 60), (Named(500), 60)],
    ids=["pairs", "unsolvable", "words", "names"],
)
def test_short_lives_find_the_first_shortest_path(problem, nodes, engines, file):
    found, _, stops = in_short_lives(problem, file, nodes, engines)
    assert found == clew.best(problem, engine="python")
    assert stops > 1
    assert clew.best(problem, checkpoint=file, max_nodes=1) == found


@pytest.mark.parametrize("engines", ENGINES[1:3], ids="-".join)
def test_states_that_outgrow_their_words(engines, file):
    found, _, stops = in_short_lives(Doubling(800), file, 2000, engines)
    assert found == clew.best(Doubling(800), engine="python")
    assert stops > 2


@pytest.mark.parametrize("engine", ["python", "compiled"])
def test_no_state_is_entered_twice(engine, file):
    whole = clew.Search(Sums(900), engine=engine)
    whole.best()
    assert in_short_lives(Sums(900), file, 100, [engine])[1].stats.nodes == whole.stats.nodes


class InPlace(PricedJugs):
    """It retracts, and its choices are lists of its own."""

    def start(self):
        self.pours, self.menu = [], [[move] for move in range(6)]
        return super().start()

    def choices(self, state):
        return self.menu

    def allows(self, state, choice):
        return True

    def extend(self, state, choice):
        self.pours.append(choice)
        return super().extend(state, choice[0])

    def retract(self, state, choice):
        self.pours.pop()

    def cost(self, state):
        return len(self.pours) % 7


@pytest.mark.parametrize("nodes", [13, 100])
@pytest.mark.parametrize("problem", [PricedJugs(23, 17, 9), InPlace(23, 17, 9)], ids=repr)
def test_short_lives_find_the_cheapest(problem, nodes, file):
    whole = clew.Search(problem)
    found, search, stops = in_short_lives(problem, file, nodes)
    assert found == whole.best()
    assert stops > 2
    assert (search.stats.nodes, search.stats.tests) == (whole.stats.nodes, whole.stats.tests)


@pytest.mark.parametrize(
    "question", ["best maze --generate 30x30 --seed 1", "best change 9.87 --coins 97,61,43,7"]
)
def test_the_catalog_ends_in_short_lives(question, file, cli):
    lives = (cli(question, "--checkpoint", file, "--max-nodes", 20) for _ in range(200))
    assert next(lives).status == 3
    status = json.loads(cli("status --json", file).out)
    assert f"{status['visited']:,} states visited" in cli("status", file).out
    assert next(life for life in lives if life.status != 3) == cli(question)


class Rooms(Sums):
    """Its states are known only by identity."""

    def __init__(self, rooms):
        self.rooms = [Room(number) for number in range(rooms)]

    def start(self):
        return self.rooms[0]

    def allows(self, room, step):
        return room.number + step < len(self.rooms)

    def extend(self, room, step):
        return self.rooms[room.number + step]

    def is_solution(self, room):
        return room is self.rooms[-1]


class Room:
    def __init__(self, number):
        self.number = number


def test_states_that_cannot_be_saved_are_named_at_the_start(file):
    with pytest.warns(UserWarning, match="only the answer"), pytest.raises(clew.Incomplete):
        clew.best(Rooms(100), checkpoint=file, max_nodes=1)
    with pytest.warns(UserWarning, match="only the answer"):
        assert clew.best(Rooms(100), checkpoint=file) == clew.best(Rooms(100))


LIFE = """
import sys, clew, stored
from clew.search.checkpoints import visited
visited.LONGEST_PAUSE = 0.01
clew.best(getattr(stored, sys.argv[1])(20011, 10007, 5), checkpoint=sys.argv[2], engine="python")
"""


@pytest.mark.parametrize("problem", [Jugs, PricedJugs])
def test_a_killed_search_resumes(problem, file, cli):
    def visited():
        status = cli("status --json", file)
        return json.loads(status.out)["visited"] if status.status == 0 else None

    command = [sys.executable, "-c", LIFE, problem.__name__, file]
    with subprocess.Popen(command, cwd=Path(__file__).parent) as life:
        while life.poll() is None and (visited() or 0) < 200:
            time.sleep(0.005)
        life.kill()
    problem = problem(20011, 10007, 5)
    assert clew.best(problem, checkpoint=file) == clew.best(problem)
