"""Writes random hook code. Loops are short and products have a small factor, so it ends."""

import textwrap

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
}


class Writer:
    def __init__(self, random, constants, heap):
        self.random, self.constants, self.heap = random, constants, heap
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
        return self.fill(NUMBERS + HEAP_NUMBERS * self.heap, depth)

    def test(self, depth):
        return self.fill(TESTS if depth > 0 else TESTS[:3], depth)

    def items(self, depth):
        return self.fill(ITEMS + HEAP_ITEMS * self.heap, depth)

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
            return self.fill(STATEMENTS + HEAP_STATEMENTS * self.heap, 3)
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
        lines += ["u, v, g, s = [a, 1, 2], [], [[b], [2, 3]], (1,)"] * self.heap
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
HEAP_NUMBERS = [
    *("u[{few} - 2]", "len(v)", "sum(g[{name} & 1])", "len(s)", "s[-1]", "u.count({name})"),
    *("sum(i * j for j, i in enumerate({items}))", "[{item} for i in {items}][0]"),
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
HEAP_ITEMS = ["u", "v", "s", "g[{name} & 1]", "u[{few} :: -1]", "sorted(u)", "reversed(v)"]
STATEMENTS = [
    *["{variable} = {number}", "{variable} {operator}= {number}"] * 2,
    *("x, y = y, {number}", "{variable} = {digit}", "t = {number}, t[0]", "x, y = t"),
    "{variable} = {test}",
]
HEAP_STATEMENTS = [
    *(
        "u[{few} - 2] = {number}",
        "v.append({number})",
        "x = v.pop() if v else y",
        "u, v = v + u[:3], u",
    ),
    *("g[{name} & 1] = u", "g[0], g[1] = g[1], [{name}]", "g[-1].append({name})", "u.sort()"),
    *("s = (*s[:4], {number})", "s = t", "v = [{item} for i in {items}][:9]", "v.insert({few}, y)"),
]
