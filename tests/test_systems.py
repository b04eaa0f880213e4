"""clew away from home: with no compiler, with no threads, and installed from a wheel."""

import subprocess
import sys
from pathlib import Path

import pytest
from everyday import BitQueens

import clew
from clew import system
from clew.cli.commands import PUZZLES

ROOT = Path(__file__).parents[1]
WITHOUT = {
    "llvmlite": 'sys.modules["llvmlite"] = None',
    "threads": """
sys.modules.update(dict.fromkeys(["llvmlite", "psutil", "loky"]))
import threading, clew.system
clew.system.HAS_THREADS = threading.Thread.start = False""",
}
QUESTIONS = """
import clew.cli
from clew.search.scheduling import compile_policy
compile_policy.IMPORT_SECONDS = compile_policy.TRANSLATION_SECONDS = 0
for line in {}:
    print(line, clew.cli.run([*line.split(), "--workers", "1", "--engine", "{}"]))
"""
LINES = [f"{verb} {puzzle}" for verb in ("solve", "count") for puzzle in PUZZLES]
LINES += ["best maze", "best color", "best change", "count queens 12", "tally maze --by length"]


@pytest.mark.slow
@pytest.mark.parametrize("lack", WITHOUT)
def test_every_puzzle_has_the_same_answers_in_the_interpreter(lack, python):
    lacking = python(stdin=f"import sys\n{WITHOUT[lack]}\n{QUESTIONS.format(LINES, 'auto')}")
    assert "Traceback" not in lacking.err
    assert lacking.out == python(stdin=QUESTIONS.format(LINES, "python")).out


def test_a_function_runs_as_python_and_says_why(python):
    script = """
        import sys
        sys.modules["llvmlite"] = None
        import clew, clew.recursion.sampler
        clew.recursion.sampler.WARNING_SECONDS = 0.02

        @clew.fast
        def fib(n):
            return n if n < 2 else fib(n - 1) + fib(n - 2)

        print(fib(31))
    """
    done = python(stdin=script)
    assert done.out.split() == ["1346269"]
    assert "llvmlite is not installed" in done.err


def test_a_later_python_interprets_and_says_why(monkeypatch):
    monkeypatch.setattr(system, "NEWEST_PYTHON", (3, 10))
    monkeypatch.setattr("clew.search.scheduling.compile_policy.WARNING_SECONDS", 0)
    system.why_no_compiler.cache_clear()
    try:
        with pytest.warns(clew.SlowSearchWarning, match=r"knows Python only up to 3\.10"):
            assert clew.count(BitQueens(10), workers=1) == 724
        with pytest.raises(clew.NotCompilable, match="only up to"):
            clew.count(BitQueens(4), engine="compiled")
        assert "only up to" in clew.check(BitQueens(4)).not_compiled
    finally:
        system.why_no_compiler.cache_clear()


@pytest.mark.slow
@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="needs a checkout")
@pytest.mark.parametrize("source", [str(ROOT), f"git+{ROOT.as_uri()}"], ids=["wheel", "git"])
def test_an_installed_copy_runs_outside_the_checkout(source, python, tmp_path, monkeypatch):
    install = [
        sys.executable,
        "-m",
        "pip",
        "install",
        "-q",
        "--no-deps",
        "--target",
        tmp_path / "site",
    ]
    subprocess.run([*install, source], check=True, capture_output=True)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))
    assert python("-c", "import clew; print(clew.__file__)").out.startswith(str(tmp_path))
    assert python("-m", "clew", "count", "queens", 12).out == "14200\n"
    assert python("-m", "clew", "solve", "unscramble").status == 0
    assert python("-m", "clew", "explore", "queens", 4, "--output", "page.html").status == 0
