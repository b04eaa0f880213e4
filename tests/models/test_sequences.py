import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

import clew
from clew import Sequences

lengths = st.integers(0, 4) | st.builds(
    range, st.integers(0, 3), st.integers(0, 5), st.integers(1, 2)
)


@given(st.lists(st.integers(-2, 2), max_size=4), lengths, st.integers(2, 5))
def test_against_brute_force(pool, length, modulus):
    def allows(prefix, item):
        return (len(prefix) + item) % modulus

    def accept(sequence):
        return sum(sequence) % modulus != 1

    items = sorted(set(pool))
    expected = sorted(
        sequence
        for size in (length if isinstance(length, range) else [length])
        for sequence in itertools.product(items, repeat=size)
        if accept(sequence) and all(allows(sequence[:at], x) for at, x in enumerate(sequence))
    )
    problem = Sequences(sorted(pool), length, allows, accept)
    assert list(clew.solutions(problem)) == expected
    assert clew.count(problem) == len(expected)


def test_sums_with_negative_items():
    assert clew.count(Sequences([-1, 0, 1], 2, accept=lambda pair: sum(pair) == 0)) == 3


def test_change_for_nothing_is_one_empty_solution():
    def change(total):
        return Sequences([2], range(total + 1), accept=lambda coins: sum(coins) == total)

    assert (clew.solve(change(0)), clew.solve(change(3))) == ((), None)


def test_a_pool_may_be_an_iterator_of_unhashable_items():
    assert list(clew.solutions(Sequences(iter([[1], [2], [1]]), 1))) == [([1],), ([2],)]


@pytest.mark.parametrize("length", [-1, 2.0, "3", None, range(-1, 3), range(2, -2, -1)])
def test_a_bad_length(length):
    with pytest.raises(clew.InputError, match="length"):
        Sequences("ab", length)


@pytest.mark.parametrize(
    ("rule", "function"), [("allows", lambda prefix: True), ("accept", lambda a, b: a // b > 0)]
)
def test_a_rule_with_the_wrong_signature(rule, function):
    with pytest.raises(clew.InputError, match=f"{rule} is called as {rule}"):
        Sequences([1, 2, 4], 2, **{rule: function})


def test_a_builtin_is_a_rule():
    assert clew.count(Sequences([0, 1], 3, accept=max)) == 7


def test_a_set_keeps_its_own_order_unless_that_differs_between_processes():
    numbers = {8, 1, 16, 3}
    assert [item for (item,) in clew.solutions(clew.Sequences(numbers, 1))] == [*numbers]
    letters = clew.solutions(clew.Sequences({*"zebra"}, 1))
    assert "".join(letter for (letter,) in letters) == "aberz"
