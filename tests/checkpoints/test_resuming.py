"""A run that is stopped in any way, and resumed in any other, gives the very same totals."""

import itertools
import json
import shutil
import signal
import subprocess
import sys
import time
from collections import deque
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

import numpy
import pytest
from everyday import BitQueens, Digits, ListQueens
from specification import Expected, totals
from stored import SAMPLES, SINCE_FORMAT_2, Coins, Delannoy, Dice, Point, Step, dice

import clew
from clew.puzzles import Queens
from clew.search.checkpoints.codec import Codec, dumps
from clew.search.checkpoints.store import VERSION

HERE = Path(__file__).parent
CREWS = [{"engine": e, "workers": w} for w in (1, 3) for e in ("python", "compiled")]


@pytest.fixture
def file(tmp_path):
    return tmp_path / "run.sqlite"


@pytest.fixture(autouse=True)
def a_slow_compile_starts_no_merging(monkeypatch):
    monkeypatch.setattr("clew.search.verbs.counting.WORTH_A_TRIAL", 1e9)


def in_stages(verb, problem, file, nodes, crews=CREWS, **more):
    """The answer, the last search, and how many stops came before."""
    for stops, crew in enumerate(itertools.islice(itertools.cycle(crews), 60)):
        search = clew.Search(problem, checkpoint=file, max_nodes=nodes, **crew, **more)
        with suppress(clew.Incomplete):
            return getattr(search, verb)(), search, stops
    raise AssertionError("it makes no progress")


@pytest.mark.parametrize(
    "problem", [BitQueens(8), ListQueens(8), Delannoy(4)], ids=["bits", "list", "enum"]
)
def test_a_count_in_stages(problem, file):
    expected = Expected(problem)
    _, search, stops = in_stages(
        "count", problem, file, expected.nodes // 7, CREWS[:: 1 + isinstance(problem, Delannoy)]
    )
    assert stops >= 6
    assert totals(search.stats) == expected.totals
    assert [*file.parent.iterdir()] == [file]


def test_best_in_stages_is_the_first_of_its_ties(file):
    found, _, stops = in_stages("best", Coins(22), file, 300)
    assert stops > 5
    assert found == clew.best(Coins(22)) == clew.best(Coins(22), checkpoint=file) == ("3+5+7+7", 4)
    assert clew.best(Coins(1), checkpoint=file.with_name("none")) is None


def test_a_stopped_best_gives_what_an_earlier_life_found(file):
    for nodes in 500, 1:
        with pytest.raises(clew.Incomplete) as caught:
            clew.best(Coins(30), checkpoint=file, max_nodes=nodes)
        solution, cost = caught.value.found
        assert (sum(map(int, solution.split("+"))), solution.count("+") + 1) == (30, cost)


@dataclass
class Drifting(clew.Problem):
    """A word outgrows 64 bits, and its high bits are not read until then."""

    merge = True

    def start(self):
        return 0, 1, 1

    def choices(self, state):
        return range(2 if state[0] < 100 else 0)

    def allows(self, state, bit):
        return not bit or state[0] % 20 == 0 or state[0] > 95

    def extend(self, state, bit):
        depth, word, mask = state
        return depth + 1, word << 1 | bit, mask * (2**40 if depth > 96 else 1)

    def is_solution(self, state):
        return state[0] == 100 and state[1] & state[2] >> 21 != 0


class NamedDice(Dice):
    def start(self):
        return 0, -3 * self.n, None

    def extend(self, state, pips):
        return state[0] + 1, state[1] + pips, "high" if pips > 3 else None


@pytest.mark.parametrize(
    ("problem", "nodes", "options"),
    [
        (Dice(40), 6000, {}),
        (Dice(14), 4000, {"max_memory": 1}),
        (NamedDice(20), 1500, {}),
    ],
    ids=["plain", "short of memory", "text"],
)
def test_a_merged_count_in_stages(problem, nodes, options, file, monkeypatch):
    monkeypatch.setattr("clew.search.verbs.counting.FIRST_PATIENCE", 10**9)
    for module in "merged", "merged_compiled":
        monkeypatch.setattr(f"clew.engine.walkers.{module}.SMALLEST_LEVEL", 40)
    whole = clew.Search(problem, engine="python")
    crews = [CREWS[at] for at in (1, 3, 0, 1, 2)]
    answer, search, stops = in_stages("count", problem, file, nodes, crews, **options)
    assert (answer, search.stats.walker) == (whole.count(), "merged")
    assert answer > 0 and stops > 1
    assert options or totals(search.stats) == totals(whole.stats)


def test_a_saved_state_keeps_the_bits_that_are_not_read_yet(file):
    with pytest.raises(clew.Incomplete):
        clew.count(Drifting(), checkpoint=file, max_nodes=500, engine="compiled")
    assert clew.count(Drifting(), checkpoint=file, engine="python") == 2**8


def test_a_count_that_switches_to_merging(file, monkeypatch, cli):
    class Unannounced(Dice):
        merge = False

    with pytest.raises(clew.Incomplete):
        clew.count(Unannounced(30), checkpoint=file, max_nodes=500)
    monkeypatch.setattr("clew.search.verbs.counting.WORTH_A_TRIAL", 0)
    with pytest.raises(clew.Incomplete):
        clew.count(Unannounced(30), checkpoint=file, max_nodes=9000, engine="compiled")
    facts = json.loads(cli("status --json", file).out)
    assert facts["levels"] and facts["tasks"]
    assert clew.count(Unannounced(30), checkpoint=file, engine="python") == dice(30)


def test_a_product_of_factors(file):
    class Boards(BitQueens, clew.problem.Trusted):
        def factors(self):
            return [BitQueens(n) for n in (6, 7, 8)]

    answer, search, stops = in_stages("count", Boards(0), file, 400, CREWS[:1])
    assert (answer, search.stats.nodes) == (4 * 40 * 92, 153 + 552 + 2057)
    assert stops > 4


@pytest.mark.parametrize(
    "question",
    [
        "count change 10.00",
        "count maze --generate 8x8 --loops 10 --seed 1",
        "count sudoku ................",
        "count tour 4x4 --start 0,0 --finish 3,3",
        "count queens 8 --distinct",
    ],
)
def test_the_catalog_resumes(question, file, cli):
    assert cli(question, "--checkpoint", file, "--max-nodes", 40).status == 3
    assert cli(question, "--checkpoint", file) == cli(question)


@pytest.mark.parametrize("priced", [True, False])
def test_best_without_revisits_keeps_its_answer(priced, file):
    class Fewest(Coins):
        revisit = False

    if not priced:
        Fewest.cost = clew.Problem.cost
    with pytest.raises(clew.Incomplete) as caught:
        clew.best(Fewest(60), checkpoint=file, max_nodes=100)
    assert not priced or sum(map(int, caught.value.found.solution.split("+"))) == 60
    found = clew.best(Fewest(60), checkpoint=file)
    assert found == clew.best(Fewest(60)) == clew.best(Fewest(60), checkpoint=file, max_nodes=1)
    assert found.cost == 10
    for _ in range(2):
        assert clew.best(Fewest(1), checkpoint=file.with_name("none")) is None


@pytest.mark.parametrize("question", ["best maze --generate 30x30 --seed 1", "best change 9.87"])
def test_the_catalog_keeps_a_shortest_path(question, file, cli):
    first = cli(question, "--checkpoint", file)
    assert first == cli(question) == cli(question, "--checkpoint", file, "--max-nodes", 1)
    assert json.loads(cli("status --json", file).out)["complete"]


def test_a_resumed_run_names_its_own_limit(file):
    for _ in range(2):
        with pytest.raises(clew.Incomplete, match=r"max_nodes at 10$"):
            clew.count(Digits(3), checkpoint=file, max_nodes=10)


def test_a_merged_count_says_when_a_run_was_too_short(file):
    with pytest.raises(clew.Incomplete):
        clew.count(Dice(60), checkpoint=file, max_nodes=9000, engine="python")
    with pytest.warns(UserWarning, match="no further on"), pytest.raises(clew.Incomplete):
        clew.count(Dice(60), checkpoint=file, max_nodes=1, engine="python")


def test_a_finished_file_reports_its_progress(file):
    for _ in range(2):
        clew.count(Queens(6), checkpoint=file, progress=(reports := []).append)
        assert reports[-1][:3] == (1.0, 0.0, 4)


def test_a_finished_file_answers_without_a_search(file):
    assert clew.count(Digits(3), checkpoint=file) == 1000
    before = file.read_bytes()
    search = clew.Search(Digits(3), checkpoint=file, max_nodes=1)
    assert (search.count(), search.stats.nodes) == (1000, 1111)
    assert file.read_bytes() == before


@dataclass(frozen=True, slots=True)
class Move:
    to: Point
    price: Fraction


def test_values_come_back_with_their_types():
    values = (
        *(0, -(2**300), True, None, "\ud800é", b"\0", float("inf"), 0.1, 2j, range(3), (), [[]]),
        *({1, 2}, frozenset({(1,)}), {(1,): [2]}, deque([1]), Step.BOTH, numpy.uint8(7)),
        Move(Point(1, 2), Fraction(1, 3)),
    )
    codec = Codec()
    assert repr(codec.decode(json.loads(dumps(codec.encode(values))))) == repr(values)


@pytest.mark.parametrize(
    ("name", "version"),
    [(name, v) for name in SAMPLES for v in range(1 + (name in SINCE_FORMAT_2), VERSION + 1)],
)
def test_the_samples_of_every_format_resume(name, version, file, cli):
    verb, problem, _, answer = SAMPLES[name]
    shutil.copy(HERE / f"{name}.v{version}.sqlite", file)
    assert json.loads(cli("status --json", file).out)["complete"] == (name == "finished")
    assert getattr(clew, verb)(problem, checkpoint=file, workers=1) == answer


def start_counting(file, cli):
    """A process that has saved some work, and what `status` says of it meanwhile."""
    puzzle = f"{HERE / 'faults.py'}:Walks"
    options = "--engine", "python", "--workers", "2", "--checkpoint", file
    process = subprocess.Popen(
        [sys.executable, "-m", "clew", "count", puzzle, "40", *options], stderr=subprocess.DEVNULL
    )
    while process.poll() is None:
        if (seen := cli("status --json", file)).status == 0:
            return process, json.loads(seen.out)
        time.sleep(0.02)
    raise AssertionError("it ended")


@pytest.mark.skipif(sys.platform == "win32", reason="signals")
@pytest.mark.parametrize(("number", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, -15)])
def test_a_signal_saves_first(number, status, file, cli):
    process, _ = start_counting(file, cli)
    try:
        refused = cli("count", f"{HERE / 'faults.py'}:Walks", 40, "--checkpoint", file)
        assert (refused.status, "in use by another run" in refused.err) == (2, True)
        nodes = json.loads(cli("status --json", file).out)["nodes"]
        time.sleep(0.5)
        sent = time.time()
        process.send_signal(number)
        assert process.wait(60) == status
    finally:
        process.kill()
    facts = json.loads(cli("status --json", file).out)
    assert facts["nodes"] >= nodes and facts["saved"] > sent - 0.3
    assert [*file.parent.iterdir()] == [file]


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="fork")
def test_kills_at_random_moments(python):
    script = f"""
        import random, sys
        sys.path.insert(0, {str(HERE)!r})
        from faults import Sums, Walks, survive
        for problem in Walks(11), Sums(100):
            survive(problem, 4, random.Random(0), ".", ["python"])
    """
    assert python(stdin=script) == (0, "", "")
