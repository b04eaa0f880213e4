"""Count the solutions of a hard Sudoku, to show that it has only one."""


def valid(b: list[list[int]], r: int, c: int, v: int) -> bool:
    for i in range(9):
        if b[r][i] == v or b[i][c] == v:
            return False
    r0, c0 = r - r % 3, c - c % 3
    for i in range(r0, r0 + 3):
        for j in range(c0, c0 + 3):
            if b[i][j] == v:
                return False
    return True


def solve(b: list[list[int]], pos: int) -> int:
    while pos < 81 and b[pos // 9][pos % 9] != 0:
        pos += 1
    if pos == 81:
        return 1
    r, c = pos // 9, pos % 9
    total = 0
    for v in range(1, 10):
        if valid(b, r, c, v):
            b[r][c] = v
            total += solve(b, pos + 1)
            b[r][c] = 0
    return total


def main() -> None:
    s = "800000000003600000070090200050007000000045700000100030001000068008500010090000400"
    print(solve([[int(s[9 * r + c]) for c in range(9)] for r in range(9)], 0))


if __name__ == "__main__":
    main()
