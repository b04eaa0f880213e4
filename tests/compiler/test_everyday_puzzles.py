"""Puzzles as people first write them must compile, and need no help from the interpreter."""

import math
from dataclasses import dataclass
from itertools import combinations, pairwise, product
from typing import NamedTuple

import pytest
from differential import assert_compiles

import clew


class PegSolitaire(clew.Problem):
    def __init__(self, rows):
        self.holes = {(r, c) for r in range(rows) for c in range(r + 1)}

    def start(self):
        return frozenset(self.holes - {(1, 0)})

    def choices(self, pegs):
        for r, c in sorted(pegs):
            for dr, dc in [(0, 1), (1, 0), (1, 1), (0, -1), (-1, 0), (-1, -1)]:
                over, to = (r + dr, c + dc), (r + 2 * dr, c + 2 * dc)
                if over in pegs and to in self.holes and to not in pegs:
                    yield (r, c), over, to

    def extend(self, pegs, move):
        start, over, to = move
        return pegs - {start, over} | {to}

    def is_solution(self, pegs):
        return len(pegs) == 1


@dataclass
class Golomb(clew.Problem):
    marks: int
    length: int

    def start(self):
        return (0,)

    def choices(self, ruler):
        return range(ruler[-1] + 1, self.length + 1)

    def allows(self, ruler, mark):
        gaps = [b - a for a, b in combinations((*ruler, mark), 2)]
        return len(set(gaps)) == len(gaps)

    def extend(self, ruler, mark):
        return (*ruler, mark)

    def is_solution(self, ruler):
        return len(ruler) == self.marks


class LatinSquare(clew.Problem):
    def __init__(self, n):
        self.n = n
        self.grid = [[None] * n for _ in range(n)]

    def start(self):
        return 0

    def choices(self, cell):
        r, c = divmod(cell, self.n)
        column = [row[c] for row in self.grid]
        return [x for x in "ABCDEFG"[: self.n] if x not in self.grid[r] and x not in column]

    def extend(self, cell, letter):
        self.grid[cell // self.n][cell % self.n] = letter
        return cell + 1

    def retract(self, cell, letter):
        self.grid[cell // self.n][cell % self.n] = None

    def is_solution(self, cell):
        return cell == self.n**2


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


class Seating(clew.Problem):
    def __init__(self, guests, feuds):
        self.guests, self.feuds = guests, {frozenset(pair) for pair in feuds}

    def start(self):
        return [self.guests[0]]

    def choices(self, table):
        return [guest for guest in self.guests if guest not in table]

    def allows(self, table, guest):
        return frozenset((table[-1], guest)) not in self.feuds

    def extend(self, table, guest):
        return table + [guest]  # noqa: RUF005

    def is_solution(self, table):
        return len(table) == len(self.guests) and self.allows(table, table[0])


class WordSquare(clew.Problem):
    def __init__(self, words):
        self.size, self.starting = len(words[0]), {}
        for word in words:
            for length in range(len(word)):
                self.starting.setdefault(word[:length], []).append(word)

    def start(self):
        return ()

    def choices(self, rows):
        return self.starting.get("".join(row[len(rows)] for row in rows), [])

    def extend(self, rows, word):
        return (*rows, word)

    def is_solution(self, rows):
        return len(rows) == self.size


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


class Sliding(clew.Problem):
    def start(self):
        return (1, 2, 3, 0, 4, 5), 0

    def choices(self, state):
        board, moves = state
        gap = board.index(0)
        near = (at for at in range(6) if abs(at // 3 - gap // 3) + abs(at % 3 - gap % 3) == 1)
        return near if moves < 6 else ()

    def extend(self, state, at):
        tiles, gap = list(state[0]), state[0].index(0)
        tiles[at], tiles[gap] = tiles[gap], tiles[at]
        return tuple(tiles), state[1] + 1

    def is_solution(self, state):
        return state[0] == (1, 2, 3, 4, 5, 0)


TOUR = Tour({"a": (0, 0), "b": (3, 1), "c": (1, 4), "d": (5, 5), "e": (2, 2), "f": (6, 0)}, 19.5)
PUZZLES = [
    PegSolitaire(4),
    Golomb(5, 12),
    LatinSquare(3),
    Sudoku("1000", "0020", "0000", "0004"),
    Seating(["Ann", "Bo", "Cy", "Di", "Ed"], [("Ann", "Bo"), ("Cy", "Di")]),
    WordSquare(["area", "lead", "wall", "lady", "ball", "dear", "yard"]),
    TOUR,
    SubsetSum([Item(str(weight), weight) for weight in (3, 34, 4, 12, 5, 2)], 9),
    MapColoring({"WA": {"NT", "SA"}, "NT": {"WA", "SA"}, "SA": {"WA", "NT"}, "T": set()}),
    Maze("...#", ".#..", "...E"),
    Alphametic("AB", "BA", "CC"),
    Brackets(),
    Sliding(),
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


def test_costs_may_be_floats():
    assert clew.best(TOUR, engine="compiled") == clew.best(TOUR, engine="python")


def test_a_bound_may_be_infinite():
    class Pruned(SubsetSum):
        def cost(self, state):
            return state[1]

        def bound(self, state):
            return math.inf if state[1] > self.target else state[1]

    problem = Pruned([Item(str(weight), weight) for weight in (3, 34, 4, 12, 5, 2)], 9)
    assert repr(clew.best(problem, engine="compiled")) == repr(clew.best(problem, engine="python"))
