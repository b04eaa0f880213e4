"""LeetCode 131: list every way to cut a string into palindromes."""

import clew

SMALL, LARGE = 10, 22  # letters


class Partition(clew.Problem):
    def __init__(self, s):
        self.s = s

    def start(self):
        return self.s

    def choices(self, rest):
        return [rest[:i] for i in range(1, len(rest) + 1)]

    def allows(self, rest, piece):
        return piece == piece[::-1]

    def extend(self, rest, piece):
        return rest[len(piece) :]

    def is_solution(self, rest):
        return not rest


def with_clew(n, **options):
    return len(list(clew.solutions(Partition("a" * n), **options)))


def plain(n):
    found, path = [], []

    def backtrack(rest):
        if not rest:
            found.append(path[:])
            return
        for i in range(1, len(rest) + 1):
            piece = rest[:i]
            if piece == piece[::-1]:
                path.append(piece)
                backtrack(rest[i:])
                path.pop()

    backtrack("a" * n)
    return len(found)
