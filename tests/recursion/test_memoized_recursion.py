"""Functions that remember their results compile, and leave the memo as Python would."""

import pytest
from forcing import SPLIT, Way, compare, has_compiled

WAYS = [Way(0), Way(1), Way(3), SPLIT]
CACHED = """
import functools
calls, STEPS = 0, [1, 2, 5]
@clew.fast
@functools.{cache}
def ways(n):
    global calls
    {first}
    total = 0 if n else {last}
    for step in STEPS:
        total += ways(n - step) if step <= n else 0
    return total
"""
BY_HAND = """
calls, STEPS, memo = 0, [1, 2, 5], {{}}
@clew.fast
def ways(n):
    global calls
    if n in memo:
        return memo[n]
    {first}
    total = 0 if n else {last}
    for step in STEPS:
        total += ways(n - step) if step <= n else 0
    memo[n] = total
    return memo[n]
"""

MEMOS = {
    "functools.cache": CACHED.format(cache="cache", first="", last=1) + "print(ways(120))",
    "lru_cache": CACHED.format(cache="lru_cache(None)", first="", last=1) + "print(ways(30))",
    "a global dict": BY_HAND.format(first="", last=1) + "print(ways(30), ways(120))",
    "a default argument": """
        @clew.fast
        def grid(r, c, memo={}):
            key = r, c
            if key not in memo:
                memo[key] = grid(r - 1, c) + grid(r, c - 1) if r and c else 1
            return memo[key]
        print(grid(9, 7), grid(3, 12))
        """,
    "a dict that is passed on": """
        @clew.fast
        def build(word, memo=None):
            if memo is None:
                memo = {}
            if word in memo:
                return memo[word]
            found = 0 if word else 1
            for part in "a", "ab", "ba", "b":
                if word.startswith(part):
                    found += build(word[len(part) :], memo)
            memo[word] = found
            return found
        print(build("ababbaabab"))
        """,
    "a table": """
        A, B = "backtracking", "blacksmith"
        table = [[-1] * 13 for _ in range(13)]
        @clew.fast
        def common(i, j):
            if i == len(A) or j == len(B):
                return 0
            if table[i][j] != -1:
                return table[i][j]
            if A[i] == B[j]:
                table[i][j] = 1 + common(i + 1, j + 1)
            else:
                table[i][j] = max(common(i + 1, j), common(i, j + 1))
            return table[i][j]
        print(common(0, 0))
        """,
    "a nested function": """
        from functools import cache
        def fewest(coins, amount):
            @clew.fast
            @cache
            def pay(left):
                if left <= 0:
                    return float("inf") if left else 0
                return 1 + min(pay(left - coin) for coin in coins)
            return pay(amount)
        print(fewest([3, 7], 41), fewest([4, 6], 15))
        """,
    "a method": """
        from functools import cache
        class Game:
            def __init__(self, moves):
                self.moves = moves
            @clew.fast
            @cache
            def wins(self, pile):
                return any(not self.wins(pile - move) for move in self.moves if move <= pile)
        print(Game((1, 3, 4)).wins(21), Game((2, 5)).wins(21))
        """,
}

# Each is the function's first line, its last result, and what the program then does.
USES = {
    "counts its misses": ("calls += 1", 1, "print(ways(20), calls, ways(22), calls)"),
    "prints its misses": ("print(n)", 1, "ways(9); ways(11)"),
    "raises": ("1 // (n - 3)", 1, "ways(12)"),
    "goes stale": ("", 1, "print(ways(10)); STEPS.append(3); print(ways(14))"),
    "mixes types of keys": ("", "n + 1", "print(ways(5.0), ways(8), ways(True), ways(9.0))"),
    "goes too deep": ("", 1, "print(ways(20)); ways(5000)"),
    "goes deep in stages": ("", 1, "print([ways(n) % 97 for n in range(0, 1500, 100)])"),
}


@pytest.mark.parametrize("memo", MEMOS)
def test_a_memo_compiles_and_is_left_as_by_python(memo, tmp_path):
    outcome, runs = compare(tmp_path, MEMOS[memo], WAYS)
    assert outcome.error is None
    assert has_compiled(runs[0]), [site.cause for site in runs[0]]


@pytest.mark.parametrize("use", USES)
@pytest.mark.parametrize("template", [CACHED, BY_HAND], ids=["cached", "by hand"])
def test_a_memo_that_can_be_noticed_behaves_as_in_python(template, use, tmp_path, monkeypatch):
    first, last, main = USES[use]
    source = template.format(cache="cache", first=first, last=last) + main
    monkeypatch.setattr("clew.recursion.calls.LONG_FAULT", -1)
    outcome, _ = compare(tmp_path, source, WAYS)
    assert bool(outcome.error) == (use in ("raises", "goes too deep"))


@pytest.mark.parametrize("cache", ["cache", "lru_cache(3)", "lru_cache(None, typed=True)"])
def test_a_caches_statistics_are_pythons(cache, tmp_path):
    main = "for n in 12, 14: print(ways(n), ways.cache_info())\nways.cache_clear(); print(ways(9))"
    outcome, _ = compare(tmp_path, CACHED.format(cache=cache, first="", last=1) + main, WAYS)
    assert "hits=" in outcome.printed[0]


@pytest.mark.parametrize("cache", ["lru_cache", *(f"lru_cache({n})" for n in (0, 1, 3, 6))])
def test_a_cache_with_a_limit_misses_where_pythons_does(cache, tmp_path):
    main = "print([ways(n) for n in (9, 4, 11, 0, 10)], ways(n=2), ways(7), calls)"
    source = CACHED.format(cache=cache, first="calls += 1; print(n)", last=1) + main
    outcome, runs = compare(tmp_path, source, WAYS)
    assert outcome.error is None
    assert has_compiled(runs[0]), [site.cause for site in runs[0]]


def test_a_helpers_cache_with_a_limit_goes_stale_as_in_python(tmp_path):
    source = """
        from functools import lru_cache
        @lru_cache(5)
        def cost(word, n):
            return len(word) * n + extra
        @clew.fast
        def total(word):
            return cost(word[-2:], 2) + sum(total(word + c) for c in "abc" if len(word) < 3)
        for extra in 0, 100, 10_000:
            print([cost(word, 2) for word in ("cc", "cb", "bc", "ca", "c", "a")], total(""))
        """
    _, runs = compare(tmp_path, source, WAYS)
    assert has_compiled(runs[0]), [site.cause for site in runs[0]]


def test_a_cached_list_is_one_object(tmp_path):
    source = """
        from functools import cache
        @clew.fast
        @cache
        def tree(n):
            return [tree(n - 1), tree(n - 2)] if n > 1 else [n]
        whole = tree(6)
        tree(1).append(5)
        print(whole[1] is tree(4), whole)
        """
    outcome, _ = compare(tmp_path, source, WAYS)
    assert outcome.printed[0].startswith("True")
