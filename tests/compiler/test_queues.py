"""Lists that outlive a step, as queues and heaps."""

import bisect
import heapq

from differential import assert_compiles

import clew


class Rota(clew.Problem):
    """Whoever has waited longest takes the next turn."""

    def start(self):
        self.waiting, self.lengths = [1, 2, 3], []
        return 0, (5, 9)

    def choices(self, state):
        return range(self.waiting[0], self.waiting[0] + 2 + bisect.bisect(self.lengths, 1) % 2)

    def allows(self, state, length):
        return length != state[1][0]

    def extend(self, state, length):
        self.waiting.append(self.waiting.pop(0))
        bisect.insort(self.lengths, length)
        ends = list(state[1])
        heapq.heapreplace(ends, ends[0] // 2 + length)
        return state[0] + 1, tuple(ends)

    def retract(self, state, length):
        self.waiting.insert(0, self.waiting.pop())
        self.lengths.remove(length)

    def is_solution(self, state):
        return state[0] == 6


def test_a_queue_and_a_sorted_list_as_fields():
    assert_compiles(Rota())
