"""The programs of benchmarks/everyday/ give the answers of their plain recursions."""

import importlib.util
import sys
from pathlib import Path

import pytest

PROGRAMS = sorted((Path(__file__).parents[1] / "benchmarks" / "everyday").glob("*.py"))


@pytest.fixture(params=PROGRAMS, ids=lambda path: path.stem)
def program(request, monkeypatch):
    spec = importlib.util.spec_from_file_location(f"ordinary_{request.param.stem}", request.param)
    module = importlib.util.module_from_spec(spec)
    monkeypatch.setitem(sys.modules, spec.name, module)
    spec.loader.exec_module(module)
    return module


def test_the_compiled_answer_is_that_of_plain_recursion(program):
    expected = program.plain(program.SMALL)
    assert expected  # an empty answer would show little
    assert program.with_clew(program.SMALL, engine="compiled") == expected
