"""N-queens by backtracking, as in a textbook. Copy this file, and run it."""

import clew

Columns = tuple[int, ...]


class Queens(clew.Problem):
    """Put n queens on an n by n board so that none attacks another.

    Each row gets one queen. The state is the columns of those so far, and a choice is the next.
    """

    def __init__(self, n: int) -> None:
        self.n = n

    def start(self) -> Columns:
        return ()

    def choices(self, columns: Columns) -> range:
        return range(self.n)

    def allows(self, columns: Columns, column: int) -> bool:
        """No earlier queen may share the column, or a diagonal."""
        row = len(columns)
        return all(c != column and abs(c - column) != row - r for r, c in enumerate(columns))

    def extend(self, columns: Columns, column: int) -> Columns:
        return (*columns, column)

    def is_solution(self, columns: Columns) -> bool:
        return len(columns) == self.n


if __name__ == "__main__":
    print(clew.count(Queens(8)))  # 92
    print(clew.solve(Queens(8)))  # (0, 4, 7, 5, 2, 6, 1, 3)
