"""Puzzles as people first write them must compile, and need no help from the interpreter."""

import math
import runpy
from collections import defaultdict
from dataclasses import dataclass
from itertools import cycle, pairwise, product
from pathlib import Path
from typing import NamedTuple

import pytest
from differential import assert_compiles

import clew
from clew.engine.build import Build
from clew.engine.task import Orders
from clew.engine.walkers.compiled import Compiled
from clew.engine.walkers.interpreted import Interpreter

EXAMPLES = Path(__file__).parents[2] / "examples"


def example(file, name):
    return runpy.run_path(EXAMPLES / f"{file}.py")[name]


class Sudoku(clew.Problem):
    """With sets, and the cell that has the fewest candidates first."""

    def __init__(self, *rows):
        self.board = [[int(x) for x in row] for row in rows]

    def start(self):
        return None

    def candidates(self, r, c):
        box = {self.board[r // 2 * 2 + i][c // 2 * 2 + j] for i, j in product(range(2), repeat=2)}
        return set(range(1, 5)) - set(self.board[r]) - {row[c] for row in self.board} - box

    def next_cell(self):
        best, fewest = None, float("inf")
        for r, row in enumerate(self.board):
            for c, digit in enumerate(row):
                if digit == 0 and (options := len(self.candidates(r, c))) < fewest:
                    best, fewest = (r, c), options
        return best

    def choices(self, state):
        cell = self.next_cell()
        return [(*cell, digit) for digit in sorted(self.candidates(*cell))]

    def extend(self, state, move):
        r, c, self.board[r][c] = move

    def retract(self, state, move):
        self.board[move[0]][move[1]] = 0

    def is_solution(self, state):
        return self.next_cell() is None


class Tour(clew.Problem):
    def __init__(self, places, limit):
        self.miles = {a: {b: math.dist(places[a], places[b]) for b in places} for a in places}
        self.home, self.limit = min(places), limit

    def start(self):
        return (self.home,), 0

    def choices(self, state):
        route, _ = state
        return (town for town in self.miles if town not in route)

    def allows(self, state, town):
        route, miles = state
        return miles + self.miles[route[-1]][town] <= self.limit

    def extend(self, state, town):
        route, miles = state
        return (*route, town), miles + self.miles[route[-1]][town]

    def is_solution(self, state):
        return len(state[0]) == len(self.miles)

    def cost(self, state):
        route, miles = state
        return miles + self.miles[route[-1]][self.home]

    def bound(self, state):
        return state[1]


class Item(NamedTuple):
    name: str
    weight: int


@dataclass
class SubsetSum(clew.Problem):
    items: list
    target: int

    def start(self):
        return 0, 0

    def choices(self, state):
        return [True, False] if state[0] < len(self.items) else []

    def extend(self, state, take):
        at, total = state
        return at + 1, total + self.items[at].weight if take else total

    def is_solution(self, state):
        return state == (len(self.items), self.target)


class MapColoring(clew.Problem):
    def __init__(self, neighbors):
        self.neighbors, self.colors = neighbors, {}

    def start(self):
        return list(self.neighbors)

    def choices(self, regions):
        return "red", "green", "blue"

    def allows(self, regions, color):
        return all(self.colors.get(other) != color for other in self.neighbors[regions[0]])

    def extend(self, regions, color):
        first, *rest = regions
        self.colors[first] = color
        return rest

    def retract(self, regions, color):
        del self.colors[regions[0]]

    def is_solution(self, regions):
        return not regions


STEPS = {"U": (-1, 0), "D": (1, 0), "L": (0, -1), "R": (0, 1)}


class Maze(clew.Problem):
    def __init__(self, *rows):
        self.rows, self.visited = rows, {(0, 0)}

    def start(self):
        return 0, 0

    def choices(self, place):
        return STEPS.keys()

    def moved(self, place, step):
        return tuple(x + dx for x, dx in zip(place, STEPS[step], strict=True))

    def allows(self, place, step):
        r, c = self.moved(place, step)
        inside = 0 <= r < len(self.rows) and 0 <= c < len(self.rows[r])
        return inside and self.rows[r][c] != "#" and (r, c) not in self.visited

    def extend(self, place, step):
        self.visited.add(self.moved(place, step))
        return self.moved(place, step)

    def retract(self, place, step):
        self.visited.remove(self.moved(place, step))

    def is_solution(self, place):
        return self.rows[place[0]][place[1]] == "E"


class Alphametic(clew.Problem):
    def __init__(self, *words):
        self.words, self.letters = words, sorted(set("".join(words)))

    def start(self):
        return {}

    def choices(self, digits):
        if len(digits) == len(self.letters):
            return []
        return [digit for digit in range(10) if digit not in digits.values()]

    def extend(self, digits, digit):
        return {**digits, self.letters[len(digits)]: digit}

    def is_solution(self, digits):
        if len(digits) < len(self.letters):
            return False
        *terms, total = (int("".join(str(digits[x]) for x in word)) for word in self.words)
        return sum(terms) == total


class Brackets(clew.Problem):
    def start(self):
        return ""

    def choices(self, text):
        if text.count("(") < 4:
            yield "("
        if text.count(")") < text.count("("):
            yield ")"

    def extend(self, text, bracket):
        return text + bracket

    def is_solution(self, text):
        return len(text) == 8


class Rota(clew.Problem):
    def start(self):
        self.shifts = defaultdict(int)
        return 0

    def choices(self, day):
        return [name for name in ("Ann", "Bo", "Cy") if self.shifts[name] < 2]

    def extend(self, day, name):
        self.shifts[name] += 1
        return day + 1

    def retract(self, day, name):
        self.shifts[name] -= 1

    def is_solution(self, day):
        return day == 5

    def solution(self, path):
        return self.shifts["Ann"]


class Sliding(clew.Problem):
    revisit = False

    def start(self):
        return 4, 5, 0, 1, 2, 3

    def choices(self, board):
        gap = board.index(0)
        return (at for at in range(6) if abs(at // 3 - gap // 3) + abs(at % 3 - gap % 3) == 1)

    def extend(self, board, at):
        tiles, gap = list(board), board.index(0)
        tiles[at], tiles[gap] = tiles[gap], tiles[at]
        return tuple(tiles)

    def is_solution(self, board):
        return board == (1, 2, 3, 4, 5, 0)


class WordLadder(clew.Problem):
    revisit = False
    words = frozenset(["cold", "cord", "card", "ward", "warm", "word", "worm", "bold"])

    def start(self):
        return "cold"

    def choices(self, word):
        return product(range(len(word)), "abcdlmorw")

    def allows(self, word, change):
        return self.extend(word, change) in self.words

    def extend(self, word, change):
        at, letter = change
        return word[:at] + letter + word[at + 1 :]

    def is_solution(self, word):
        return word == "warm"


class Shrinking(Sliding):
    def extend(self, board, at):
        return super().extend(board, at)[: 6 - (at == 5)]

    def choices(self, board):
        return super().choices(board) if len(board) == 6 else ()

    def is_solution(self, board):
        return board == (1, 2, 3, 4, 5)


TOUR = Tour({"a": (0, 0), "b": (3, 1), "c": (1, 4), "d": (5, 5), "e": (2, 2), "f": (6, 0)}, 19.5)
PUZZLES = [
    example("pegs", "PegSolitaire")(4, (1, 0)),
    example("golomb", "Golomb")(5, 12),
    example("latin_squares", "LatinSquare")(3),
    Sudoku("1000", "0020", "0000", "0004"),
    example("word_squares", "WordSquare")(example("word_squares", "WORDS")),
    SubsetSum([Item(str(weight), weight) for weight in (3, 34, 4, 12, 5, 2)], 9),
    MapColoring({"WA": {"NT", "SA"}, "NT": {"WA", "SA"}, "SA": {"WA", "NT"}, "T": set()}),
    Maze("...#", ".#..", "...E"),
    Alphametic("AB", "BA", "CC"),
    Brackets(),
    Rota(),
    clew.Sequences(
        range(6),
        6,
        allows=lambda q, c: all(c != x and abs(c - x) != len(q) - r for r, x in enumerate(q)),
    ),
    clew.Sequences(
        "abcd",
        range(1, 5),
        accept=lambda s: len(set(s)) == len(s) and all(x < y for x, y in pairwise(s)),
    ),
]


@pytest.mark.parametrize("problem", PUZZLES, ids=lambda problem: type(problem).__name__)
def test_it_compiles(problem):
    assert_compiles(problem)


@pytest.mark.parametrize(
    "problem",
    [
        TOUR,
        example("seating", "Seating")(*(example("seating", x) for x in ("AGES", "FEUDS"))),
        Sliding(),
        WordLadder(),
    ],
    ids=["floats", "tuples", "moves", "letters"],
)
def test_costs_compile(problem):
    search = clew.Search(problem, engine="compiled", workers=2)
    assert repr(search.best()) == repr(clew.best(problem, engine="python"))
    assert search.stats.walker == "compiled"


def test_states_whose_length_changes_compile():
    search = clew.Search(Shrinking(), engine="compiled")
    assert search.best() == clew.best(Shrinking(), engine="python")
    assert search.stats.walker == "compiled"


class Apart(clew.Problem):
    """Orders of some multiples, with no two neighbors side by side."""

    def __init__(self, choose):
        self.choose = choose

    def start(self):
        return {7 * x for x in range(1, 8)}, -7

    def choices(self, state):
        return self.choose(state[0]) if state[1] else []

    def allows(self, state, x):
        return abs(x - state[1]) != 7

    def extend(self, state, x):
        return state[0] - {x}, x

    def is_solution(self, state):
        return not state[0]


def yielded(left):
    for x in left:
        if x:
            yield x


@pytest.mark.parametrize(
    "choose", [lambda left: left, lambda left: [x for x in left if x], yielded]
)
def test_a_count_takes_a_set_in_any_order(choose):
    problem = Apart(choose)
    build = Build(problem, keeps=False)
    walkers = [Compiled(build), Interpreter(problem, build.space)]
    task, total = None, 0
    for walker in cycle(walkers):  # Each must take up what the other left.
        outcome = walker.work(task, Orders(nodes=37))
        task, total = outcome.rest, total + outcome.count
        assert not outcome.error
        if not task:
            break
    assert total == clew.count(problem, engine="compiled") == 646  # OEIS A002464
    assert [*clew.solutions(problem, engine="compiled")] == [
        *clew.solutions(problem, engine="python")
    ]


def test_a_cost_keeps_its_type():
    class Halved(SubsetSum):
        def cost(self, state):
            return state[1] if state[1] > 5 else state[1] / 2

    problem = Halved([Item(str(weight), weight) for weight in (3, 4, 5)], 7)
    assert repr(clew.best(problem, engine="compiled").cost) == "7"


def test_a_bound_may_be_infinite():
    class Pruned(SubsetSum):
        def cost(self, state):
            return state[1]

        def bound(self, state):
            return math.inf if state[1] > self.target else state[1]

    problem = Pruned([Item(str(weight), weight) for weight in (3, 34, 4, 12, 5, 2)], 9)
    assert repr(clew.best(problem, engine="compiled")) == repr(clew.best(problem, engine="python"))
