"""Writes random hook code. Loops are short and products have a small factor, so it ends."""

import math
import textwrap
from dataclasses import dataclass, field

EDGES = sorted(
    {
        sign * ((1 << power) + step)
        for power in (0, 2, 16, 24, 30, 31, 32, 62, 63, 64, 126, 127)
        for step in (-2, -1, 0, 1)
        for sign in (1, -1)
    }
)
SCOPE = {
    "TABLE": [5, 3, 8, 1, 9, 2, 7],
    "ROWS": [(1, 2), (0, 7), (3, 3)],
    "MAP": {1: 4, 9: 0, 3: 2},
    "WORDS": ["a", "", "abc", "ba"],
    "math": math,
}


@dataclass
class Theme:
    """More variables, with ways to read and change them."""

    start: str = ""
    numbers: list = field(default_factory=list)
    items: list = field(default_factory=list)
    statements: list = field(default_factory=list)


class Writer:
    def __init__(self, random, constants, theme=None):
        self.random, self.constants, self.theme = random, constants, theme or Theme()
        self.names = ["a", "b", "x", "y"]

    def pick(self, *options):
        return self.random.choice(options)

    def fill(self, templates, depth):
        """One of the templates, with each hole written in by the method that it names."""
        writer = self

        class Holes(dict):
            def __missing__(self, name):
                return getattr(writer, name)(depth - 1)

        return self.random.choice(templates).format_map(Holes())

    def name(self, depth):
        return self.random.choice(self.names)

    def variable(self, depth):
        return self.pick("x", "y")

    def constant(self, depth):
        return f"({self.random.choice(self.constants)})"

    def digit(self, depth):
        return self.pick("0", "1", "2", "3", "5", "8")

    def factor(self, depth):
        return self.pick("a", "b", self.digit(depth), self.digit(depth), self.constant(depth))

    def shift(self, depth):
        return self.fill(["{digit}", "{digit}", "31", "32", "63", "64", "({number} % 70)"], depth)

    def few(self, depth):
        return self.fill(["({number} & 3)", "({number} % 5)", "({name} % 3)", "2"], depth)

    def operator(self, depth):
        return self.pick("+", "-", "&", "|", "^")

    def relation(self, depth):
        return self.pick("<", "<=", "==", "!=", ">", ">=")

    def number(self, depth):
        if depth <= 0:
            return self.name(depth)
        return self.fill(NUMBERS + self.theme.numbers * 2, depth)

    def test(self, depth):
        return self.fill(TESTS if depth > 0 else TESTS[:3], depth)

    def items(self, depth):
        return self.fill(ITEMS + self.theme.items, depth)

    def item(self, depth):
        """A number that may use the variable of the loop around it."""
        return self.fill(["i", "(i {operator} {number})", "(i * {factor})"], depth)

    def block(self, depth, looping=False):
        lines = [self.statement(depth, looping) for _ in range(self.random.randint(1, 3))]
        if self.random.random() < 0.3:
            exits = [f"return {self.number(1)}", *["break", "continue"] * looping]
            exit = self.random.choice(exits)
            lines.insert(self.random.randint(0, len(lines)), f"if {self.test(1)}: {exit}")
        return textwrap.indent("\n".join(lines), "    ")

    def statement(self, depth, looping=False):
        kind = self.pick("if", "for", "while", "simple", "simple") if depth > 0 else "simple"
        if kind == "simple":
            return self.fill(STATEMENTS + self.theme.statements * 2, 3)
        if kind == "if":
            head = f"if {self.test(2)}:"
        elif kind == "for":
            head = f"for {self.variable(0)} in {self.fill(ITEMS, 2)}:"
        else:
            going = self.pick(f"n{depth}", f"n{depth} and {self.test(1)}", "True")
            head = f"n{depth} = {self.few(2)}\nwhile {going}:\n    n{depth} -= 1"
            head += f"\n    if n{depth} < 0: break" * (going == "True")
        otherwise = f"\nelse:\n{self.block(depth - 1, looping)}" if self.pick(0, 0, 1) else ""
        return f"{head}\n{self.block(depth - 1, looping or kind != 'if')}{otherwise}"

    def function(self):
        """Statements that return a number, given `a` and `b`."""
        lines = [f"x, y, t = {self.pick('a', '0', 'True')}, {self.pick('b', '1')}, (a, b)"]
        lines += [self.theme.start]
        lines += [self.statement(2) for _ in range(self.random.randint(0, 3))]
        result = self.fill(["{number}", "({number} ^ x) + y", "{number} & 1023", "x & y & 255"], 4)
        return "\n".join([*lines, f"return {result}"])


NUMBERS = [
    *["({number} {operator} {number})", "({number} {operator} {constant})", "{name}"] * 3,
    *("({number} * {factor})", "({number} // {factor})", "({number} % {factor})"),
    *("({number} << {shift})", "({number} >> {shift})", "(1 << {name} % 67)", "(-{number})"),
    *("(~(+{number}))", "abs({number})", "({number}).bit_count()", "({number}).bit_length()"),
    *("({number} & ({number} >> 1 | 5))", "({number} << {digit} & abs({name}))", "{test}"),
    *("({number} if {test} else {number})", "({number} or {number})", "({name} and {digit})"),
    *("min({number}, {number})", "max({number}, {constant})", "divmod({number}, 7)[{few} % 2]"),
    *("TABLE[{number} % 9 - 4]", "ROWS[{few} - 2][{name} & 1]", "MAP.get({few}, {number})"),
    *("t[{name} & 1]", "({number}, {number}, 4)[{number} % 3]", "({factor} ** {few})"),
    *("sum({item} for i in {items})", "max(({item} for i in {items} if {test}), default=0)"),
    *("next((i for i in {items} if i {relation} {name}), {name})", "(lambda i: {item})({name})"),
]
TESTS = [
    *("({number} {relation} {number})", "({number} {relation} {constant})", "({number} & 1 == 0)"),
    *("({test} and {test})", "({test} or {test})", "(not {number})", "({test} ^ {test})"),
    *("({digit} < {number} <= {number})", "({number} in (1, 2, {name}))", "({number} in MAP)"),
    *("(t {relation} ({number}, {name}))", "any({item} > {name} for i in {items})"),
    "({number} in range({few}, 9, 2))",
]
ITEMS = [
    *("range({few})", "range({few})", "range({few}, 0, -1)", "range(3)", "(1, 2, 4)"),
    *("({name}, {number})", "t", "ROWS[{name} % 3]", "(i for i in range({few}) if {test})"),
]
STATEMENTS = [
    *["{variable} = {number}", "{variable} {operator}= {number}"] * 2,
    *("x, y = y, {number}", "{variable} = {digit}", "t = {number}, t[0]", "x, y = t"),
    "{variable} = {test}",
]
THEMES = {
    "lists": Theme(
        "u, v, g, s = [a, 1, 2], [], [[b], [2, 3]], (1,)",
        numbers=[
            *("u[{few} - 2]", "len(v)", "sum(g[{name} & 1])", "len(s)", "s[-1]", "u.count({name})"),
            *("sum(i * j for j, i in enumerate({items}))", "[{item} for i in {items}][0]"),
        ],
        items=["u", "v", "s", "g[{name} & 1]", "u[{few} :: -1]", "sorted(u)", "reversed(v)"],
        statements=[
            *(
                "u[{few} - 2] = {number}",
                "v.append({number})",
                "x = v.pop() if v else y",
                "u, v = v + u[:3], u",
            ),
            *(
                "g[{name} & 1] = u",
                "g[0], g[1] = g[1], [{name}]",
                "g[-1].append({name})",
                "u.sort()",
            ),
            *(
                "s = (*s[:4], {number})",
                "s = t",
                "v = [{item} for i in {items}][:9]",
                "v.insert({few}, y)",
            ),
        ],
    ),
    "sets and dicts": Theme(
        "s, z, d = {a, 1}, frozenset((b,)), {1: a}",
        numbers=[
            *("len(s)", "sum(z)", "({name} in s)", "(s {relation} z)", "max(s & z, default=2)"),
            *("d.get({few}, {name})", "d[{few}]", "sum(i > {name} for i in s ^ z)", "len(d)"),
            "sum(i * j for j, i in enumerate(d.values()))",
        ],
        items=["sorted(s)", "d", "d.values()"],
        statements=[
            *("s.add({number})", "s.discard({name})", "z |= {{{few}}}", "s -= z", "s = s | z"),
            *(
                "z = frozenset({item} for i in {items})",
                "d[{few}] = {number}",
                "x = d.pop({few}, y)",
            ),
            *("d = {{**d, {name}: y}}", "s ^= {{{few}, {name}}}"),
        ],
    ),
    "None and strings": Theme(
        "m, n, w, k = None, None, 'ab', [None, 'c']",
        numbers=[
            *("(m[1] if m else {name})", "(m is None)", "(m == t)", "(n is None)", "(n or 3)"),
            *("(n == {name})", "len(w)", "ord(w[{few} - 2])", "(w {relation} WORDS[{few} - 1])"),
            *("(w in WORDS)", "(k[{name} & 1] == WORDS[{few} - 1])", "bool(k[0])", "w.count('a')"),
        ],
        items=["(m or ())", "map(ord, w)"],
        statements=[
            *(
                "m = None",
                "m = {number}, {name}",
                "m = t if {test} else m",
                "n = {number}",
                "n = None",
            ),
            *("w = WORDS[{few} - 1]", "w = w[:3] + 'abc'[{name} % 3]", "w = w[{few} :]"),
            *("k[{name} & 1] = WORDS[{few} - 1]", "k.reverse()"),
        ],
    ),
    "floats": Theme(
        "f, h = 0, math.inf",
        numbers=[
            *("(f {relation} {number})", "(h {relation} {name})", "int(f * 64)", "math.floor(f)"),
            *("(h if h < math.inf else {name})", "bool(f)", "(f / 3 {relation} h)"),
        ],
        statements=[
            *(
                "f += {name}",
                "f = f * 0.1 - {digit}",
                "f = {few} / {factor}",
                "f = {number}",
                "f = -f",
            ),
            *("h = min(h, {number})", "h += {digit}", "h = math.inf", "f = max(f, 0.5)"),
        ],
    ),
}
