"""Searches on a real scheduler and worker processes, which the tests start on loopback."""

import json
import signal
import socket
import subprocess
import sys
import time
import warnings
from concurrent.futures import Future
from dataclasses import dataclass
from enum import Enum
from pathlib import Path

import pytest
from everyday import BitQueens, Digits, ListQueens
from loopback import Loopback
from specification import Expected, totals
from styles import Style, maker, some_styles, walk

import clew

distributed = pytest.importorskip("distributed")
pytestmark = [
    pytest.mark.usefixtures("eager_processes"),
    pytest.mark.filterwarnings("ignore:the cluster has no workers"),
]

GATED = """
import os, time, clew

class Gated(clew.Problem):
    '''Slow for as long as a file exists.'''

    def __init__(self, gate):
        self.gate = gate

    def start(self):
        return 0

    def choices(self, depth):
        if os.path.exists(self.gate):
            time.sleep(0.002)
        return range(3)

    def extend(self, depth, choice):
        return depth + 1

    def is_solution(self, depth):
        return depth == 11
"""


def wait_until(condition):
    deadline = time.monotonic() + 100
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.mark.slow
def test_every_verb_on_a_cluster(tmp_path, monkeypatch):
    """One test, since a cluster is slow to start. The workers cannot import these problems."""
    # Merging enters fewer nodes.
    monkeypatch.setattr("clew.search.verbs.counting.WORTH_A_TRIAL", 1e9)
    with Loopback(tmp_path) as cluster, distributed.Client(cluster.address) as client:
        workers = [cluster.worker(), cluster.worker()]
        client.wait_for_workers(2, 100)
        check_answers(client)
        check_choices_of_the_users_classes(client)
        check_errors(client)
        check_styles(client)
        check_what_hooks_load(client, tmp_path / "home", monkeypatch)
        # Workers must ask for it.
        monkeypatch.setattr("clew.search.executors.cluster.SMALL_SPEC", 0)
        assert clew.count(BitQueens(7), cluster=cluster.address, engine="python") == 40
        if sys.platform != "win32":
            monkeypatch.setattr("clew.search.executors.cluster.OVERDUE_SECONDS", 0.3)
            workers[0].send_signal(signal.SIGSTOP)
            assert clew.count(ListQueens(8), cluster=client, engine="python", timeout=60) == 92
        assert client.status == "running"


def check_answers(client):
    for engine, problem in ("python", ListQueens(8)), ("compiled", BitQueens(9)):
        expected, search = Expected(problem), clew.Search(problem, cluster=client, engine=engine)
        search.count()
        assert totals(search.stats) == expected.totals
        assert search.stats.workers == 2

    class Side(Enum):
        LEFT, RIGHT = 0, 1

    def side(state):
        return state[1] % 3, Side.RIGHT if state[2] % 2 else Side.LEFT

    for engine in "python", "compiled":
        found = clew.tally(BitQueens(8), side, cluster=client, engine=engine)
        assert found == clew.tally(BitQueens(8), side)

    class Priced(ListQueens):
        def cost(self, row):
            return sum(column * row for row, column in enumerate(self.queens))

    search = clew.Search(Priced(7), cluster=client, engine="python")
    assert list(search.solutions()) == Expected(Priced(7)).solutions
    assert search.best() == clew.best(Priced(7))
    assert search.sample(3, seed=1) == clew.sample(Priced(7), 3, seed=1)


def check_styles(client):
    """Where the cluster cannot be trusted with a problem, this process searches it."""
    shared = 0
    for style in some_styles(20, seed=3):
        make = maker(style, size=6)
        solutions = [solution for solution, _ in walk(make())]
        search = clew.Search(make(), cluster=client, engine="python")
        with warnings.catch_warnings(action="ignore", category=clew.SlowSearchWarning):
            assert search.count() == len(solutions), style
            shared += search.stats.workers > 1
            assert list(search.solutions()) == solutions, style
    assert shared > 5


@pytest.mark.slow
def test_the_threads_of_a_worker_take_turns_at_class_data(tmp_path):
    style = Style("set", "class", "int", "next", "none")
    make, local = maker(style, size=11), {"host": "127.0.0.1", "dashboard_address": None}
    with distributed.LocalCluster(n_workers=1, threads_per_worker=3, **local) as cluster:
        search = clew.Search(make(), cluster=cluster, engine="python")
        assert (search.count(), search.stats.workers) == (len(walk(make())), 3)


class Color(Enum):
    RED, GREEN, BLUE = range(3)


@dataclass(frozen=True)
class Bead:
    color: Color
    place: int


class Necklaces(clew.Problem):
    def start(self):
        return 0

    def choices(self, size):
        return [Bead(color, size) for color in Color]

    def extend(self, size, bead):
        return bead.place + 1

    def is_solution(self, size):
        return size == 6


def check_choices_of_the_users_classes(client):
    found = clew.solutions(Necklaces(), cluster=client, engine="python")
    assert list(found) == Expected(Necklaces()).solutions
    assert clew.count(Necklaces(), cluster=client, engine="compiled") == 3**6


LATE = {
    "late.py": """
import functools, pathlib, clew

@functools.cache
def banned(file):
    return pathlib.Path(file).read_text()

class Late(clew.Problem):
    def __init__(self, file):
        self.file = file

    @functools.cached_property
    def letters(self):
        return "abc"

    def start(self):
        return ""

    def choices(self, word):
        return self.letters

    def allows(self, word, letter):
        return word != "cbcbcb" or letter not in banned(self.file)

    def extend(self, word, letter):
        return word + letter

    def is_solution(self, word):
        from late_rules import ends
        return ends.is_end(word)
""",
    "late_rules/ends.py": "def is_end(word):\n    from .sizes import N\n    return len(word) == N",
    "late_rules/sizes.py": "N = 7",
}


def check_what_hooks_load(client, home, monkeypatch):
    """Modules that only the client has, and a file that only the workers read."""
    for name, text in LATE.items():
        (home / name).parent.mkdir(exist_ok=True)
        (home / name).write_text(text)
    monkeypatch.syspath_prepend(home)
    problem = __import__("late").Late(file := home / "banned.txt")
    file.write_text("a")
    options = {"cluster": client, "engine": "python", "checkpoint": home / "run"}
    assert clew.count(problem, **options) == 3**7 - 1
    file.write_text("ab")
    with pytest.raises(clew.InputError, match=r"banned\.txt differs"):
        clew.count(problem, **options)


def check_errors(client):
    class Faulty(ListQueens):
        def is_solution(self, row):
            return 1 / (self.queens != [0, 4, 7, 5, 2, 6, 1, 3]) and row == self.n

    class Local(Digits):
        def choices(self, state):
            return range(2 + ("pytest" in sys.modules))

    with pytest.raises(ZeroDivisionError) as caught:
        clew.count(Faulty(8), cluster=client, engine="python")
    assert "(0, 4, 7, 5, 2, 6, 1, 3)" in caught.value.__notes__[0]
    with pytest.warns(clew.SlowSearchWarning, match="another on a worker"):
        assert clew.count(Local(5), cluster=client, engine="python") == 3**5


@pytest.mark.slow
def test_a_count_outlives_a_worker_the_client_and_the_scheduler(tmp_path, cli):
    home, gate, file = tmp_path / "home", tmp_path / "gate", tmp_path / "run"
    home.mkdir()
    gate.touch()
    Path(home, "gated.py").write_text(GATED)

    def start(*more):
        line = "-m", "clew", "count", "gated.py:Gated", gate, "--engine", "python", "--json"
        process = subprocess.Popen(
            [sys.executable, *line, "--checkpoint", file, *more],
            cwd=home,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        cluster.enter_context(process)
        cluster.callback(process.kill)
        return process

    def nodes():
        return json.loads(cli("status --json", file).out or '{"nodes": 0}')["nodes"]

    def see_progress():
        before = nodes()
        wait_until(lambda: nodes() > before + 1500)

    with Loopback(tmp_path) as cluster:
        first, _, client = cluster.worker(), cluster.worker(), start("--cluster", cluster.address)
        see_progress()
        first.kill()
        see_progress()
        client.kill()
        client.wait()
        client = start("--cluster", cluster.address)
        see_progress()
        cluster.scheduler.kill()
        assert client.wait(100) == 3
        gate.unlink()
        answer = json.loads(start().communicate(timeout=100)[0])
    assert (answer["count"], answer["stats"]["nodes"]) == (3**11, (3**12 - 1) // 2)


class Flaky:
    """Stands in for a client whose first tasks end in `KilledWorker`."""

    status = "running"

    def __init__(self, failures):
        self.failures = failures

    def nthreads(self):
        return {"worker": 1}

    def get_executor(self, **options):
        return self

    def submit(self, function, *args):
        future, self.failures = Future(), self.failures - 1
        if self.failures >= 0:
            future.set_exception(distributed.KilledWorker("slice", None, 3))
        else:
            future.set_result(function(*args))
        return future


def test_a_slice_that_dask_gives_up_on_is_sent_again(monkeypatch):
    monkeypatch.setattr("distributed.Client", Flaky)
    monkeypatch.setattr(Flaky, "asynchronous", False, raising=False)
    assert clew.count(BitQueens(6), cluster=Flaky(3), engine="python") == 4
    with pytest.raises(distributed.KilledWorker):
        clew.count(BitQueens(6), cluster=Flaky(100), engine="python")


def test_no_scheduler(cli, monkeypatch):
    monkeypatch.setattr("clew.search.executors.cluster.CONNECT_SECONDS", 0.2)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))  # and never listens
        status, _, err = cli(f"count queens 8 --cluster tcp://127.0.0.1:{ours.getsockname()[1]}")
    assert (status, "there is no Dask scheduler" in err) == (2, True)
    assert cli("count queens 8 --cluster", "").status == 2
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(clew.InputError, match="pip install distributed"):
        clew.count(Digits(1), cluster=object())
