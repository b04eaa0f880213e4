"""Format 1 checkpoints of counts on graphs hold states under an order, and still resume."""

import shutil
from pathlib import Path

import pytest
from graph_runs import RUNS

import clew

PYTHON = {"engine": "python", "workers": 1}


@pytest.mark.parametrize(
    "name", [pytest.param(n, marks=[pytest.mark.slow] * (n == "maze-Sweeping")) for n in RUNS]
)
def test_a_run_of_the_first_release_gives_the_answer(name, tmp_path):
    verb, make, _ = RUNS[name]
    file = shutil.copy(Path(__file__).with_name(f"{name}.v1.sqlite"), tmp_path)
    resumed = getattr(clew, verb)(make(), checkpoint=file, **PYTHON)
    assert resumed == getattr(clew, verb)(make(), workers=1)


def test_an_old_count_keeps_its_order_where_a_beam_would_now_be_used(tmp_path, monkeypatch):
    _, make, _ = RUNS[name := "color-CountedFrontier"]
    expected = clew.count(make(), **PYTHON)
    monkeypatch.setattr("clew.models.frontier.ordering.STATES_PER_STEP", 1)
    monkeypatch.setattr("clew.models.frontier.ordering.MIN_GAIN", 0)
    assert make().method_for("count").name == "beam frontier"
    file = shutil.copy(Path(__file__).with_name(f"{name}.v1.sqlite"), tmp_path)
    assert clew.count(make(), checkpoint=file, **PYTHON) == expected
    assert clew.count(make(), **PYTHON) == expected


def test_an_old_count_by_propagation_goes_on_where_a_beam_would_now_sweep(tmp_path):
    _, make, _ = RUNS[name := "constraints-Propagation"]
    assert [method for method, _ in make().factors()] == ["beam sweep"]
    file = shutil.copy(Path(__file__).with_name(f"{name}.v1.sqlite"), tmp_path)
    resumed = clew.Search(make(), checkpoint=file, **PYTHON)
    afresh = clew.Search(make(), method="propagation", **PYTHON)
    assert resumed.count() == afresh.count()
    assert resumed.stats.nodes == afresh.stats.nodes
