"""A subclass is searched by its own rules, whatever shortcuts its base class has."""

import zlib

import pytest
from specification import Expected

import clew
from clew import puzzles
from clew.explorer.comparing import compare
from clew.explorer.observing import Walk

SQUARE = [(0, 1), (1, 2), (2, 3), (3, 0), (0, 2)]


def constraints(cls):
    model = cls(dict.fromkeys("abcd", range(3)))
    model.require(lambda a, b: a != b)
    model.require(lambda c, d: c <= d)
    return model


MAKERS = {
    puzzles.Queens: lambda cls: cls(7),
    puzzles.Coloring: lambda cls: cls(SQUARE, 4),
    puzzles.Tour: lambda cls: cls((3, 3), start=(0, 0), finish=(2, 2)),
    puzzles.Maze: lambda cls: cls([[1] * 4] * 4),
    puzzles.Cycles: lambda cls: cls([(a, b) for a in range(4) for b in range(4) if a != b]),
    puzzles.MagicSquare: lambda cls: cls(3),
    puzzles.Change: lambda cls: cls(30, [1, 5, 10]),
    puzzles.Lock: lambda cls: cls(),
    puzzles.Tiles: lambda cls: cls(),
    puzzles.Unscramble: lambda cls: cls("listen"),
    puzzles.Sudoku: lambda cls: cls("12.." + "." * 12),
    puzzles.Polyomino: lambda cls: cls((2, 4), "AA", repeat=True),
    clew.ExactCover: lambda cls: cls([[a, b] for a in range(6) for b in range(a)]),
    clew.Constraints: constraints,
    clew.Sequences: lambda cls: cls("abc", 3),
}
each_class = pytest.mark.parametrize("base", MAKERS, ids=lambda cls: cls.__name__)


def is_lucky(*things):
    return zlib.crc32(repr(things).encode()) % 7 != 0


@each_class
@pytest.mark.parametrize("hook", ["allows", "choices", "is_solution", "instance"])
def test_an_added_rule_is_kept(base, hook):
    rules = {
        "allows": lambda p, s, c: base.allows(p, s, c) and is_lucky(s, c),
        "choices": lambda p, s: [*base.choices(p, s)][-2:],
        "is_solution": lambda p, s: base.is_solution(p, s) and is_lucky(s),
    }
    if hook == "is_solution":
        rules["choices"] = lambda p, s: () if base.is_solution(p, s) else base.choices(p, s)
    names = {"is_solution": ["is_solution", "choices"], "instance": []}.get(hook, [hook])
    problem = MAKERS[base](type("Mine", (base,), {name: rules[name] for name in names}))
    if hook == "instance":
        problem.allows = lambda state, choice: False
    expected = Expected(problem)
    assert clew.count(problem) == expected.count
    assert list(clew.solutions(problem)) == expected.solutions
    assert clew.solve(problem) == next(iter(expected.solutions), None)
    assert all(one in expected.solutions for one in clew.sample(problem, 3, seed=1))
    assert clew.estimate(problem).solutions.value == expected.count


@each_class
def test_a_solution_hook_is_kept(base):
    class Tagged(base):
        def solution(self, path):
            return "mine", super().solution(path)

    plain, problem = MAKERS[base](base), MAKERS[base](Tagged)
    found = list(clew.solutions(problem))
    assert sorted(map(repr, found)) == sorted(repr(("mine", s)) for s in clew.solutions(plain))
    assert clew.solve(problem) in found


def test_a_subclass_with_no_new_rule_keeps_the_shortcuts():
    class Eight(puzzles.Queens):
        def __init__(self):
            super().__init__(8)

        def label(self, path):
            return "queen"

    search = clew.Search(Eight())
    assert search.count() == 92 and search.stats.nodes < Expected(Eight()).nodes


def test_the_explorer_shows_the_subclasss_own_search():
    steps = []
    Walk(Cornerless(5)).run(steps.append)
    assert "8 solutions in all" in steps[-1].note
    assert [rung.solutions for rung in compare(Cornerless(5), 5)] == [8]


@pytest.mark.parametrize("caller", ["label", "picture", "describe"])
def test_a_display_hook_never_changes_a_count(caller):
    class Doubling(clew.Sequences):
        def weight(self, a, b):
            return 2

        def state_label(self, path):
            return self.describe(path)

    setattr(Doubling, caller, lambda self, path: self.weight(0, 0))
    assert clew.count(Doubling("ab", 3)) == 64


class Cornerless(puzzles.Queens):
    def allows(self, state, bit):
        return (state[0], bit) != (0, 1)

    def for_verb(self, verb):
        return super().for_verb(verb)


def test_the_base_classs_shortcut_is_not_reached_through_super():
    assert clew.count(Cornerless(8)) == 88


def test_a_helper_that_no_rule_uses_may_be_overridden():
    class Checked(clew.Constraints):
        def all_different(self, variables=None):
            super().all_different(variables)

    search = clew.Search(Checked(dict.fromkeys(range(40), range(2))), max_nodes=10_000)
    assert search.count() == 2**40
