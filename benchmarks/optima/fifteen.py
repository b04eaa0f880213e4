"""The 15-puzzle with the board as a tuple: plain IDA*, and three ways to give it to clew."""

import random

import clew

GOAL = tuple(range(16))


def moves(z):
    steps = (-4, z > 3), (4, z < 12), (-1, z % 4 > 0), (1, z % 4 < 3)
    return [z + step for step, possible in steps if possible]


def slide(board, to):
    tiles = list(board)
    z = tiles.index(0)
    tiles[z], tiles[to] = tiles[to], tiles[z]
    return tuple(tiles)


def manhattan(board):
    return sum(abs(i // 4 - t // 4) + abs(i % 4 - t % 4) for i, t in enumerate(board) if t)


def scrambled(steps, seed):
    dice, board, last = random.Random(seed), GOAL, -1
    for _ in range(steps):
        z = board.index(0)
        board, last = slide(board, dice.choice([m for m in moves(z) if m != last])), z
    return board


def plain(start):
    def go(board, made, last, limit):
        left = manhattan(board)
        if made + left > limit:
            return False
        z = board.index(0)
        onward = (to for to in moves(z) if to != last)
        return left == 0 or any(go(slide(board, to), made + 1, z, limit) for to in onward)

    limit = manhattan(start)
    while not go(start, 0, -1, limit):
        limit += 2
    return limit


class Graph(clew.Problem):
    revisit = False

    def __init__(self, board):
        self.board = board

    def start(self):
        return self.board, 0

    def choices(self, state):
        return moves(state[0].index(0))

    def extend(self, state, to):
        return slide(state[0], to), state[1] + 1

    def is_solution(self, state):
        return state[0] == GOAL

    def cost(self, state):
        return state[1]

    def bound(self, state):
        return state[1] + manhattan(state[0])


class Dominated(Graph):
    def dominance(self, state):
        return state[0], (state[1],)


class Tree(Graph):
    """The state also has where the blank was, so as not to move it straight back."""

    revisit = True

    def start(self):
        return self.board, 0, -1

    def allows(self, state, to):
        return to != state[2]

    def extend(self, state, to):
        return *super().extend(state, to), state[0].index(0)
