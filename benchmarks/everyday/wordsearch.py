"""LeetCode 212: which words are on the board, with a trie of dicts."""

import random

import clew

SMALL, LARGE = 4, 24  # the side of the part of the board that is searched
dice = random.Random(10)
BOARD = [[dice.choice("abc") for _ in range(40)] for _ in range(40)]
WORDS = sorted({"".join(dice.choices("abc", k=11)) for _ in range(20000)})
TRIE = {}
for word in WORDS:
    node = TRIE
    for letter in word:
        node = node.setdefault(letter, {})
    node["$"] = word


class Words(clew.Problem):
    def __init__(self, n):
        self.n, self.seen = n, set()

    def start(self):
        return None, TRIE

    def choices(self, state):
        if state[0] is None:
            return [(r, c) for r in range(self.n) for c in range(self.n)]
        r, c = state[0]
        return [(r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1)]

    def allows(self, state, cell):
        r, c = cell
        return (
            0 <= r < self.n
            and 0 <= c < self.n
            and cell not in self.seen
            and BOARD[r][c] in state[1]
        )

    def extend(self, state, cell):
        self.seen.add(cell)
        return cell, state[1][BOARD[cell[0]][cell[1]]]

    def retract(self, state, cell):
        self.seen.remove(cell)

    def is_solution(self, state):
        return "$" in state[1]

    def solution(self, path):
        return "".join(BOARD[r][c] for r, c in path)


def with_clew(n, **options):
    return set(clew.solutions(Words(n), **options))


def plain(n):
    found, seen = set(), set()

    def dfs(r, c, node):
        if not (0 <= r < n and 0 <= c < n) or (r, c) in seen or BOARD[r][c] not in node:
            return
        node = node[BOARD[r][c]]
        if "$" in node:
            found.add(node["$"])
        seen.add((r, c))
        for a, b in ((r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1)):
            dfs(a, b, node)
        seen.remove((r, c))

    for r in range(n):
        for c in range(n):
            dfs(r, c, TRIE)
    return found
