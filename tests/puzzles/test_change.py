from collections import Counter
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import clew
from clew.puzzles import Change

purses = st.dictionaries(st.integers(1, 14), st.none() | st.integers(0, 9), max_size=4)


def every_way(amount, purse):
    """By the rules alone, with the most of the largest coins first."""
    coins = sorted(purse, reverse=True)
    most = [amount // coin if purse[coin] is None else purse[coin] for coin in coins]
    return [
        tuple((coin, number) for coin, number in zip(coins, numbers, strict=True) if number)
        for numbers in product(*(range(number, -1, -1) for number in most))
        if sum(coin * number for coin, number in zip(coins, numbers, strict=True)) == amount
    ]


def size(way):
    return sum(number for _, number in way)


def by_table(amount, purse):
    """The textbook count: multiply by (1 - x^(coin * (supply + 1))) / (1 - x^coin)."""
    ways = [1] + [0] * amount
    for coin, supply in purse.items():
        for total in range(coin, amount + 1):
            ways[total] += ways[total - coin]
        if supply is not None:
            for total in range(amount, coin * (supply + 1) - 1, -1):
                ways[total] -= ways[total - coin * (supply + 1)]
    return ways[amount]


@settings(max_examples=70)
@given(st.integers(0, 40), purses)
def test_every_verb_and_rung_agrees_with_the_rules(amount, purse):
    change, ways, options = Change(amount, purse), every_way(amount, purse), {"engine": "python"}
    assert list(clew.solutions(change, **options)) == ways
    assert clew.count(change, **options) == len(ways)
    assert clew.solve(change, **options) == (ways[0] if ways else None)
    fewest = min(ways, key=size, default=None)
    assert clew.best(change, **options) == ((fewest, size(fewest)) if ways else None)
    for rung in change.ladder().values():
        assert sorted(clew.solutions(rung, workers=1, **options)) == sorted(ways)


@pytest.mark.parametrize(
    ("args", "count"),
    [
        ("", 293),
        ("100", 293),
        ("1.00", 293),
        ("'$1'", 293),
        ("100 --coins 5,10,25,50,100", 41),
        ("1.0 --coins '0.05; .10; 25c; 50¢; $1'", 41),
        ("£2 --coins 1,2,5,10,20,50,100,200", 73682),
        ("100 --coins 25:4,10:5 --supply 0", 2),
        ("100 --coins 25:4,10:5,5", 22),
        ("100000", 13398445413854501),
        ("1,000,000", 1333983445341383545001),
        ("0", 1),
        ("3 --coins 2", 0),
    ],
)
def test_known_counts(cli, args, count):
    assert cli(f"count change {args}") == (0, f"{count}\n", "")


@pytest.mark.parametrize(
    ("amount", "purse"),
    [
        (20_000, {1: 5000, 5: 3000, 10: None, 25: 700}),
        (3000, dict.fromkeys([1, 2, 5, 10, 20, 50, 100, 200, 500], 12)),
        (300, dict.fromkeys(range(1, 301))),
    ],
)
def test_large_counts_agree_with_a_table(amount, purse):
    assert clew.count(Change(amount, purse)) == by_table(amount, purse)


def test_nothing_is_paid_one_way_and_is_not_no_solution(cli):
    assert cli("solve change 0 --no-draw") == (0, "no coins\n", "")
    assert cli("solve change 3 --coins 2").status == 1


def test_the_fewest_where_greed_fails_or_amounts_are_huge():
    assert clew.best(Change(6249, [186, 419, 83, 408])).cost == 20
    assert clew.best(Change(9864, range(411, 423))).cost == 24
    assert clew.best(Change(10**6 + 1, range(995, 1001)), max_nodes=10**6).cost == 1001
    assert clew.best(Change(10**30 + 30, [1, 10, 25])).cost == 10**30 // 25 + 3
    assert clew.solve(Change(10**30 + 1, [2, 4, 6, 10])) is None


def test_samples_are_uniform_and_add_up():
    drawn = Counter(clew.sample(Change(20), 1800, seed=1))
    assert len(drawn) == 9 and min(drawn.values()) > 150
    for way in clew.sample(Change(10**6), 3, seed=1):
        assert sum(coin * number for coin, number in way) == 10**6


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        ("count change 10 --coins 0,5", "a coin must be a whole number from 1 up"),
        ("count change -5", "not an amount"),
        ("count change 1.000", "not an amount"),
        ("count change 1,50", "not an amount"),
        ("count change ''", "single quotes"),
        ("count change 10 --coins 5,5", "given twice"),
        ("count change 10 --coins 5x2", "25:3"),
        ("count change 10 --coins ,", "no coins"),
        ("count change 10 --supply -1", "supply"),
        ("count change 2.00 --coins 0.25,1", "dollars or cents"),
        ("count change 1" + "0" * 100, "100 digits"),
        ("list change 1" + "0" * 20, "count and sample"),
    ],
)
def test_bad_input(cli, args, cause):
    status, _, err = cli(args)
    assert status == 2 and cause in err
