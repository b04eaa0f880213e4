"""Seeded problems that mean the same, a graph's colorings, written in many styles.

A style says where the board lives, what it is made of, how the hooks reach it, what a choice is,
and how the next vertex is picked. Each is correct, so each must get the answers of the plain walk.
"""

import array
import functools
import itertools
import random
import types
import weakref
from collections import Counter, OrderedDict, defaultdict, deque
from dataclasses import dataclass
from typing import NamedTuple

import numpy

import clew

COLORS = 3


class Style(NamedTuple):
    board: str
    home: str
    choice: str
    pick: str
    extra: str


# For each kind of board: how to make it, color a vertex, clear it, and test for a color.
BOARDS = {
    "list": ("[-1] * N", "{b}[v] = c", "{b}[v] = -1", "{r}[u] == c"),
    "overwritten": ("[-1] * N", "{b}[v] = c", "pass", "u in done and {r}[u] == c"),
    "dict": ("{}", "{b}[v] = c", "del {b}[v]", "{r}.get(u) == c"),
    "ordered": ("OrderedDict()", "{b}[v] = c", "{b}.popitem()", "{r}.get(u) == c"),
    "set": ("set()", "{b}.add((v, c))", "{b}.remove((v, c))", "(u, c) in {r}"),
    "counter": ("Counter()", "{b}[v, c] += 1", "{b}[v, c] -= 1", "{r}[u, c] > 0"),
    "default": ("defaultdict(list)", "{b}[c].append(v)", "{b}[c].pop()", "u in {r}[c]"),
    "tallies": ("{}", "{b}[v, c] = {b}.get((v, c), 0) + 1", "{b}[v, c] -= 1", "{r}.get((u, c))"),
    "buckets": ("{}", "{b}.setdefault(c, []).append(v)", "{b}[c].pop()", "u in {r}.get(c, ())"),
    "pool": ("[*PAIRS]", "{b}.remove((v, c))", "{b}.append((v, c))", "(u, c) not in {r}"),
    "deque": ("deque()", "{b}.append((v, c))", "{b}.pop()", "(u, c) in {r}"),
    "nested": ("[set() for _ in range(3)]", "{b}[c].add(v)", "{b}[c].discard(v)", "u in {r}[c]"),
    "bytes": ("bytearray(N)", "{b}[v] = c + 1", "{b}[v] = 0", "{r}[u] == c + 1"),
    "array": ("array.array('i', [-1] * N)", "{b}[v] = c", "{b}[v] = -1", "{r}[u] == c"),
    "numpy": ("numpy.zeros((N, 3), int)", "{b}[v, c] = 1", "{b}[v, c] = 0", "{r}[u, c] == 1"),
    "objects": ("[Cell() for _ in range(N)]", "{b}[v].c = c", "{b}[v].c = -1", "{r}[u].c == c"),
    "slots": ("[Slot() for _ in range(N)]", "{b}[v].c = c", "{b}[v].c = -1", "{r}[u].c == c"),
    "opaque": ("Opaque()", "{b}.send((v, c))", "{b}.send((v, -1))", "{r}.send(u) == c"),
    "huge": ("[-1] * 30_000", "{b}[v] = c", "{b}[v] = -1", "{r}[u] == c"),
}
# For each home: code for the module, the class and `__init__`, and how hooks write and read.
HOMES = {
    "field": ("", "", "self.b = {new}", "self.b", "self.b"),
    "alias": ("", "", "self.b = {new}; self.rows = [self.b]", "self.b", "self.rows[0]"),
    "global": ("B = {new}", "", "", "B", "B"),
    "both": ("B = {new}", "", "self.b = B", "self.b", "B"),
    "class": ("", "b = {new}", "", "self.b", "P.b"),
    "closure": ("", "", "b = self.b = {new}; self.get = [lambda: b]", "self.b", "self.get[0]()"),
    "default": ("def get(*, b={new}): return b", "", "", "get()", "get()"),
    "weak": ("", "", "self.b = {new}; self.me = weakref.ref(self)", "self.b", "self.me().b"),
    "id": (
        "",
        "",
        "self.b = {new}; self.t = {{id(self): self.b}}",
        "self.b",
        "self.t[id(self)]",
    ),
    "lazy": ("", "b = functools.cached_property(lambda _: {new})", "", "self.b", "self.b"),
    "cached": ("get = functools.cache(lambda: {new})", "", "", "get()", "get()"),
    "start": ("", "", "", "self.b", "self.b"),
    "view": ("", "", "self.b = {new}; self.t = self.b[:]", "self.b", "self.t"),
}
# For each kind of choice: the choices, and the color that one stands for.
CHOICES = {
    "int": ("range(3)", "choice"),
    "set": ("{'0', '1', '2'}", "int(choice)"),
    "list": ("[[c] for c in range(3)]", "choice[0]"),
    "own": ("self.pots", "choice.color"),
    "token": ("TOKENS", "TOKENS.index(choice)"),
    "bins": ("self.bins", "[pot is choice for pot in self.bins].index(True)"),
    "seeded": ("self.dice.sample(range(3), 3)", "choice"),
}
PICKS = {
    "next": "len(done)",
    "objects": "max(self.cities - {self.city[u] for u in done}, key=lambda x: x.rank).v",
    "drift": "int(max(self.free, key=lambda u: len(ADJ[int(u)])))",
    "shuffled": "self.order[len(done)]",
    "dice": "self.dice.choice([u for u in range(N) if u not in done])",
}
EXTRAS = {
    "none": "pass",
    "tally": "self.calls += 1",
    "memo": "self.memo.setdefault(v, len(ADJ[v]))",
    "rare": "self.most = max(self.most, sum(done[::2]) * (len(done) == N - 1 and c == 2))",
}

SOURCE = """
{module}
class P(clew.Problem):
    {body}
    def __init__(self):
        {init}
        self.pots, self.bins = [Pot(c) for c in range(3)], [[], [], []]
        self.city, self.dice = CITIES, random.Random(1)
        self.cities, self.free = set(CITIES), {{str(v) for v in range(N)}}
        self.calls, self.most, self.memo = 0, 0, {{}}
    def start(self):
        {start}
        self.order = self.dice.sample(range(N), N)
        done = ()
        return done, {pick}
    def choices(self, state):
        return {choices}
    def allows(self, state, choice):
        (done, v), c = state, {color}
        return not any({test} for u in ADJ[v])
    def extend(self, state, choice):
        (done, v), c = state, {color}
        {put}
        {do}
        {extra}
        done = done + (v,)
        return done, {pick} if len(done) < N else 0
    def retract(self, state, choice):
        (done, v), c = state, {color}
        {clear}
        {undo}
    def is_solution(self, state):
        return len(state[0]) == N
    def cost(self, state):
        return sum([u * u % 5 * c for u in range(N) for c in range(3) if {final}])
    def solution(self, path):
        return tuple([c for u in range(N) for c in range(3) if {final}])
"""


class Cell:
    def __init__(self, v=0):
        self.c, self.v, self.rank = -1, v, v % 2


class Slot:
    __slots__ = ("c",)

    def __init__(self):
        self.c = -1


@dataclass
class Pot:
    color: int
    load: int = 0


def opaque():
    """A board that nothing can look into."""

    def keep():
        colors, answer = {}, None
        while True:
            asked = yield answer
            answer = colors.update([asked]) if type(asked) is tuple else colors.get(asked)

    next(board := keep())
    return board


def some_styles(count, seed):
    """Every value of every aspect comes up in turn, in random company."""
    dice = random.Random(seed)
    aspects = [dice.sample([*kinds], len(kinds)) for kinds in (BOARDS, HOMES)]
    columns = map(itertools.cycle, aspects)
    for board, home, _ in zip(*columns, range(count), strict=False):
        plain = dice.random() < 0.4  # so that many compile
        choice, pick = (dice.choice([*kinds][: 1 if plain else None]) for kinds in (CHOICES, PICKS))
        board = "numpy" if home == "view" else board
        yield Style(board, home, choice, pick, dice.choice([*EXTRAS]))


def maker(style, seed=0, size=7):
    """A function that makes the problem, each time in a new module with new globals."""
    dice = random.Random(seed)
    edges = [(a, b) for a in range(size) for b in range(a) if dice.random() < 0.3]
    neighbors = [[a + b - v for a, b in edges if v in (a, b)] for v in range(size)]
    cities, tokens = [Cell(v) for v in range(size)], [object() for _ in range(COLORS)]
    new, put, clear, test = BOARDS[style.board]
    module, body, init, written, read = (part.format(new=new) for part in HOMES[style.home])
    changes = {
        "own": ("choice.load += 1", "choice.load -= 1"),
        "bins": ("choice.append(v)", "choice.pop()"),
        "drift": ("self.free.remove(str(v))", "self.free.add(str(v))"),
    }
    steps = [changes[kind] for kind in (style.choice, style.pick) if kind in changes]
    source = SOURCE.format(
        module=module,
        body=body,
        init=init,
        start=f"self.b = {new}" * (style.home == "start"),
        pick=PICKS[style.pick],
        choices=CHOICES[style.choice][0],
        color=CHOICES[style.choice][1],
        put=put.format(b=written),
        clear=clear.format(b=written),
        test=test.format(r=read),
        final=test.format(r=read).replace("u in done and ", ""),
        do="; ".join(do for do, _ in steps),
        undo="; ".join(undo for _, undo in steps),
        extra=EXTRAS[style.extra],
    )

    def make():
        scope = types.ModuleType("styled")
        tools = [array, functools, numpy, random, weakref, clew, Cell, Slot, Pot]
        tools += [Counter, OrderedDict, defaultdict, deque]
        vars(scope).update({tool.__name__: tool for tool in tools}, Opaque=opaque)
        vars(scope).update(N=size, ADJ=neighbors, CITIES=cities, TOKENS=tokens)
        scope.PAIRS = [*itertools.product(range(size), range(COLORS))]
        exec(compile(source, "<style>", "exec"), vars(scope))
        return scope.P()

    return make


def walk(p):
    """Each solution with its cost, by the walk in the manual, on the object itself."""

    def below(state, path):
        if p.is_solution(state):
            yield p.solution(path), p.cost(state)
            return
        for choice in list(p.choices(state)):
            if p.allows(state, choice):
                yield from below(p.extend(state, choice), (*path, choice))
                p.retract(state, choice)

    return list(below(p.start(), ()))
