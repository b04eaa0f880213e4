"""Every bit of a float that compiled code computes is Python's."""

import math
import random

import pytest
from differential import Calls, answers, compare, function_of

import clew

RAISED = -0.987654
ODD = [0.0, -0.0, 0.5, 1.0, -1.0, 2.5, 0.1, 2.675, 1e-320, 1e-200, 1e200, 1e308, 2.0**53]
ODD += [math.inf, -math.inf]

SOURCES = {
    "division": ["a // b", "a % b", "divmod(a, b)[0]", "a % 1", "7 // a", "math.fmod(a, b)"],
    "lengths": [
        *("math.hypot(a, b)", "math.hypot(a)", "math.hypot(a, 3, b)"),
        *("math.dist((a, 1), (2, b))", "math.dist([a, b, 0.13], [b, 0, a])"),
    ],
    "rounding": [
        *(f"round(a, {places})" for places in (0, 1, 2, 6)),
        *("round(a / 8, int(b) % 4)", "math.fsum([a, b, 0.1, -a, 3])", "math.fabs(a)"),
        *("math.copysign(a, b or 1)", "float(math.isclose(a, b, rel_tol=0.5, abs_tol=1))"),
        "float(a.is_integer())",
    ],
    "the C library": [
        *(f"math.{name}(a)" for name in ("exp", "log", "log2", "log10", "sin", "cos", "tan")),
        *(f"math.{name}(a)" for name in ("asin", "acos", "atan", "radians", "degrees")),
        *("math.log(a, b)", "math.atan2(a or 1, b)", "math.pow(a, b)"),
    ],
}


class FloatCalls(Calls):
    """Every choice is a float, since the results are."""

    def choices(self, state):
        return (float(choice) for choice in super().choices(state))

    def extend(self, state, choice):
        return super().extend(state, int(choice) if state[0] < 2 else 0)

    def result(self, case, a, b):
        try:
            return self.call(case, a, b)
        except Exception:
            return RAISED


def calls(topic, inputs):
    return FloatCalls([function_of(source, {"math": math}) for source in SOURCES[topic]], inputs)


def everyday_float(dice):
    """A whole number, a short decimal, or any float of middling size."""
    x = dice.uniform(-1, 1) * 10 ** dice.randrange(-2, 5)
    return dice.choice([x, round(x, 0), round(x, 1), round(x, 3)])


@pytest.mark.parametrize("topic", SOURCES)
def test_everyday_floats_stay_compiled(topic):
    dice = random.Random(topic)
    problem = calls(topic, [(everyday_float(dice), everyday_float(dice)) for _ in range(150)])
    for case, at, *_ in compare(problem):
        inputs = problem.inputs[int(at)]
        assert problem.result(case, *inputs) == RAISED, f"interpreted {case, inputs}"


@pytest.mark.parametrize("topic", SOURCES)
def test_odd_floats_are_exact_or_handed_over(topic):
    compare(calls(topic, [(a, b) for a in ODD for b in ODD[::2]]))


def test_a_length_that_is_halfway_between_two_floats_is_handed_over():
    unit = (2**53 // 5 + 1) | 1  # Five of these are odd and have 54 bits.
    inputs = [(3.0, 4.0), (float(3 * unit), float(4 * unit))]
    problem = FloatCalls([function_of("math.hypot(a, b)", {"math": math})], inputs)
    assert {at for _, at, *_ in compare(problem)} == {1}


class Points(clew.Problem):
    def __init__(self, accepts):
        self.accepts = accepts

    def start(self):
        return 0, 0

    def choices(self, state):
        return range(1, 12) if state[0] < 4 else range(0)

    def extend(self, state, digit):
        return state[0] + 1, 12 * state[1] + digit

    def is_solution(self, state):
        return state[0] == 4 and self.accepts(state[1] / 100, state[1] % 7 - 2.5)


@pytest.mark.parametrize("source", ["a % b > a // b % 1.7", "math.sin(a) < math.atan2(b, a)"])
def test_floats_in_lanes(source, no_trial_of_merging):
    problem = Points(function_of(source, {"math": math}))
    search = clew.Search(problem, engine="compiled", workers=1)
    assert (search.count(), search.stats.walker) == (len(answers(problem)), "batched")
