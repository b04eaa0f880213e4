"""One path, or the shortest, in linear time: marks are never rubbed out."""

from collections.abc import Iterator

from clew.formats.mazes.plan import COMPASS
from clew.problem import Path, Shared, Trusted, bits
from clew.puzzles.maze.route import OnPlan, Route, cell_name

WAY_OF_BIT = bytes.maketrans(b"\1\2\4\10", b"\0\1\2\3")


class Marking(OnPlan, Trusted, Shared):
    """A state is a square, and a choice is a way to go, as a bit. The engine keeps the marks."""

    revisit = False

    def __init__(self, maze: OnPlan) -> None:
        super().__init__(maze)
        plan = self.plan
        self.floor, self.width, self.scale = packed(plan.floor), plan.width, plan.scale
        self.first, self.last = min(plan.finishes, default=0), max(plan.finishes, default=0)
        finishes = bytearray(self.last - self.first + 1)
        for square in plan.finishes:
            finishes[square - self.first] = 1
        self.finishes = packed(bytes(finishes))

    def start(self) -> int:
        return self.plan.start

    def choices(self, square: int) -> Iterator[int]:
        floor, width = self.floor, self.width
        north, east = has(floor, square - width), has(floor, square + 1)
        south, west = has(floor, square + width), has(floor, square - 1)
        return bits(north | east << 1 | south << 2 | west << 3)

    def extend(self, square: int, way: int) -> int:
        distance = self.width if way & 0b0101 else 1
        return square + self.scale * (distance if way & 0b0110 else -distance)

    def is_solution(self, square: int) -> bool:
        return self.first <= square <= self.last and has(self.finishes, square - self.first) == 1

    def route(self, path: Path) -> Route:
        return self.follow(bytes(path).translate(WAY_OF_BIT))

    def label(self, path: Path) -> str:
        return COMPASS[WAY_OF_BIT[path[-1]]]

    def state_label(self, path: Path) -> str:
        return f"at {cell_name(*self.route(path)[-1])}"


class OneWayMarking(Marking, Trusted, Shared):
    """For a maze with arrows."""

    def allows(self, square: int, way: int) -> bool:
        arrow = self.plan.arrows[square]
        return not arrow or 1 << arrow - 1 == way


def packed(squares: bytes) -> list[int]:
    """64 squares to a word, so that a large maze is a small table."""
    squares += bytes(-len(squares) % 64)
    number = sum(int.from_bytes(squares[bit::8], "little") << bit for bit in range(8))
    return memoryview(number.to_bytes(len(squares) // 8, "little")).cast("q").tolist()


def has(words: list[int], square: int) -> int:
    """The bit of a square in a `packed` table."""
    return words[square >> 6] >> (square & 63) & 1
