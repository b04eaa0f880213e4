"""Magic squares a cell at a time in reading order, with pruning and without."""

from dataclasses import replace

from clew import Grid
from clew.problem import Path
from clew.puzzles.magic import plain
from clew.puzzles.magic.plain import Numbers
from clew.puzzles.magic.sheet import Sheet


class InReadingOrder(Sheet, plain.MagicSquare):
    """The textbook's search, with the options and the picture."""

    def choices(self, numbers: Numbers) -> list[int]:
        if len(numbers) < self.size and self.preset[len(numbers)]:
            return [self.preset[len(numbers)]]
        return [number for number in super().choices(numbers) if number not in self.preset]

    def is_promising(self, numbers: Numbers) -> bool:
        return super().is_promising(numbers) and all(
            numbers[a] < numbers[b] for a, b in self.ordered if b < len(numbers)
        )


class WithSums(InReadingOrder):
    """For the explorer: beside each line of the square is its sum so far, and its target."""

    def picture(self, path: Path) -> Grid:
        n, square, written = self.n, super().picture(path), sum(self.solution(path), ())
        labels = {(r, c + 1): text for (r, c), text in square.labels.items()}
        colors = {(r, c + 1): color for (r, c), color in square.colors.items()}
        rows, columns = [(r, n + 1) for r in range(n)], [(n, c + 1) for c in range(n)]
        for cell, line in zip([(n, n + 1), (n, 0), *rows, *columns], self.lines, strict=True):
            so_far, is_full = sum(written[at] for at in line), all(written[at] for at in line)
            labels[cell] = f"{so_far}/{self.total}"
            colors[cell] = "start" if is_full and so_far == self.total else "given"
        if path:
            colors.setdefault(((len(path) - 1) // n, (len(path) - 1) % n + 1), "current")
        walls = [((r, c), (r, c + 1)) for r in range(n) for c in (0, n)]
        walls += [((r - 1, c + 1), (r, c + 1)) for c in range(n) for r in (0, n)]
        return replace(square, rows=n + 1, columns=n + 2, labels=labels, colors=colors, walls=walls)


class EveryArrangement(InReadingOrder):
    """Brute force: fill the whole square, and only then add up."""

    def allows(self, numbers: Numbers, number: int) -> bool:
        return True

    def is_solution(self, numbers: Numbers) -> bool:
        return len(numbers) == self.size and self.is_promising(numbers)

    def tree_widths(self) -> list[int]:
        return [1 if given else self.preset[at:].count(0) for at, given in enumerate(self.preset)]
