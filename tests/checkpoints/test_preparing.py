"""What a `for_verb` finds out is saved, so that short lives end and a finished file answers."""

import json
from contextlib import suppress

import pytest
from stored import Coins, two_tours

import clew
from clew.models.constraints import separating
from clew.search.preparing import Preparation


@pytest.fixture
def file(tmp_path):
    return tmp_path / "run.sqlite"


def in_short_lives(problem, file, nodes):
    for stops in range(100):
        with suppress(clew.Incomplete):
            return clew.best(problem, checkpoint=file, max_nodes=nodes, engine="python"), stops
    pytest.fail("the short lives never end")


def pigeons(*sizes):
    """A part for each pair of a number of pigeons and of holes."""
    parts = [{(part, at): range(holes) for at in range(n)} for part, (n, holes) in enumerate(sizes)]
    model = clew.Constraints({name: domain for part in parts for name, domain in part.items()})
    for part in parts:
        for one in part:
            for other in part:
                if one < other:
                    model.require(lambda a, b: a != b, [one, other])
    model.minimize(lambda a: -a, [(0, 0)])
    return model


@pytest.mark.parametrize("model", [two_tours(8), pigeons((8, 7), (9, 8))], ids=["sum", "hopeless"])
def test_short_lives_get_past_the_look_at_each_part(model, file, cli, monkeypatch):
    with pytest.raises(clew.Incomplete):
        clew.best(model, checkpoint=file, max_nodes=2500)
    assert "unfinished, preparing" in cli("status", file).out
    assert not json.loads(cli("status --json", file).out)["complete"]
    found, stops = in_short_lives(model, file, 2500)
    assert stops > 0
    assert found == clew.best(model, method="part by part" if found else None)
    for name in "glance", "cheapest":
        monkeypatch.delattr(separating, name)
    monkeypatch.delattr(Preparation, "best")
    assert clew.best(model, checkpoint=file, max_nodes=1) == found


class Planned(Coins):
    """Pays a smaller amount first, as a stand-in for a slow plan."""

    def for_verb(self, verb):
        now = Preparation.current()
        assert now.remember("part", lambda: now.best(Coins(20), 10**6).cost) == 4
        assert not now.remember("glimpse", lambda: now.best(Coins(60), 700).proved)
        return self


def test_any_for_verb_can_have_its_work_saved(file):
    found, stops = in_short_lives(Planned(6), file, 300)
    assert found == clew.best(Planned(6)) == ("3+3", 2)
    assert stops > 3
    with pytest.raises(clew.InputError, match="amount"):
        clew.best(Planned(7), checkpoint=file)
