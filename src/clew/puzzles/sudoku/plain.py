"""Sudoku, as in a textbook. Copy this file and run it."""

import clew

Cells = tuple[int, ...]  # row by row, with 0 for a blank


class FillGrid(clew.Problem):
    """Try each digit in the first blank cell. A box is `height` by `width` cells."""

    def __init__(self, givens: Cells, height: int = 3, width: int = 3) -> None:
        self.givens, self.height, self.width = givens, height, width
        self.size = height * width

    def start(self) -> Cells:
        return self.givens

    def choices(self, cells: Cells) -> range:
        return range(1, self.size + 1)

    def allows(self, cells: Cells, digit: int) -> bool:
        blank = cells.index(0)
        return not any(self.sees(blank, at) for at, cell in enumerate(cells) if cell == digit)

    def extend(self, cells: Cells, digit: int) -> Cells:
        blank = cells.index(0)
        return (*cells[:blank], digit, *cells[blank + 1 :])

    def is_solution(self, cells: Cells) -> bool:
        return 0 not in cells

    def sees(self, one: int, other: int) -> bool:
        """Whether two cells share a row, a column or a box."""
        (r1, c1), (r2, c2) = divmod(one, self.size), divmod(other, self.size)
        same_box = r1 // self.height == r2 // self.height and c1 // self.width == c2 // self.width
        return r1 == r2 or c1 == c2 or same_box


if __name__ == "__main__":
    sudoku = FillGrid((1, 0, 0, 0, 0, 0, 2, 0, 0, 3, 0, 0, 0, 0, 0, 4), height=2, width=2)
    print(clew.solve(sudoku))  # the digits for the blanks
