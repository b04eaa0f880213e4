"""Solve a Futoshiki puzzle on a NumPy grid."""

import random

import numpy as np

N = 7


def make_signs(seed, count):
    rng = random.Random(seed)
    rows = rng.sample(range(N), N)
    cols = rng.sample(range(N), N)
    hidden = {(r, c): (rows[r] + cols[c]) % N for r in range(N) for c in range(N)}
    pairs = [((r, c), (r, c + 1)) for r in range(N) for c in range(N - 1)]
    pairs += [((r, c), (r + 1, c)) for r in range(N - 1) for c in range(N)]
    return [(a, b) if hidden[a] < hidden[b] else (b, a) for a, b in rng.sample(pairs, count)]


def possible(grid, signs, row, col, value):
    if value in grid[row, :] or value in grid[:, col]:
        return False
    for small, large in signs:
        if small == (row, col) and 0 < grid[large] < value:
            return False
        if large == (row, col) and grid[small] > value:
            return False
    return True


def solve(grid, signs):
    empty = np.argwhere(grid == 0)
    if len(empty) == 0:
        return True
    row, col = empty[0]
    for value in range(1, N + 1):
        if possible(grid, signs, row, col, value):
            grid[row, col] = value
            if solve(grid, signs):
                return True
            grid[row, col] = 0
    return False


if __name__ == "__main__":
    puzzle = np.zeros((N, N), dtype=int)
    if solve(puzzle, make_signs(7, 28)):
        print(puzzle)
    else:
        print("No solution")
