"""Bit masks: place 1, 1, 2, 2, ... n, n so that k numbers lie between the two k's."""

from dataclasses import dataclass

import clew


@dataclass
class Langford(clew.Problem):
    n: int

    def start(self):
        return self.n, (1 << 2 * self.n) - 1  # the number to place, and the free slots

    def choices(self, state):
        k, free = state
        return clew.bits(free & (free >> (k + 1)))

    def extend(self, state, slot):
        k, free = state
        return k - 1, free ^ slot ^ (slot << (k + 1))

    def is_solution(self, state):
        return state[0] == 0

    def solution(self, path):
        row = [0] * 2 * self.n
        for k, slot in zip(range(self.n, 0, -1), path, strict=True):
            row[slot.bit_length() - 1] = row[slot.bit_length() + k] = k
        return row


if __name__ == "__main__":
    print(clew.solve(Langford(4)))
    print(clew.count(Langford(11)) // 2, "for 11, apart from reversals")
