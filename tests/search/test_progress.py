"""The bar, the callback, and the guess at what is left."""

import functools
import io
import sys
from dataclasses import dataclass

import pytest
from everyday import QUEENS, BitQueens, Digits, ListQueens
from specification import Expected, each_engine, totals
from test_workers import Comb

import clew
from clew.engine.build import Build
from clew.engine.task import Incumbent, Orders
from clew.engine.walkers.cursors import CompiledCursor, InterpretedCursor
from clew.engine.walkers.interpreted import Interpreter
from clew.engine.wrappers import Bounded
from clew.search.progress.eta import EtaEstimator
from clew.search.progress.forecast import Forecast
from clew.search.scheduling.schedule import Schedule
from clew.search.verbs.counting import Counting


@pytest.fixture
def eager(monkeypatch):
    """Reports, bars and guesses come at once and all the time."""
    monkeypatch.setattr("clew.search.progress.meter.REPORT_SECONDS", 0)
    monkeypatch.setattr("clew.search.progress.meter.BAR_SECONDS", 0)
    monkeypatch.setattr("clew.search.scheduling.schedule.UNWATCHED_SECONDS", 0)
    monkeypatch.setattr(EtaEstimator, "is_due", lambda self, seconds: True)


@dataclass
class Squares(clew.Problem):
    """Sums of 1, 4 and 9: a random path is short, and nearly all the nodes are on long ones."""

    n: int

    def start(self):
        return self.n

    def choices(self, left):
        return [part for part in (1, 4, 9) if part <= left]

    def extend(self, left, part):
        return left - part

    def is_solution(self, left):
        return left == 0


@functools.cache
def squares_nodes(n):
    return 1 + sum(squares_nodes(n - part) for part in (1, 4, 9) if part <= n)


class Cheapest(Squares):
    """The fewest such parts."""

    def start(self):
        return self.n, 0

    def choices(self, state):
        return Squares.choices(self, state[0])

    def extend(self, state, part):
        return state[0] - part, state[1] + 1

    def is_solution(self, state):
        return state[0] == 0

    def cost(self, state):
        return state[1]

    bound = cost


def cursor_for(problem, engine, incumbent=None):
    if engine == "compiled":
        return CompiledCursor(Build(problem), incumbent)
    return InterpretedCursor(Interpreter(problem), incumbent)


@pytest.mark.parametrize(
    ("problem", "nodes"),
    [
        (BitQueens(16), 1_141_190_303),
        (Squares(60), squares_nodes(60)),
        (Comb(200, 20), 600 + 3**21 // 2),
        (Digits(20, 3), 3**21 // 2),
    ],
    ids=["queens", "lopsided", "comb", "regular"],
)
def test_the_size_of_a_tree_is_guessed(problem, nodes):
    tasks = Interpreter(problem).work(None, Orders(nodes=50)).rest.split()
    forecast = Forecast(cursor_for(problem, "python"))
    while forecast.width < 50:
        forecast.improve(tasks, 0)
    assert forecast.total == pytest.approx(nodes, rel=0.25)


@pytest.mark.parametrize("engine", ["python", "compiled"])
@pytest.mark.parametrize(
    ("problem", "incumbent"),
    [
        (BitQueens(8), None),
        (ListQueens(8), None),
        (Bounded(Cheapest(38)), Incumbent(6, ties=False)),
    ],
    ids=["bits", "in place", "bounded"],
)
def test_a_sweep_that_leaves_nothing_out_is_exact(problem, incumbent, engine, monkeypatch):
    monkeypatch.setattr("clew.engine.walkers.cursors.GLANCE_SECONDS", 0)  # so that few glances end
    walker = Interpreter(problem)
    task = walker.work(None, Orders(nodes=200, incumbent=incumbent)).rest
    left = walker.work(task, Orders(incumbent=incumbent)).nodes
    forecast = Forecast(cursor_for(problem, engine, incumbent))
    forecast.width = 1e6
    while not forecast.total:
        forecast.improve([task], 0)
    assert forecast.total == pytest.approx(left + len(task.path))


@each_engine
def test_guessing_changes_no_answer(options, eager, eager_processes):
    expected, reports = Expected(ListQueens(7)), []
    search = clew.Search(ListQueens(7), progress=reports.append, **options)
    search.count()
    assert totals(search.stats) == expected.totals
    assert [report.nodes for report in reports] == sorted(report.nodes for report in reports)
    assert reports[-1][:4] == (1.0, 0.0, 40, expected.nodes)
    assert list(search.solutions()) == expected.solutions


def test_guessing_leaves_a_global_board_alone(eager):
    board = []

    class Shared(ListQueens):
        queens = property(lambda self: board, lambda self, value: None)

    assert clew.count(Shared(7), engine="python", workers=1, progress=lambda _: None) == 40


def test_guessing_does_not_move_the_incumbent(eager):
    reports = []
    found = clew.best(Cheapest(38), engine="python", workers=1, progress=reports.append)
    assert found == ((1, 1, 9, 9, 9, 9), 6)
    assert found == clew.best(Cheapest(38), engine="python", workers=1)
    assert reports[-1].note == "best 6"


def test_a_callback_may_stop_the_search(eager):
    def stop(progress):
        if progress.eta:
            raise InterruptedError(progress)

    with pytest.raises(InterruptedError) as caught:
        clew.count(Digits(30), engine="python", workers=1, progress=stop)
    progress = caught.value.args[0]
    assert progress.nodes / progress.share == pytest.approx(10**31 / 9, rel=0.25)


def test_a_watched_count_works_all_over_the_tree(eager, monkeypatch):
    firsts, take = set(), Counting.take

    def noting(self, part, outcome):
        take(self, part, outcome)
        firsts.update(outcome.rest.path[:1])
        if len(firsts) == 10:
            raise InterruptedError

    monkeypatch.setattr(Counting, "take", noting)
    with pytest.raises(InterruptedError):
        clew.count(Digits(20), engine="python", workers=1, progress=id, timeout=60)


def test_a_merged_count_reports_its_depth(eager):
    class Merging(Digits):
        merge = True

    reports = []
    assert clew.count(Merging(50), engine="python", progress=reports.append) == 10**50
    assert any(report.note == "merging 1 states at depth 20" for report in reports)


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize(
    ("stream", "progress", "shown"),
    [
        (Terminal, None, True),
        (Terminal, False, False),
        (io.StringIO, None, False),
        (io.StringIO, True, True),
    ],
)
def test_the_bar_is_for_terminals(stream, progress, shown, eager, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys, "stderr", stream())
    assert clew.count(BitQueens(10), engine="python", workers=1, progress=progress) == QUEENS[10]
    text = sys.stderr.getvalue()
    assert "nodes/s" in text if shown else not text


def test_a_small_job_imports_nothing_for_long_ones(python):
    script = """
        import sys, clew.cli
        clew.cli.run(["count", "queens", "6", "--progress"])
        print({"rich", "sqlite3", "distributed"} & set(sys.modules))
    """
    assert python(stdin=script).out == "4\nset()\n"


def test_progress_must_be_a_function():
    with pytest.raises(clew.InputError, match="progress must be"):
        clew.count(Digits(1), progress="yes")


def test_a_walker_carries_on_with_its_own_task():
    class Counted(Digits):
        def choices(self, state):
            self.calls = vars(self).get("calls", 0) + 1
            return range(2)

    walker, task = Interpreter(Counted(10**9)), None
    for _ in range(20):
        task = walker.work(task, Orders(nodes=100)).rest
    assert walker.problem.calls == 2000
    assert task == Interpreter(Counted(10**9)).work(None, Orders(nodes=2000)).rest


def test_a_deep_spine_is_given_away_in_few_slices(monkeypatch, eager_processes):

    shares, split = [], Schedule.split

    def noting(self, part):
        shares.append(later := split(self, part))
        if later and max(later.task.pending) >= 300:
            raise InterruptedError
        return later

    monkeypatch.setattr(Schedule, "split", noting)
    with pytest.raises(InterruptedError):
        clew.count(Comb(300, 40), engine="python", workers=2, timeout=60)
    assert len(shares) < 30
