"""A maze without its dead ends, as junctions joined by corridors, and the paths through that."""

from array import array
from typing import NamedTuple

from clew.formats.mazes.plan import Plan
from clew.problem import Path, Shared, Trusted
from clew.puzzles.maze.route import OnPlan, Route, cell_name
from clew.scene import Cell

FINISH, START = 0, 1  # junctions. All finishes are one, since a path ends at the first it meets
CUT_OFF = -1


class Corridor(NamedTuple):
    """The moves from one junction to the next."""

    source: int
    target: int
    cell: Cell  # of the source
    ways: bytes


def useful(plan: Plan) -> bytearray:
    """Marks the squares that are on some path.

    With a door from the finish back to the start, these are that door's biconnected component,
    which Hopcroft and Tarjan's depth-first search finds.
    """
    floor, steps = plan.floor, [(step, plan.scale * step) for step in plan.steps]
    order = array("i", [0]) * len(floor)  # in which the squares are entered
    for square in plan.finishes:
        order[square] = 1
    order[plan.start] = 2
    entered = array("i", [plan.start])  # less those that turn out to hang from a single square
    squares, lows, untried = [plan.start], [2], [iter(steps)]
    while True:
        here = squares[-1]
        for door, step in untried[-1]:
            if floor[here + door]:
                if not order[there := here + step]:
                    entered.append(there)
                    order[there] = len(entered) + 1
                    squares.append(there)
                    lows.append(order[there])
                    untried.append(iter(steps))
                    break
                if order[there] < lows[-1]:
                    lows[-1] = order[there]
        else:
            del squares[-1], untried[-1]
            if not squares:
                break
            if (low := lows.pop()) >= order[squares[-1]]:
                first = order[here] - 2
                for square in entered[first:]:
                    order[square] = len(floor)
                del entered[first:]
            if low < lows[-1]:
                lows[-1] = low
    marks = bytearray(len(floor))
    for square in (*entered, *plan.finishes):
        marks[square] = 1
    return marks


def junctions(plan: Plan) -> list[list[Corridor]]:
    """The corridors from each junction, clockwise from the north."""
    if plan.start in plan.finishes:
        return [[], []]
    floor, marks = plan.floor, useful(plan)
    steps = [(way, step, plan.scale * step) for way, step in enumerate(plan.steps)]

    def exits(square: int) -> list[tuple[int, int]]:
        return [
            (w, square + step) for w, d, step in steps if floor[square + d] and marks[square + step]
        ]

    number = dict.fromkeys(plan.finishes, FINISH) | {plan.start: START}
    squares, corridors = [plan.start], [list[Corridor]()]
    for square in squares:
        corridors.append([])
        for way, here in exits(square):
            ways = bytearray([way])
            while here not in number:
                if len(onward := exits(here)) > 2:
                    squares.append(here)
                    number[here] = len(squares)
                else:
                    way, here = onward[onward[0][0] == way ^ 2]
                    ways.append(way)
            corridors[-1].append(
                Corridor(number[square], number[here], plan.cell(square), bytes(ways))
            )
    return corridors


def follows_arrows(plan: Plan, corridor: Corridor) -> bool:
    square = plan.square(corridor.cell)
    for way in corridor.ways:
        if not plan.may_leave(square, plan.steps[way]):
            return False
        square += plan.scale * plan.steps[way]
    return True


class Network(Shared):
    """The corridors, numbered junction by junction."""

    def __init__(self, plan: Plan) -> None:
        self.ways: list[bytes] = []
        self.target: list[int] = []
        self.first = [0]  # of each junction's corridors
        for corridors in junctions(plan):
            corridors = [c for c in corridors if not plan.arrows or follows_arrows(plan, c)]
            self.ways += [corridor.ways for corridor in corridors]
            self.target += [corridor.target for corridor in corridors]
            self.first.append(len(self.target))
        self.toward = nearest_last(self.first, self.target)


class Corridors(OnPlan, Trusted):
    """A state is a junction, and a choice is the number of a corridor."""

    def __init__(self, maze: OnPlan) -> None:
        super().__init__(maze)
        self.net = Network(self.plan)
        self.marked = [junction == START for junction in range(len(self.net.first) - 1)]

    def start(self) -> int:
        return FINISH if self.plan.start in self.plan.finishes else START

    def choices(self, junction: int) -> range:
        if junction == CUT_OFF:
            return range(0)
        return range(self.net.first[junction], self.net.first[junction + 1])

    def allows(self, junction: int, corridor: int) -> bool:
        return not self.marked[self.net.target[corridor]]

    def extend(self, junction: int, corridor: int) -> int:
        self.marked[self.net.target[corridor]] = True
        return self.net.target[corridor]

    def retract(self, junction: int, corridor: int) -> None:
        self.marked[self.net.target[corridor]] = False

    def is_solution(self, junction: int) -> bool:
        return junction == FINISH

    def route(self, path: Path) -> Route:
        return self.follow(b"".join([self.net.ways[corridor] for corridor in path]))

    def label(self, path: Path) -> str:
        return cell_name(*self.route(path)[-1])


class LookAhead(Corridors, Trusted):
    """Goes on only while a finish can still be reached, so it never stalls between two paths."""

    def __init__(self, maze: OnPlan) -> None:
        super().__init__(maze)
        self.stack, self.flooded = [0] * len(self.marked), [0] * len(self.marked)
        self.floods = 0

    def extend(self, junction: int, corridor: int) -> int:
        target, open_ways = self.net.target[corridor], 0
        for other in range(self.net.first[junction], self.net.first[junction + 1]):
            open_ways += not self.marked[self.net.target[other]]
        self.marked[target] = True
        return target if open_ways == 1 or self.reaches_finish(target) else CUT_OFF

    def reaches_finish(self, junction: int) -> bool:
        """Flood the unmarked junctions, heading for the finish first."""
        self.floods += 1
        self.stack[0], top = junction, 1
        while top:
            top -= 1
            here = self.stack[top]
            if here == FINISH:
                return True
            for at in range(self.net.first[here], self.net.first[here + 1]):
                there = self.net.toward[at]
                if not self.marked[there] and self.flooded[there] != self.floods:
                    self.flooded[there], self.stack[top] = self.floods, there
                    top += 1
        return False


def nearest_last(first: list[int], target: list[int]) -> list[int]:
    """Each junction's neighbors, in falling order of their distance from the finish."""
    neighbors = [target[first[at] : first[at + 1]] for at in range(len(first) - 1)]
    queue = [junction for junction, near in enumerate(neighbors) if FINISH in near]
    distance = dict.fromkeys(queue, 1) | {FINISH: 0}
    for junction in queue:
        for neighbor in neighbors[junction]:
            if neighbor not in distance:
                distance[neighbor] = distance[junction] + 1
                queue.append(neighbor)
    far = len(first)  # where arrows lead, though no way leads back
    return [n for near in neighbors for n in sorted(near, key=lambda n: -distance.get(n, far))]
