"""Polyomino tilings by backtracking, as in a textbook. Copy this file, and run it."""

import clew

Shape = frozenset[tuple[int, int]]  # its cells, each a row and a column
Placement = tuple[str, Shape]  # a piece's name, and the cells that it covers
Laid = tuple[Placement, ...]


def placements(shape: Shape, row: int, column: int) -> list[Shape]:
    """Each different way to turn or flip a shape, moved so that its first cell is the given one."""
    found = []
    for _ in range(4):
        shape = frozenset((c, -r) for r, c in shape)
        for form in shape, frozenset((r, -c) for r, c in shape):
            top, left = min(form)
            found.append(frozenset((r - top + row, c - left + column) for r, c in form))
    return list(dict.fromkeys(found))


class Polyomino(clew.Problem):
    """Cover a board with pieces, each used at most once.

    The state is the placements so far, and a choice is one that covers the first empty cell.
    """

    def __init__(self, board: Shape, pieces: dict[str, Shape]) -> None:
        self.board, self.pieces = board, pieces

    def start(self) -> Laid:
        return ()

    def choices(self, laid: Laid) -> list[Placement]:
        first = min(self.empty(laid), default=(0, 0))
        spare = [name for name in self.pieces if self.is_spare(name, laid)]
        return [(name, cells) for name in spare for cells in placements(self.pieces[name], *first)]

    def allows(self, laid: Laid, placement: Placement) -> bool:
        return placement[1] <= self.empty(laid)

    def extend(self, laid: Laid, placement: Placement) -> Laid:
        return (*laid, placement)

    def is_solution(self, laid: Laid) -> bool:
        return not self.empty(laid)

    def empty(self, laid: Laid) -> Shape:
        return self.board.difference(*(cells for _, cells in laid))

    def is_spare(self, name: str, laid: Laid) -> bool:
        return all(used != name for used, _ in laid)


if __name__ == "__main__":
    square, bend = frozenset({(0, 0), (0, 1), (1, 0), (1, 1)}), frozenset({(0, 0), (0, 1), (1, 0)})
    print(clew.count(Polyomino(square, {"L": bend, "o": frozenset({(0, 0)})})))  # 4
