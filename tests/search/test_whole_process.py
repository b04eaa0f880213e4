"""What only a fresh process shows: signals, pipes, imports, caches and memory."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import pytest

import clew

linux = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's signals and users")
PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
PRELUDE = (Path(__file__).parents[1] / "everyday.py").read_text()


def test_a_small_job_imports_nothing_heavy(python):
    status, out, err = python("-X", "importtime", "-m", "clew", "count", "queens", "8")
    imported = {line.split("|")[-1].strip() for line in err.splitlines()}
    assert (status, out) == (0, "92\n")
    assert "click" in imported
    assert not imported & {"numpy", "llvmlite", "loky", "rich"}


@pytest.mark.parametrize("source", ["script", "stdin"])
def test_no_main_guard_and_no_source_file(python, tmp_path, source):
    script = f"""{PRELUDE}
import sys, clew.search.executors.processes, clew.search.scheduling.tiering
print("once")
clew.search.scheduling.tiering.PROCESS_SECONDS = -1
print(clew.count(BitQueens(8), engine="compiled"))
for clew.search.executors.processes.FORK in sys.platform == "linux", False:
    print(clew.count(BitQueens(8), engine="python", workers=2))
"""
    (tmp_path / "script.py").write_text(script)
    result = python("script.py") if source == "script" else python(stdin=script)
    assert result == (0, "once\n92\n92\n92\n", "")


@linux
def test_a_read_only_install_with_no_home(python):
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(Path(clew.__file__).parent, Path(folder, "clew"))
        for path in [Path(folder), *Path(folder).rglob("*")]:
            path.chmod(0o555)
        script = f"""{PRELUDE}
import os, pwd, platformdirs.unix
if os.getuid() == 0:
    # Python's own folders may be closed to other users, so import all that a compile needs.
    os.environ["CLEW_CACHE_DIR"] = os.devnull
    clew.count(Digits(3), engine="compiled")
    del os.environ["CLEW_CACHE_DIR"]
    os.setuid(54321)
print(clew.count(BitQueens(8), engine="compiled"))
"""
        status, out, err = python(stdin=script, env={"PYTHONPATH": folder})
    assert (status, out, err) == (0, "92\n", ""), err


def test_an_edited_helper_and_a_damaged_cache(python, tmp_path):
    (tmp_path / "mine.py").write_text(f"""{PRELUDE}
import helper
class Small(Digits):
    def allows(self, state, x):
        return helper.is_small(x)
""")
    cache = shutil.copytree(os.environ["CLEW_CACHE_DIR"], tmp_path / "cache", copy_function=copy)

    def count(helper):
        (tmp_path / "helper.py").write_text(helper)
        line = "-m clew count mine.py:Small 1 --engine compiled"
        return python(*line.split(), env={**os.environ, "CLEW_CACHE_DIR": str(cache)})

    assert count("def is_small(x): return x < 3") == (0, "3\n", "")
    before = set(cache.iterdir())
    assert count("def is_small(x): return x < 5") == (0, "5\n", "")
    (entry,) = set(cache.iterdir()) - before
    entry.write_bytes(entry.read_bytes()[:-100] + bytes(100))
    assert count("def is_small(x): return x < 5") == (0, "5\n", "")


def copy(source, target):
    with suppress(FileNotFoundError):  # another test's file, half written
        shutil.copy(source, target)


@contextmanager
def started(*args, **options):
    with subprocess.Popen(
        [sys.executable, "-u", *args],
        **PIPES,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        **options,
    ) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def interrupt(process, after):
    """Press Ctrl-C. The pipes close only when no process is left that holds them."""
    assert process.stdout.readline()
    time.sleep(after)
    os.killpg(process.pid, signal.SIGINT)
    return process.communicate(timeout=30)


@linux
@pytest.mark.parametrize("engine", ["python", "compiled"])
@pytest.mark.parametrize("problem", ["BitQueens(20)", "Endless(9)"])
def test_ctrl_c_then_another_search(engine, problem):
    script = f"""{PRELUDE}
class Endless(Digits):
    def extend(self, state, digit):
        while state == 6 and digit == 9:
            state = state * 7 % 36
        return state + 1
import clew.search.run as run
audit = run.quick_audit
run.quick_audit = lambda *_: audit(run.Workspace(Digits(1)))  # so that a walker meets the loop
clew.count(type({problem})(4), engine={engine!r})
try:
    print("ready")
    clew.count({problem}, engine={engine!r}, workers=2)
except KeyboardInterrupt:
    print(clew.count(BitQueens(8)))
"""
    with started("-c", script) as process:
        assert interrupt(process, after=0.7) == ("92\n", "")


@linux
def test_ctrl_c_during_a_compile(tmp_path):
    script = """
import clew.cli, clew.engine.native as native
optimized = native.optimized
native.optimized = lambda *args: print("compiling") or optimized(*args)
clew.cli.main(["count", "queens", "20"])
"""
    with started("-c", script, env={**os.environ, "CLEW_CACHE_DIR": str(tmp_path)}) as process:
        assert interrupt(process, after=0.1)[1] == "clew: interrupted\n"
        assert process.returncode == 130


def test_a_closed_pipe_is_a_quiet_exit():
    listing = [sys.executable, "-m", "clew", "list", "queens", "16"]
    with subprocess.Popen(listing, **PIPES) as process:
        assert process.stdout.readline()
        process.stdout.close()
        assert (process.wait(60), process.stderr.read()) == (0, "")


def test_workers_end_when_their_parent_is_killed():
    script = f"""{PRELUDE}
import multiprocessing
def tell(progress):
    if workers := multiprocessing.active_children():
        print(*(worker.pid for worker in workers), flush=True)
clew.count(BitQueens(20), engine="python", workers=2, progress=tell)
"""
    with subprocess.Popen([sys.executable, "-c", script], **PIPES) as process:
        workers = [psutil.Process(int(pid)) for pid in process.stdout.readline().split()]
        process.kill()
    assert workers
    deadline = time.monotonic() + 60
    while any(map(is_alive, workers)):
        assert time.monotonic() < deadline
        time.sleep(0.1)


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE


@linux
@pytest.mark.parametrize("engine", ["python", "compiled"])
def test_memory_stays_flat(python, engine):
    script = f"""{PRELUDE}
import collections, itertools, resource
found = clew.solutions(Digits(12), engine={engine!r}, workers=2)
for many in 100_000, 600_000:
    collections.deque(itertools.islice(found, many), 0)
    print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024)
found.close()
"""
    early, late = map(int, python(stdin=script).out.split())
    assert late - early < 50  # MB; holding them all would take 85


def test_an_answer_that_stdout_cannot_encode_is_escaped(python, tmp_path):
    (tmp_path / "words").write_text("café\n", encoding="utf-8")
    ascii_only = os.environ | {"PYTHONIOENCODING": "ascii"}
    result = python("-m", "clew", "list", "unscramble", "face", "--words", "words", env=ascii_only)
    assert (result.status, result.out) == (0, "caf\\xe9\n")


WITHOUT_NUMPY = """
import sys
sys.modules["numpy"] = None  # so that importing it raises
import clew, clew.cli
from clew.cli.commands import PUZZLES
from clew.puzzles import Maze, Queens

def run(*words):
    print(*words, clew.cli.run([*words]), file=sys.stderr)

small = {"queens": "5", "tour": "3x4 --moves king", "polyomino": "3x20", "magic": "3"}
for puzzle in PUZZLES:
    given = small.get(puzzle, "").split()
    for verb in "solve", "count", "list", "sample":
        run(verb, puzzle, *given, "--engine", "python", "--workers", "1", "--max-nodes", "300")
    run("explore", puzzle, *given, "--max-steps", "20", "--output", "page.html")
run("best", "color", "--checkpoint", "run")
run("estimate", "queens", "6")
run("watch", "queens", "4", "--delay", "0")
run("compare", "queens", "4", "--timeout", "0.1")
Maze.generate(3, 3, seed=1).save("maze.png")
run("solve", "maze", "maze.png")
ring = [(n, (n + 1) % 9) for n in range(9)]
assert clew.Graph([*"abcdefghi"], ring).svg().startswith("<svg")
assert clew.solve(clew.ExactCover.from_matrix([[1, 0], [1, 1]])) == (1,)
assert clew.count(Maze([[1, 1], [1, 1]])) == 2
assert clew.count(Queens(8), engine="compiled") == 92
"""


def test_numpy_is_needed_only_for_a_users_arrays(python):
    status, _, err = python(stdin=WITHOUT_NUMPY)
    assert status == 0, err
    endings = [line for line in err.splitlines() if line.split()[0] in clew.cli.clew.commands]
    assert len(endings) > 60
    assert [line for line in endings if line[-1] not in "03"] == [], err
