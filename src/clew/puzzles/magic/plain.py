"""Magic squares by backtracking, as in a textbook. Copy this file, and run it."""

import clew

Numbers = tuple[int, ...]


def lines_of(n: int) -> list[tuple[int, ...]]:
    """The diagonals, rows and columns of a square whose cells are numbered in reading order."""
    diagonals = [tuple(r * n + r for r in range(n)), tuple(r * n + n - 1 - r for r in range(n))]
    rows = [tuple(range(r * n, r * n + n)) for r in range(n)]
    return [*diagonals, *rows, *zip(*rows, strict=True)]


class MagicSquare(clew.Problem):
    """Write 1 to n * n in a square so that each row, column and diagonal has the same sum.

    The state is the numbers written so far, in reading order, and a choice is the next.
    """

    def __init__(self, n: int) -> None:
        self.size, self.total, self.lines = n * n, n * (n * n + 1) // 2, lines_of(n)

    def start(self) -> Numbers:
        return ()

    def choices(self, numbers: Numbers) -> list[int]:
        return [number for number in range(1, self.size + 1) if number not in numbers]

    def allows(self, numbers: Numbers, number: int) -> bool:
        return self.is_promising((*numbers, number))

    def extend(self, numbers: Numbers, number: int) -> Numbers:
        return (*numbers, number)

    def is_solution(self, numbers: Numbers) -> bool:
        return len(numbers) == self.size

    def is_promising(self, numbers: Numbers) -> bool:
        """Whether each full line has the total, and each other line has room left."""
        filled = len(numbers)
        for line in self.lines:
            so_far = sum(numbers[at] for at in line if at < filled)
            is_full = line[-1] < filled
            if so_far != self.total if is_full else so_far >= self.total:
                return False
        return True


if __name__ == "__main__":
    print(clew.count(MagicSquare(3)))  # 8
    print(clew.solve(MagicSquare(3)))  # (2, 7, 6, 9, 5, 1, 4, 3, 8)
