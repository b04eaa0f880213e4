"""Writes a recursive program from a seed: a search that chooses, recurses and unchooses.

Each program has a few variables, a way of returning results, and a place where it all lives. Its
lines come from templates, in which

    $X is the variable       $V is one of its items   $U is an item that is the same when undone
    $E is an int             $K is 0, 1 or 2          $B is a truth value       $N is a digit
"""

import random
import re
from typing import NamedTuple

DEPTH = 3  # of the deepest call

NUMBERS = ["$E", "$E", "$E", "$K", "$E * 2**58", "($E - 3) * 10**25", "$E / 4"]
KEYS = [
    *NUMBERS[:6],
    "$E * 8",
    '"abc"[$K]',
    '"ab"[: $K] + str($K)',
    "($K, $E)",
    '("xyz"[$K], $B)',
    "frozenset([$K, $K * 8])",
    "[1, True, 1.0][$K]",
]
ITEMS = [
    *KEYS,
    "$B",
    "$E * 0.1",
    "(None if $B else $E)",
    "($E if $B else $B)",
    "($E if $B else 0.5)",
    '("no" if $B else $E)',
    'f"{depth}:{c}"',
    "(c,) * $K",
    "[c, $E]",
    "{c: $E}",
    "{c * 8, $E}",
    "Point($K, $E)",
    "Pair($K, $E)",
]


class Kind(NamedTuple):
    """What a program may do with one sort of variable. Choices are separated by ` | `."""

    starts: str
    reads: str  # ints
    effects: str  # which last
    changes: str  # by the caller, between calls
    moves: str = ""  # each `do // undo`
    items: list = NUMBERS
    is_rebound: bool = False


KINDS = {
    "count": Kind(
        "0 | 0 | 1 | 2**62 - 20 | -(2**63) + 5 | 10**30 | False",
        "$X % 5",
        "$X += 1 | $X += $E | $X -= $E | $X = $X * 3 + $K | $X ^= 1 << $E % 70 | $X |= $B",
        "$X = 0 | $X += 2**64 | $X = True | $X = -$X",
        "$X += c // $X -= c | $X ^= 1 << c // $X ^= 1 << c",
        is_rebound=True,
    ),
    "best": Kind(
        '0 | 99 | float("inf") | -float("inf") | 2.0',
        "int($X > $E)",
        "$X = min($X, $V) | $X = max($V, $X) | if $U <= $X:\n    $X = $U",
        '$X = float("inf") | $X = 3',
        is_rebound=True,
    ),
    "weight": Kind(
        "0.0 | 0 | -0.0 | 1e16",
        "int($X > 2)",
        "$X += $E * 0.1 | $X = $X / 2 + $K | $X *= -1",
        "$X = 0 | $X += 0.3",
        "$X += c / 10 // $X -= c / 10",
        is_rebound=True,
    ),
    "last": Kind(
        "None",
        "int($X is None)",
        "$X = $V | if $X is None:\n    $X = $V | $X = $P[:] | $X = $P | $X = tuple($P)",
        '$X = None | $X = "again"',
        items=ITEMS,
        is_rebound=True,
    ),
    "text": Kind(
        '"" | "é"',
        'len($X) | $X.count("a") | int($X.endswith("b"))',
        '$X += "abc"[$K] | $X = $X[-3:] + str($E)',
        '$X = "zz" | $X += "ü"',
        '$X += "abcd"[c % 4] // $X = $X[:-1]',
        is_rebound=True,
    ),
    "stack": Kind(
        "[]",
        "len($X) | int($V in $X) | $X.count($V)",
        "$X.append($V) | $X.insert(0, $V) | $X.extend([$V, $V]) | $X.reverse() | del $X[2:]"
        " | if $X:\n    $X[-1] = $V | $X[:] = $X[-2:] + [$V]",
        "$X.clear() | $X.append(None) | $X.extend($X[:1])",
        "$X.append($U) // del $X[-1:]",
        ITEMS,
    ),
    "results": Kind(
        "[] | [] | [[7]] | deque()",
        "len($X) % 3",
        "$X.append($P[:]) | $X.append($P[:]) | $X.append($P) | $X.append(tuple($P))"
        " | $X.append(($E, list($P))) | $X.append(sorted($P)) | $X.append(set($P))"
        " | twice = $P + [c]\n$X.append(twice)\n$X.append(twice)"
        ' | $X.append("".join(map(str, $P))) | $X.append($V)',
        "$X.clear() | $X.append([1.5]) | $X.reverse()",
        items=ITEMS,
    ),
    "counts": Kind(
        "[0] * 3 | [0] * 3 | [2**63 - 9, 0, 1] | [0.0] * 3 | [False] * 3 | [0, 0.5, True]",
        "int($X[$K]) % 7 | int(sum($X)) % 5 | $X.index(max($X))",
        "$X[$K] += 1 | $X[$K] += 1 | $X[-1] += $V | $X[$K] = $V | $X.sort()",
        "$X[0] = 5 | $X.append(0) | $X[1] = 2**70",
        "$X[c % 3] += 1 // $X[c % 3] -= 1"
        " | $X[0], $X[c % 3] = $X[c % 3], $X[0] // $X[0], $X[c % 3] = $X[c % 3], $X[0]",
    ),
    "board": Kind(
        '[[0] * 3 for _ in range(3)] | [[0] * 3] * 3 | [["."] * 3 for _ in range(3)]'
        " | [[None] * 3, [None] * 4, [None] * 5]",
        "int(not $X[$K][$K]) | $X[$K].count(0) | len($X[$K])",
        "$X[$K][$K] = $V | $X[0], $X[2] = $X[2], $X[0] | $X[$K] = $X[$K][:] | $X[$K] = $X[$K]"
        " | $X[$K].append($V)",
        "$X[1] = $X[0] | $X[2][2] = 9 | $X[0] = [1, 2, 3]",
        "$X[depth][c % 3] = $U // $X[depth][c % 3] = 0",
        ITEMS,
    ),
    "seen": Kind(
        "set() | set() | set() | {64, 8, 0} | set(range(20)) - set(range(2, 18))",
        "len($X) | int($V in $X) | int($V not in $X) | [len(str(k)) for k in [*$X, 0]][0]",
        "$X.add($V) | $X.add($V) | $X.discard($V) | $X.update([$V, $V])"
        " | if len($X) > 3:\n    $X.pop()",
        "$X.clear() | $X.add(1000) | $X.update(range(30))",
        "$X.add($U) // $X.discard($U) | $X.add($U) // $X.discard($U) | $X.add($U) // $X.remove($U)",
        KEYS,
    ),
    "frozen": Kind(
        "frozenset() | frozenset([8, 0])",
        "len($X) | int($V in $X)",
        "$X = $X.union([$V]) | $X -= {$V} | $X ^= {$V}",
        "$X = frozenset([16])",
        items=KEYS,
        is_rebound=True,
    ),
    "table": Kind(
        "{} | {} | {2: 0, 1: 0, 0: 0}",
        "len($X) | $X.get($V, 1) | int($V in $X) | sum($X.values()) | [*$X.values(), 0][0]",
        "$X[$V] = $E | $X[$U] = $X.get($U, 0) + 1 | $X.setdefault($V, $E) | $X.pop($V, None)"
        " | if len($X) > 2:\n    $X.popitem()",
        '$X.clear() | $X["new"] = 4 | $X[1] = 2**65',
        "$X[$U] = c // $X.pop($U, 0) | $X[$U] = depth // del $X[$U]",
        KEYS,
    ),
    "tally": Kind(
        'Counter() | Counter("abca") | defaultdict(int)',
        "$X[$V] | len($X) | sum($X.values())",
        "$X[$V] += 1 | $X[$V] += 1 | $X[$V] -= $E | $X.pop($V, 0)",
        "$X.clear() | $X[0] += 3",
        "$X[$U] += 1 // $X[$U] -= 1",
        KEYS,
    ),
    "groups": Kind(
        "defaultdict(list) | defaultdict(list, {0: [5]})",
        "len($X[$V]) | len($X)",
        "$X[$V].append($E) | $X[$V] = $P[:] | $X[$V] = $P",
        "$X[1].append(2) | $X.clear()",
        "$X[$U].append(c) // del $X[$U][-1:]",
        KEYS,
    ),
    "line": Kind(
        "deque() | deque([1, 2])",
        "len($X) | int($V in $X)",
        "$X.append($V) | $X.appendleft($V) | $X.rotate(1) | if $X:\n    $X.popleft()",
        "$X.clear() | $X.append(4)",
        "$X.appendleft($U) // $X and $X.popleft()",
        ITEMS,
    ),
    "thing": Kind(
        "Box() | Box() | Point(1, 2) | Slim(0, 0)",
        "$X.x % 9 | int(not $X.y)",
        "$X.x += 1 | $X.x = max($X.x, $E) | $X.y = $V | $X.y = $P",
        "$X.x = 10**20 | $X.y = None",
        "$X.x += c // $X.x -= c",
        ITEMS,
    ),
    "things": Kind(
        "[Box(), Box(), Box()] | [Box()] * 3 | [Point(k, 0) for k in range(3)]",
        "$X[$K].x | sum(one.x for one in $X) | int($X[0] is $X[$K])",
        "$X[$K].x += 1 | $X[$K].y = $V | $X.reverse() | $X[$K] = $X[$K] | $X[$K].y = $X[$K]",
        "$X[0].x = -4 | $X[1] = $X[2]",
        "$X[c % 3].x += 1 // $X[c % 3].x -= 1",
        ITEMS,
    ),
}


class Result(NamedTuple):
    """How a function makes its result from those of its calls. $R is such a call."""

    leaves: str
    start: str
    gather: str
    end: str = "return got"


RESULTS = [
    Result("return 1 | return $E | return $B | return 2**61 + $E", "got = 0", "got += $R"),
    Result("return $E | return $E / 8", "got = 1", "got = got * 1000 - $R"),
    Result("return $E | return $E * 1.0", 'got = float("inf")', "got = min(got, $R)"),
    Result("return | return None", "pass", "$R", "return"),
    Result("return | return None", "pass", "$R", "pass"),
    Result("return $E % 7 == 3", "pass", "if $R:\n    return True", "return False"),
    Result(
        "return $P[:] if $E % 5 == 1 else None | return $P if $E % 5 == 1 else None",
        "pass",
        "got = $R\nif got is not None:\n    return got",
        "return None",
    ),
    Result("return [[]] | return [$P[:]]", "got = []", "got += [[c] + rest for rest in $R]"),
    Result("return [$I] | return [$I, $I] | return [$P]", "got = []", "got.extend($R)"),
    Result("return {$H}", "got = set()", "got |= $R"),
    Result("return {$H: $I}", "got = {}", "got.update($R)"),
    Result("return $I", "got = []", "got.append($R)"),
    Result('return "ab"[$K % 2] | return str($E)', 'got = ""', "got += $R", 'return f"({got})"'),
    Result("return $E, ()", "got = -99, ()", "a, b = $R\ngot = max(got, (a + c, (c, *b)))"),
    Result(
        "return $E, $I",
        "score, move = -1, None",
        "a, _ = $R\nif a > score:\n    score, move = a, c",
        "return score, move",
    ),
]

YIELDS = "yield $P[:] | yield tuple($P) | yield $P | yield $I | yield $I\nyield $I"
GENERATORS = [
    Result(YIELDS, "pass", "yield from $R", "return"),
    Result(YIELDS, "pass", "for rest in $R:\n    yield c, rest", "return"),
    Result("yield [c]", "pass", "for rest in $R:\n    yield [depth] + rest", "yield [depth]"),
    Result("yield $I\nreturn $E", "got = 0", "got += yield from $R"),
]
# What a caller does with the generator $G. `$S` looks at some of its data, and `$C` changes some.
CONSUMERS = (
    "outcomes.append(list($G)) | outcomes.append(sum(1 for _ in $G)) | outcomes.append(next($G, 0))"
    " | outcomes.extend(islice($G, $N)) | for item in $G:\n    print(item)"
    " | for i, item in enumerate($G):\n    outcomes.append(item)\n    if i == $N:\n        break"
    " | for item in $G:\n    print(item, $S) | for item in $G:\n    outcomes.append(item)\n    $C"
    " | for item in $G:\n    outcomes.append(repr(item))\n    type(item) is list and item.append(7)"
    " | lazy = $G\noutcomes.append(next(lazy, 0))\n$C\noutcomes.extend(lazy)"
)
PRINTS = (
    'print($P) | print(depth, $E, $I) | print(*$P, sep="-", end="; ") | print() | print($A)'
    ' | print(f"{depth:>3} {$E / 4}") | print("at %d" % $E) | print(" " * depth + str($E))'
)
RAISES = (
    'raise Found($P[:]) | raise Found($P) | raise ValueError(f"at {depth}", $E) | raise Found'
    ' | assert depth < 0, "too deep" | $P[9] | 1 // (depth - depth) | {1: 2}[depth + 5]'
)
CHOICES = (
    "range(3) | range(3) | range(depth, 4) | (2, 0, 1) | OPTIONS | OPTIONS | range(WIDTH)"
    " | {8, 0, 1} | sorted({0, 1, 2, 3} - set($P)) | [k for k in range(4) if k != depth]"
)
PRELUDE = """\
from collections import Counter, defaultdict, deque, namedtuple
from dataclasses import dataclass
from itertools import islice
class Found(Exception):
    pass
class Box:
    def __init__(self):
        self.x, self.y = 0, 0
    def __repr__(self):
        return f"Box({self.x})"
@dataclass
class Point:
    x: int
    y: object
@dataclass(slots=True)
class Slim:
    x: int
    y: object
Pair = namedtuple("Pair", "a b")
OPTIONS, WIDTH = [1, 2, 0], 3
outcomes = []"""


class Variable(NamedTuple):
    name: str
    kind: Kind
    home: str  # "global", "outer", "self", "Solver", "argument" or "default"
    item: str
    start: str

    def __str__(self):
        return f"{self.home}.{self.name}" if self.home in ("self", "Solver") else self.name


def indented(lines, levels=1):
    return ["    " * levels + line for text in lines for line in text.split("\n")]


class Writer:
    def __init__(self, seed):
        self.dice = dice = random.Random(seed)
        self.style = dice.choice(["plain", "plain", "nested", "method"])
        self.names = ["go", "other"] if dice.random() < 0.2 else ["go"]
        self.result = dice.choice(RESULTS + GENERATORS)
        self.item, self.key = dice.choice(ITEMS), dice.choice(KEYS)
        self.extra = dice.choice(["", "", "step=1", "*, step=1"])
        self.raises, self.held = dice.random() < 0.2, 0
        self.path = self.variable("path", KINDS["stack"])
        names = dice.sample([*KINDS], dice.randint(1, 3))
        self.variables = [self.variable(name, KINDS[name]) for name in names]
        self.all = [self.path, *self.variables]
        self.readable = [one for one in self.variables if dice.random() < 0.5]

    def pick(self, choices):
        return self.dice.choice(choices.split(" | "))

    def variable(self, name, kind):
        homes = {"plain": [], "nested": ["outer"] * 3, "method": ["self", "self", "Solver"]}
        passed = [] if kind.is_rebound else ["argument", "argument", "default"]
        home = self.dice.choice(["global", *homes[self.style], *passed])
        return Variable(name, kind, home, self.dice.choice(kind.items), self.pick(kind.starts))

    def living(self, *homes):
        return [one for one in self.all if one.home in homes]

    # Expressions

    def fill(self, template, variable=None, nesting=0):
        def expand(match):
            return self.fill(self.meaning(match[1], variable, nesting), variable, nesting + 1)

        return re.sub(r"\$([A-Z])", expand, template)

    def meaning(self, letter, variable, nesting):
        match letter:
            case "X":
                return str(variable)
            case "P":
                return str(self.path)
            case "A":
                return str(self.dice.choice(self.all))
            case "V":
                return variable.item
            case "U":
                return f"item{self.held}"
            case "I":
                return self.item
            case "H":
                return self.key
            case "N":
                return str(self.dice.randint(1, 9))
            case "K":
                return self.pick("(c % 3) | (depth % 3) | ($E % 3)")
            case "B":
                return self.pick("($E % 2 == 0) | ($E > $N) | (c in $P) | (depth < $K)")
            case "R":
                return self.call()
        return self.integer(nesting)

    def integer(self, nesting):
        if nesting < 3 and self.readable and self.dice.random() < 0.3:
            variable = self.dice.choice(self.readable)
            return f"({self.fill(self.pick(variable.kind.reads), variable, nesting + 1)})"
        if nesting < 2 and self.dice.random() < 0.5:
            return self.pick("($E + $E) | ($E - $N) | ($E * $N) | ($E // $N) | max($E, $E)")
        return self.pick("c | c | acc | acc | depth | sum($P) | len($P)")

    def call(self):
        name = "self." * (self.style == "method") + self.dice.choice(self.names)
        passed = [one.name for one in self.living("argument")]
        values = ["depth + 1", "c", self.pick("acc + c | acc * 3 + c | $E"), *passed]
        if self.dice.random() < 0.2:
            pairs = [*zip(["depth", "c", "acc", *passed], values, strict=True)]
            values = [values[0], *(f"{name}={value}" for name, value in reversed(pairs[1:]))]
        if self.extra and self.dice.random() < 0.6:
            values.append("step=step + 1")
        return f"{name}({', '.join(values)})"

    # Statements

    def holding(self, template, variable):
        """Statements that may use one item several times."""
        self.held += 1
        return self.fill("$U = $V\n" * ("$U" in template) + template, variable)

    def sometimes(self, text):
        return "\n".join([self.fill("if $B:"), *indented([text])])

    def effects(self, chance):
        lines = []
        for variable in self.variables:
            if self.dice.random() < chance:
                line = self.holding(self.pick(variable.kind.effects), variable)
                lines.append(self.sometimes(line) if self.dice.random() < 0.3 else line)
        if self.dice.random() < chance / 4:
            lines.append(self.fill(self.pick(PRINTS)))
        return lines

    def loop(self):
        before, after = [self.fill("$P.append(c)")], [self.fill("$P.pop()")]
        for variable in self.variables:
            if variable.kind.moves and self.dice.random() < 0.5:
                do, undo = self.holding(self.pick(variable.kind.moves), variable).rsplit(" // ", 1)
                before, after = [*before, do], [undo, *after]
        middle = [self.fill(self.result.gather)]
        if self.raises and self.dice.random() < 0.6:
            ending = self.pick("except Found: | except (Found, LookupError): | finally:")
            middle = ["try:", *indented(middle), ending, *indented(self.effects(0.5) or ["pass"])]
        guard = self.pick("pass | if c in $P:\n    continue | if $E % 4 == 3:\n    continue")
        cut = self.pick("pass | pass | pass | if $E % 5 == 4:\n    break")
        body = [self.fill(guard), *before, *middle, *after, *self.effects(0.15), self.fill(cut)]
        return [self.fill(f"for c in {self.pick(CHOICES)}:"), *indented(body)]

    def function(self, name):
        parameters = ["self"] * (self.style == "method") + ["depth", "c", "acc"]
        parameters += [one.name for one in self.living("argument")]
        parameters += [f"{one.name}={one.start}" for one in self.living("default")]
        body = [
            f"{word} {one.name}"
            for word, home in [("global", "global"), ("nonlocal", "outer")]
            for one in self.living(home)
            if one.kind.is_rebound
        ]
        leaf = self.effects(0.8)
        if self.raises:
            leaf += [self.fill("if $E % 5 == 2:"), *indented([self.fill(self.pick(RAISES))])]
        leaf.append(self.fill(self.pick(self.result.leaves)))
        leaf += ["return"] * ("return" not in leaf[-1])
        body += ["acc += step"] * bool(self.extra)
        body += [*self.effects(0.3), f"if depth == {DEPTH}:", *indented(leaf)]
        body += [self.result.start, *self.loop(), self.result.end]
        signature = ", ".join(filter(None, [*parameters, self.extra]))
        return ["@clew.fast", f"def {name}({signature}):", *indented(body)]

    def change(self):
        known = [one for one in self.variables if one.home != "default"]
        variable = self.dice.choice(known or [None])
        return self.fill(self.pick(variable.kind.changes), variable) if known else "pass"

    def driver(self):
        """Calls the function a few times, and changes its data in between."""
        reachable = [one for one in self.all if one.home != "default"]
        passed = "".join(f", {one.name}" for one in self.living("argument"))
        name, lines = "self." * (self.style == "method") + "go", []
        for turn in range(self.dice.randint(1, 3)):
            if turn:
                lines.append(self.change())
                lines.append(self.pick("pass | pass | OPTIONS[0] = 3 | OPTIONS.pop() | WIDTH = 2"))
            start = self.pick("0 | 0 | 0 | 1 | -5 | 2**62 | 10**20")
            use = self.pick(CONSUMERS) if self.result in GENERATORS else "outcomes.append($G)"
            use = use.replace("$C", self.change()).replace(
                "$G", f"{name}(0, {turn}, {start}{passed})"
            )
            call = self.fill(use.replace("$S", str(self.dice.choice([*reachable, "WIDTH"]))))
            if self.raises and self.dice.random() < 0.5:
                handler = "except Found as found:\n    outcomes.append(found.args)"
                call = "\n".join(["try:", *indented([call]), handler])
            lines.append(call)
        everything = "".join(f"{one}, " for one in reachable)
        if self.dice.random() < 0.75:  # which shows the order of the sets
            lines.append(f"print({everything}outcomes)")
        return lines

    def starts(self, *homes):
        return [f"{one} = {one.start}" for one in self.living(*homes)]

    def program(self):
        functions = [line for name in self.names for line in self.function(name)]
        lines = [PRELUDE, *self.starts("global", "argument")]
        if self.style == "nested":
            shared = ", ".join(["WIDTH", *(one.name for one in self.living("global"))])
            kept = "".join(f"{one}, " for one in self.living("outer"))
            body = [f"global {shared}", *self.starts("outer"), *functions, *self.driver()]
            lines += ["def solve():", *indented([*body, f"return {kept}go"]), "kept = solve()"]
        elif self.style == "method":
            shared = [f"{one.name} = {one.start}" for one in self.living("Solver")]
            making = ["def __init__(self):", *indented(self.starts("self") or ["pass"])]
            lines += ["class Solver:", *indented([*shared, *making, *functions])]
            lines += ["self = Solver()", *self.driver()]
        else:
            lines += [*functions, *self.driver()]
        return "\n".join(lines) + "\n"


def program(seed):
    return Writer(seed).program()
