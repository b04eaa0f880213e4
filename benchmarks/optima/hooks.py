"""The problems as a user writes them. `twins.py` has the same moves and bounds for DIDPPy."""

from optima.instances import nearest

import clew


class Salesman(clew.Problem):
    def __init__(self, d):
        self.d, self.n, self.nearest = d, len(d), nearest(d)
        self.order = [sorted(range(1, self.n), key=row.__getitem__) for row in d]

    def start(self):
        return (1 << self.n) - 2, 0, 0, sum(self.nearest)  # unvisited, city, length, least to come

    def choices(self, state):
        return self.order[state[1]]

    def allows(self, state, city):
        return state[0] >> city & 1

    def extend(self, state, city):
        left, at, length, least = state
        return left ^ 1 << city, city, length + self.d[at][city], least - self.nearest[city]

    def is_solution(self, state):
        return state[0] == 0

    def cost(self, state):
        return state[2] + self.d[state[1]][0]

    def bound(self, state):
        return state[2] + state[3]

    def dominance(self, state):
        return state[:2], (state[2],)


class TimeWindows(Salesman):
    def __init__(self, d, opens, closes):
        super().__init__(d)
        self.opens, self.closes = opens, closes
        self.by_closing = sorted(range(1, self.n), key=closes.__getitem__)

    def start(self):
        return *super().start(), 0  # and the clock

    def choices(self, state):
        return self.by_closing

    def arrival(self, state, city):
        return max(state[4] + self.d[state[1]][city], self.opens[city])

    def allows(self, state, city):
        if not state[0] >> city & 1:
            return False
        now = self.arrival(state, city)
        waiting = (other for other in self.by_closing if state[0] >> other & 1)
        return all(now + self.d[city][other] <= self.closes[other] for other in waiting)

    def extend(self, state, city):
        return *super().extend(state[:4], city), self.arrival(state, city)

    def dominance(self, state):
        return state[:2], (state[2], state[4])


class Knapsack(clew.Problem):
    def __init__(self, capacity, items):
        self.capacity, self.items = capacity, [*items, (1, 0)]

    def start(self):
        return 0, 0, 0  # the next item, and the weight and value so far

    def choices(self, state):
        return True, False

    def allows(self, state, take):
        return not take or state[1] + self.items[state[0]][0] <= self.capacity

    def extend(self, state, take):
        weight, value = self.items[state[0]] if take else (0, 0)
        return state[0] + 1, state[1] + weight, state[2] + value

    def is_solution(self, state):
        return state[0] == len(self.items) - 1

    def cost(self, state):
        return -state[2]

    def bound(self, state):
        weight, value = self.items[state[0]]
        return -state[2] - (self.capacity - state[1]) * value // weight

    def dominance(self, state):
        return state[0], (state[1], -state[2])


class SalesmanWithSets(Salesman):
    """As a newcomer writes it."""

    def start(self):
        return frozenset(range(1, self.n)), 0, 0

    def allows(self, state, city):
        return city in state[0]

    def extend(self, state, city):
        left, at, length = state
        return left - {city}, city, length + self.d[at][city]

    def is_solution(self, state):
        return not state[0]

    def bound(self, state):
        return state[2] + self.nearest[0] + sum(self.nearest[city] for city in state[0])
