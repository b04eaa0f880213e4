import pytest

import clew
from clew.models.restarts import Restartable, Restarts


class Code(Restartable):
    """Find two digits. An attempt guesses only its own number."""

    def __init__(self, secret):
        self.secret = secret

    def start(self):
        return 0, 0

    def choices(self, state):
        return range(10 if state[0] < 2 else 0)

    def guesses(self, state, attempt):
        return range(attempt, attempt + (state[0] < 2))

    def allows(self, state, digit):
        return digit != 9

    def extend(self, state, digit):
        return state[0] + 1, 10 * state[1] + digit

    def is_solution(self, state):
        return state == (2, self.secret)


@pytest.mark.parametrize("engine", ["python", "compiled"])
def test_a_lucky_attempt_ends_the_search(engine):
    search = clew.Search(Restarts(Code(22), attempts=4), engine=engine, workers=1)
    assert (search.solve(), search.stats.nodes) == ((2, 2), 7)


def test_the_last_attempt_tries_all_that_is_allowed():
    assert clew.solve(Restarts(Code(71), attempts=4)) == (7, 1)
    assert clew.solve(Restarts(Code(79), attempts=4)) is None
