"""Solve an edge-matching puzzle of square tiles that may be rotated."""

import random

SIZE = 6
COLORS = "ABCDEFGH"
TOP, RIGHT, BOTTOM, LEFT = range(4)


class Tile:
    def __init__(self, number, edges):
        self.number = number
        self.edges = edges

    def rotate(self):
        self.edges = self.edges[-1:] + self.edges[:-1]


def make_tiles(seed):
    rng = random.Random(seed)
    lines = range(SIZE + 1)
    across = [[rng.choice(COLORS) for _ in lines] for _ in lines]
    down = [[rng.choice(COLORS) for _ in lines] for _ in lines]
    tiles = []
    for r in range(SIZE):
        for c in range(SIZE):
            edges = [across[r][c], down[r][c + 1], across[r + 1][c], down[r][c]]
            tile = Tile(len(tiles) + 1, edges)
            for _ in range(rng.randrange(4)):
                tile.rotate()
            tiles.append(tile)
    rng.shuffle(tiles)
    return tiles


def fits(board, row, col, tile):
    if row > 0 and board[row - 1][col].edges[BOTTOM] != tile.edges[TOP]:
        return False
    if col > 0 and board[row][col - 1].edges[RIGHT] != tile.edges[LEFT]:
        return False
    return True


def solve(board, tiles, position):
    if not tiles:
        return True
    row, col = divmod(position, SIZE)
    for i in range(len(tiles)):
        tile = tiles.pop(i)
        for _ in range(4):
            if fits(board, row, col, tile):
                board[row][col] = tile
                if solve(board, tiles, position + 1):
                    return True
                board[row][col] = None
            tile.rotate()
        tiles.insert(i, tile)
    return False


def main():
    board = [[None] * SIZE for _ in range(SIZE)]
    if solve(board, make_tiles(4), 0):
        for row in board:
            print("  ".join(f"{t.number:2}:{''.join(t.edges)}" for t in row))
    else:
        print("No solution")


if __name__ == "__main__":
    main()
