import json

import pytest

import clew
from clew.puzzles import Lock


def stats(cli, line):
    return json.loads(cli(line, "--json").out)["stats"]


def test_a_silent_lock_tries_every_candidate(cli):
    found = stats(cli, "count lock")
    assert (found["solutions"], found["tests"]) == (1, 60 + 60**2 + 216_000)


@pytest.mark.parametrize("combination", ["0,0,0", "17-42-8", "59 59 59"])
def test_clicks_need_at_most_180_tests(cli, combination):
    assert stats(cli, f"solve lock --clicks --combination '{combination}'")["tests"] <= 180


@pytest.mark.parametrize("combination", [(0,), (0, 0, 0), (0, 0, 3), (4, 0, 2, 4)])
def test_every_rung_finds_just_the_combination(combination):
    for rung in Lock(len(combination), 5, combination=combination).ladder().values():
        assert list(clew.solutions(rung)) == [combination]


def test_a_long_lock_that_clicks():
    lock = Lock(100, 100, clicks=True)
    assert clew.solve(lock) == lock.combination


def test_the_picture_shows_unset_dials():
    assert Lock(3, 10).picture((4,)).labels == {(0, 0): "4", (0, 1): "?", (0, 2): "?"}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--dials 0", "dials"),
        ("--positions 0", "positions"),
        ("--combination 1,2,60", "60 is not on a dial"),
        ("--dials 4 --combination 1,2,3", "3 numbers, for 4 dials"),
        ("--combination open", "not a combination"),
    ],
)
def test_bad_input(cli, options, cause):
    status, _, err = cli(f"solve lock {options}")
    assert status == 2 and cause in err
