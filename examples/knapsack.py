"""Branch and bound: pack the most valuable knapsack."""

import clew


class Knapsack(clew.Problem):
    def __init__(self, capacity, items):
        self.capacity = capacity
        self.items = sorted(items, key=lambda item: item[1] / item[0], reverse=True)

    def start(self):
        return 0, self.capacity, 0  # the next item, the room left, the value packed

    def choices(self, state):
        at, room, _ = state
        return (1, 0) if self.items[at][0] <= room else (0,)

    def extend(self, state, take):
        at, room, packed = state
        weight, value = self.items[at]
        return at + 1, room - take * weight, packed + take * value

    def is_solution(self, state):
        return state[0] == len(self.items)

    def cost(self, state):
        return -state[2]

    def bound(self, state):
        """No packing beats filling the room with the densest item left."""
        at, room, packed = state
        weight, value = self.items[at]
        return -(packed + room * value // weight)

    def solution(self, path):
        return [item for item, take in zip(self.items, path, strict=True) if take]


if __name__ == "__main__":
    weights_and_values = [(23, 92), (31, 57), (29, 49), (44, 68), (53, 60), (38, 43), (63, 67)]
    packing, cost = clew.best(Knapsack(165, weights_and_values))
    print(packing, "is worth", -cost)
