"""Fixtures that all the tests share."""

import os
import random
import shlex
import shutil
import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

import clew.cli
from clew.search.scheduling.compile_policy import CompilePolicy
from clew.search.scheduling.schedule import Schedule

HANG_SECONDS = 120

settings.register_profile(
    "quick",
    max_examples=30,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.register_profile(
    "thorough", settings.get_profile("quick"), max_examples=1000, derandomize=False
)
settings.load_profile("quick")


def pytest_configure(config):
    """One empty cache for the run. The xdist workers start later, and inherit it."""
    os.environ["CLEW_VERIFY"] = "1"  # so no error of the compiler's own passes for a refusal
    if not hasattr(config, "workerinput"):
        folder = os.environ["CLEW_CACHE_DIR"] = tempfile.mkdtemp(prefix="clew-cache-")
        config.add_cleanup(lambda: shutil.rmtree(folder, ignore_errors=True))


def pytest_runtest_setup(item):
    if item.get_closest_marker("slow") and not os.environ.get("CI"):
        pytest.skip("slow tests run only when CI is set")


class Result(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture(scope="session")
def corpus():
    """The folder of real puzzle files with known answers."""
    folder = os.environ.get("CLEW_CORPUS")
    if not folder or not Path(folder).is_dir():
        pytest.skip("CLEW_CORPUS does not name a folder of puzzle files")
    return Path(folder).resolve()


@pytest.fixture
def cli(capsys, monkeypatch):
    """Runs the command line in this process: `cli("count queens 8")`, `cli("solve x", path)`."""
    # Loading FILE.py:CLASS changes both.
    monkeypatch.setattr(sys, "path", sys.path[:])
    monkeypatch.setattr(sys, "dont_write_bytecode", sys.dont_write_bytecode)

    def run(line, *more):
        capsys.readouterr()
        status = clew.cli.run([*shlex.split(line), *map(str, more)])
        return Result(status, *capsys.readouterr())

    return run


@pytest.fixture
def python(tmp_path):
    """Runs a fresh Python in `tmp_path`: `python("-m", "clew", ...)`, `python(stdin=script)`."""

    def run(*args, stdin="", **options):
        done = subprocess.run(
            [sys.executable, *map(str, args)],
            input=textwrap.dedent(stdin),
            capture_output=True,
            encoding="utf-8",
            cwd=tmp_path,
            timeout=HANG_SECONDS,
            **options,
        )
        return Result(done.returncode, done.stdout, done.stderr)

    return run


@pytest.fixture
def eager_compiling(monkeypatch):
    """`auto` compiles at once, and still falls back where it cannot."""
    monkeypatch.setattr("clew.search.scheduling.compile_policy.IMPORT_SECONDS", 0)
    monkeypatch.setattr("clew.search.scheduling.compile_policy.TRANSLATION_SECONDS", 0)
    monkeypatch.setattr("clew.search.scheduling.compile_policy.TRANSLATED", {})


@pytest.fixture
def eager_processes(monkeypatch):
    """Interpreted searches move to worker processes at once, however small they are."""
    monkeypatch.setattr("clew.search.scheduling.tiering.PROCESS_SECONDS", -1)


@pytest.fixture
def no_trial_of_merging(monkeypatch):
    """On a busy machine, a short count could last long enough to be merged instead."""
    monkeypatch.setattr("clew.search.verbs.counting.WORTH_A_TRIAL", float("inf"))


@pytest.fixture
def soon_compiling(monkeypatch):
    """`auto` compiles after the interpreter's first few slices."""

    def translate_if_due(self, spent, real=CompilePolicy.translate_if_due):
        self.looks = getattr(self, "looks", 0) + 1
        return self.looks > 3 and real(self, 1e9)

    monkeypatch.setattr(CompilePolicy, "translate_if_due", translate_if_due)


@pytest.fixture
def short_slices(monkeypatch):
    """A walker hands its task back after a few nodes, wherever it stands."""
    dice = random.Random(0)

    def limits(self, nodes, seconds, real=Schedule.limits):
        return real(self, min(nodes, dice.randint(1, 40)), seconds)

    monkeypatch.setattr(Schedule, "limits", limits)
