"""Random problems whose paths meet, given by tables so that they all share their compiled code."""

import random

import clew

DEPTH, WIDTH, WAYS = 7, 6, 3
CELLS = (DEPTH + 1) * WIDTH


class Layered(clew.Problem):
    """Each state leads to up to three in the next layer, and some are solutions."""

    def __init__(self, seed, merge=False):
        generator = random.Random(seed)
        self.merge = merge

        def table(size, values):
            # Ending with the extremes gives every table the same range.
            return [generator.choice(values) for _ in range(size)] + [min(values), max(values)]

        self.to = table(CELLS * WAYS, range(WIDTH))
        self.open = table(CELLS * WAYS, [0, 1, 1, 1])
        self.goal = table(CELLS, [0] * 9 + [1])
        self.price = table(CELLS * WAYS, range(-3, 4))

    def start(self):
        return 0, 0

    def choices(self, state):
        return range(WAYS if state[0] < DEPTH else 0)

    def edge(self, state, way):
        return (state[0] * WIDTH + state[1]) * WAYS + way

    def allows(self, state, way):
        return self.open[self.edge(state, way)]

    def extend(self, state, way):
        return state[0] + 1, self.to[self.edge(state, way)]

    def is_solution(self, state):
        return self.goal[state[0] * WIDTH + state[1]] or (state[0] == DEPTH and state[1] < 4)


class Weighted(Layered):
    def weight(self, state, way):
        return self.price[self.edge(state, way)] + 3


class Priced(Layered):
    """Costs are small and of both signs, so that many tie."""

    def start(self):
        return 0, 0, 0

    def extend(self, state, way):
        return (*super().extend(state, way), state[2] + self.price[self.edge(state, way)])

    def cost(self, state):
        return state[2]


class Bounded(Priced):
    def bound(self, state):
        return state[2] - 3 * (DEPTH - state[0])


class Lattice(clew.Problem):
    """Words of a given length whose digits have a given sum."""

    merge = True

    def __init__(self, length, base, total):
        self.length, self.base, self.total = length, base, total

    def start(self):
        return 0, 0

    def choices(self, state):
        return range(self.base if state[0] < self.length else 0)

    def extend(self, state, digit):
        return state[0] + 1, state[1] + digit

    def is_solution(self, state):
        return state == (self.length, self.total)


class Subsets(clew.Problem):
    """Orders of n things. Its levels are as wide as the binomial coefficients."""

    def __init__(self, n, merge=True):
        self.full, self.merge = (1 << n) - 1, merge

    def start(self):
        return 0

    def choices(self, used):
        return clew.bits(self.full & ~used)

    def extend(self, used, bit):
        return used | bit

    def is_solution(self, used):
        return used == self.full
