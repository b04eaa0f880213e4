"""Sets iterate in another order in each process, and a checkpoint must resume all the same."""

import os

SCRIPT = """
import sys
from dataclasses import dataclass
from itertools import combinations, permutations

import clew
from clew.puzzles import Coloring, Tour, Unscramble

@dataclass(frozen=True)
class Team:
    members: frozenset

class Person:
    def __init__(self, name):
        self.name = name

def apart(domain):
    model = clew.Constraints(dict.fromkeys("xyz", domain))
    model.all_different({"x", "y", "z"})
    return model

def tabled():
    model = clew.Constraints(dict.fromkeys("wxyz", letters))
    model.table("xyz", set(permutations(letters, 3)))
    model.table("wxy", set(permutations(letters, 3)))
    model.project("wxz")
    return model

letters = set("abcdef")
pairs = {frozenset(pair) for pair in combinations(letters, 2)}
people = [Person(name) for name in letters]
problems = [
    clew.ExactCover(pairs),
    clew.ExactCover({tuple(sorted(pair)) for pair in pairs}, letters),
    clew.ExactCover([set(pair) for pair in combinations("abcdef", 2)], secondary={"a", "b"}),
    clew.ExactCover([{frozenset(p), *p} for p in combinations("abcdef", 2)], letters, pairs),
    apart(letters),
    apart(pairs),
    apart({(1, pair) for pair in pairs}),
    apart({Team(pair) for pair in pairs}),
    apart(set(people)),
    tabled(),
    Coloring(pairs, 6),
    Tour(pairs),
    Unscramble("ababab", words={"a", "b", "ab", "ba"}, max_words=6),
    clew.Sequences(letters, 4, allows=lambda word, letter: not word or word[-1] < letter),
]
for number, problem in enumerate(problems):
    try:
        print(clew.count(problem, checkpoint=f"{number}.db", max_nodes=int(sys.argv[1])))
    except clew.Incomplete:
        print("stopped")
"""


def test_a_count_resumes_in_another_process(python):
    def run(seed, nodes):
        env = os.environ | {"PYTHONHASHSEED": str(seed)}
        status, out, err = python("-", nodes, stdin=SCRIPT, env=env)
        assert status == 0, err
        return out.split()

    assert set(run(1, 2)) == set(run(2, 1)) == {"stopped"}
    counts = [15, 15, 15, 15, 120, 2730, 2730, 2730, 120, 150, 720, 360, 10, 15]
    assert run(3, 10**6) == [*map(str, counts)]
