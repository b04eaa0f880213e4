"""List the orders of 1 to n, from 1, whose neighbors add up to primes, with a cached test."""

from functools import cache

import clew

SMALL, LARGE = 10, 17


@cache
def is_prime(n):
    return n > 1 and all(n % d for d in range(2, int(n**0.5) + 1))


class Chain(clew.Problem):
    def __init__(self, n):
        self.n = n

    def start(self):
        return (1,)

    def choices(self, chain):
        return [x for x in range(2, self.n + 1) if x not in chain and is_prime(chain[-1] + x)]

    def extend(self, chain, x):
        return (*chain, x)

    def is_solution(self, chain):
        return len(chain) == self.n

    def solution(self, path):
        return [1, *path]


def with_clew(n, **options):
    return list(clew.solutions(Chain(n), **options))


def plain(n):
    found = []

    def grow(chain):
        if len(chain) == n:
            found.append(list(chain))
        for x in range(2, n + 1):
            if x not in chain and is_prime(chain[-1] + x):
                grow((*chain, x))

    grow((1,))
    return found
