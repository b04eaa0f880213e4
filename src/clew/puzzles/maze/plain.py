"""The paths through a maze, as Theseus found them: mark each cell, and unmark it going back."""

import clew

Cell = tuple[int, int]  # a row and a column


class PlainMaze(clew.Problem):
    """Go from S to an E, never entering a # or a marked cell. A state is the cell we are in."""

    def __init__(self, rows: list[str]) -> None:
        letters = {(r, c): letter for r, row in enumerate(rows) for c, letter in enumerate(row)}
        self.floor = {cell for cell in letters if letters[cell] != "#"}
        self.exits = {cell for cell in letters if letters[cell] == "E"}
        [self.entrance] = [cell for cell in letters if letters[cell] == "S"]
        self.marked = {self.entrance}

    def start(self) -> Cell:
        return self.entrance

    def choices(self, cell: Cell) -> list[Cell]:
        row, column = cell
        around = (row - 1, column), (row, column + 1), (row + 1, column), (row, column - 1)
        return [neighbor for neighbor in around if self.is_open(cell, neighbor)]

    def is_open(self, cell: Cell, neighbor: Cell) -> bool:
        return neighbor in self.floor

    def allows(self, cell: Cell, neighbor: Cell) -> bool:
        return neighbor not in self.marked

    def extend(self, cell: Cell, neighbor: Cell) -> Cell:
        self.marked.add(neighbor)
        return neighbor

    def retract(self, cell: Cell, neighbor: Cell) -> None:
        self.marked.remove(neighbor)

    def is_solution(self, cell: Cell) -> bool:
        return cell in self.exits

    def cost(self, cell: Cell) -> int:
        return len(self.marked) - 1  # the moves made


if __name__ == "__main__":
    maze = PlainMaze(["S..#", ".#..", "...E"])
    print(clew.count(maze), clew.solve(maze))
