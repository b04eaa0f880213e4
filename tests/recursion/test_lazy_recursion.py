"""Recursive generators compile, and nobody can tell that they run ahead."""

import textwrap

import pytest
from forcing import Way, compare, has_compiled

WAYS = [Way(0), Way(1), Way(3)]
ARRANGE = """
from itertools import islice
path, limit, digits, calls = [], 3, [1, 2, 3], 0
@clew.fast
def arrange():
    global calls
    calls += 1
    if len(path) >= limit:
        {leaf}
        return
    for digit in digits:
        path.append(digit)
        yield from arrange()
        path.pop()
"""

# These cannot see how far the generator is until they have finished with it.
BLIND = {
    "list": "found = list(arrange())",
    "a count": "print(sum(1 for _ in arrange()))",
    "a loop": "for one in arrange(): print(one)",
    "next": "print(next(arrange()))",
    "islice": "print(list(islice(arrange(), 5)))",
    "any": "print(any(sum(one) == 7 for one in arrange()))",
    "break": "for one in arrange():\n    if one[1] == 3: break",
    "return": "def find():\n    for one in arrange():\n        if one[0] == 2: return one\nfind()",
    "by a function that returns it": "def every(): return arrange()\nprint(next(every()))",
    "by a variable": "lazy = arrange(); print(next(lazy), path)\nfor one in lazy: print(one)",
    "by a local": "def f():\n    lazy = arrange()\n    return list(lazy)\nprint(f(), calls)",
    "an error in the loop": "for one in arrange(): print(1 // (one[1] - 2))",
}
PRYING = {
    "reads its list": "for one in arrange(): print(path)",
    "reads its counter": "print([calls for _ in arrange()])",
    "reads by an alias": "same = [path]\nfor one in arrange(): print(same)",
    "reads by a helper": "def show(): print(path, calls)\nfor one in arrange(): show()",
    "reads by a method": "class A:\n    def f(self): print(path)\nfor one in arrange(): A().f()",
    "reads by a bound method": "copy = path.copy\nfor one in arrange(): print(copy())",
    "reads by an iterator": "seen = iter(path)\nfor one in arrange(): print(next(seen, 0))",
    "reads by a key": "print(max(arrange(), key=lambda one: -abs(calls - 20)))",
    "reads by map": "def tag(one): return calls\nprint(list(map(tag, arrange())))",
    "reads by globals": "for one in arrange(): print(globals()['calls'])",
    "changes its list": "for one in arrange(): path[0] = 9",
    "changes its choices": "for one in arrange(): digits[2] = one[2] + 1",
    "changes by an alias": "for one in arrange():\n    same = digits\n    same[1] += 1",
    "changes by a bound method": "turn = digits.reverse\nfor one in arrange(): turn(); print(one)",
    "changes by a helper": "def f(x): x.reverse()\nfor one in arrange(): f(digits); print(one)",
    "changes by a method with a string's name": "class A:\n    def lower(self): digits[2] += 1\n"
    "a = A()\nfor one in arrange(): a.lower(); print(one)",
    "reads after an error in a comprehension": "try: [1 // (one[1] - 2) for one in arrange()]\n"
    "except ZeroDivisionError: print(path, calls)",
    "rebinds a global": "for one in arrange(): limit = 2; print(one)",
    "changes the items": "for one in arrange(): one[0] += 1; print(one)",
    "keeps it": "lazy = arrange(); print(next(lazy), path, next(lazy), calls)",
    "keeps it and breaks": "lazy = arrange()\nfor one in lazy:\n"
    "    if one[1] == 2: break\nprint(calls)",
    "keeps it and zips": "lazy = arrange()\nprint(list(zip('abcde', lazy)))\nprint(calls)",
    "keeps a part of it": "lazy = arrange(); part = islice(lazy, 5)\nlist(part)\nprint(calls)",
    "keeps it in a generator": "lazy = (calls for _ in arrange())\nprint(list(lazy))",
    "keeps it through an error": "lazy = arrange()\ntry:\n    for one in lazy: 1 // (one[1] - 2)\n"
    "except ZeroDivisionError: print(calls)",
    "keeps it by a function": "def every():\n    global lazy\n    lazy = arrange()\n"
    "    return lazy\nprint(next(every()))\nprint(calls)",
    "runs two at once": "print(list(islice(zip(arrange(), arrange()), 2)))",
    "runs one inside another": "for one in arrange(): print(len(list(arrange())), one)",
    "never starts it": "lazy = arrange(); print(calls, lazy.__name__, type(lazy))",
    "closes it": "lazy = arrange(); next(lazy); lazy.close(); print(list(lazy), path)",
    "throws into it": "lazy = arrange(); next(lazy); lazy.throw(KeyError(4))",
    "sends to it": "lazy = arrange(); next(lazy); print(lazy.send(5))",
}
LEAVES = {
    "prints": "print('before'); yield path[:]; print('after')",
    "raises": "yield [6 // (calls - 12)] * 3",
    "cleans up": "try: yield path[:]\n        finally: digits.reverse()",
    "yields its own list": "yield path",
    "reads what it yielded": "one = path[:]; yield one; calls += one[0]",
    "changes what it yielded": "one = path[:]; yield one; one[0] = 0",
}


def source(consumer, leaf="yield path[:]"):
    return ARRANGE.format(leaf=leaf) + textwrap.dedent(consumer)


@pytest.mark.parametrize("consumer", BLIND)
def test_a_generator_compiles_and_goes_as_far_as_in_python(consumer, tmp_path):
    _, runs = compare(tmp_path, source(BLIND[consumer]), WAYS)
    assert any(map(has_compiled, runs)), [site.cause for site in runs[0]]


def test_an_endless_generator_gives_its_first_items(tmp_path):
    consumer = "limit = 70\nprint(len(list(islice(arrange(), 500))))"
    outcome, _ = compare(tmp_path, source(consumer), [*WAYS, Way(67)])
    assert outcome.printed[0] == "500"


@pytest.mark.parametrize("consumer", PRYING)
@pytest.mark.parametrize("leaf", ["yield path[:]", "yield path"])
def test_a_generator_stays_lazy_for_a_consumer_that_could_tell(consumer, leaf, tmp_path):
    outcome, _ = compare(tmp_path, source(PRYING[consumer], leaf), WAYS)
    assert (outcome.error is None) == (consumer != "throws into it"), outcome.error


@pytest.mark.parametrize("member", ["def count(self)", "def __repr__(self)"])
def test_a_generator_stays_lazy_if_its_items_have_code_that_could_tell(member, tmp_path):
    consumer = f"""
        from typing import NamedTuple
        class Item(NamedTuple):
            first: int
            {member}: return str(calls)
        for one in arrange(): print({"one.count()" if "count" in member else "one"})
        """
    outcome, _ = compare(tmp_path, source(consumer, "yield Item(path[0])"), WAYS)
    assert outcome.printed[:2] == ["4", "5"]


@pytest.mark.parametrize("consumer", ["a loop", "break", "next", "list"])
@pytest.mark.parametrize("leaf", LEAVES)
def test_a_generators_own_effects_come_in_pythons_order(consumer, leaf, tmp_path):
    outcome, _ = compare(tmp_path, source(BLIND[consumer], LEAVES[leaf]), WAYS)
    assert outcome.error is None or leaf == "raises"
