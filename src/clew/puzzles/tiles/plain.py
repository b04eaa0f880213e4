"""Edge-matching tiles by backtracking, as in a textbook. Copy this file, and run it."""

import clew

TOP, RIGHT, BOTTOM, LEFT = range(4)
Piece = tuple[int, int]  # a tile's place in the list, and its quarter turns clockwise
Laid = tuple[Piece, ...]


class Tiles(clew.Problem):
    """Lay square tiles in rows, each turned any way, so that touching edges match.

    A tile is four numbers, clockwise from the top, and 3 matches -3. The state is the pieces laid
    so far, in reading order, and a choice is the next.
    """

    def __init__(self, tiles: list[tuple[int, ...]], columns: int) -> None:
        self.tiles, self.columns = tiles, columns

    def start(self) -> Laid:
        return ()

    def choices(self, laid: Laid) -> list[Piece]:
        used = [tile for tile, _ in laid]
        spare = [tile for tile in range(len(self.tiles)) if tile not in used]
        return [(tile, turns) for tile in spare for turns in range(4)]

    def allows(self, laid: Laid, piece: Piece) -> bool:
        """It must match the piece above it and the one to its left, where there are such."""
        row, column = divmod(len(laid), self.columns)
        if row and not self.match(self.edge(laid[-self.columns], BOTTOM), self.edge(piece, TOP)):
            return False
        return column == 0 or self.match(self.edge(laid[-1], RIGHT), self.edge(piece, LEFT))

    def extend(self, laid: Laid, piece: Piece) -> Laid:
        return (*laid, piece)

    def is_solution(self, laid: Laid) -> bool:
        return len(laid) == len(self.tiles)

    def edge(self, piece: Piece, side: int) -> int:
        tile, turns = piece
        return self.tiles[tile][(side - turns) % 4]

    def match(self, edge: int, other: int) -> bool:
        return edge == -other


if __name__ == "__main__":
    four = Tiles([(5, 1, 2, 6), (-1, 7, 8, 3), (4, 9, 9, -2), (-3, 7, 5, -4)], columns=2)
    print(clew.solve(four))  # ((0, 0), (1, 3), (2, 1), (3, 0))
