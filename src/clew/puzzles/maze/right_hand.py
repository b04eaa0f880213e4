"""The right-hand rule. It is not a search: the walk is made first, and replayed to be watched."""

from clew.formats.mazes.plan import ARROWS, COMPASS, NORTH, WAYS, Plan
from clew.problem import Path, Problem, Trusted
from clew.puzzles.maze.drawing import Report, draw
from clew.puzzles.maze.route import OnPlan, Route, cell_name
from clew.results import Incomplete, InputError, Stats

TRIES = [[(heading + turn) % 4 for turn in (1, 0, 3, 2)] for heading in WAYS]  # right first
MAX_CHOICES = 10_000


def follow_wall(plan: Plan) -> tuple[bytes, int]:
    """The moves, up to a finish or until they would repeat, and the square where they end."""
    floor, steps, scale, finishes = plan.floor, plan.steps, plan.scale, plan.finishes
    here, ways = plan.start, bytearray()
    while here not in finishes and len(plan.onward(here)) == 4:
        here += scale * steps[NORTH]
        ways.append(NORTH)
    anchor, approach = here, len(ways)
    if here not in finishes and plan.onward(here):
        way = next(way for way in WAYS if not floor[here + steps[way]]) - 1  # a wall on the right
        while here not in finishes:
            for way in TRIES[way]:  # noqa: B020 (the way that is open is the next heading)
                if floor[here + steps[way]]:
                    break
            if here == anchor and len(ways) > approach and way == ways[approach]:
                break
            here += scale * steps[way]
            ways.append(way)
    return bytes(ways), here


def turns_back(path: Path) -> bool:
    """Whether the last move undoes the one before it."""
    ways = b"".join(path[-2:])[-2:]
    return len(ways) == 2 and (ways[0] - ways[1]) % 4 == 2


class RightHand(OnPlan, Trusted):
    """Keep your right hand on a wall, after going north to find one if need be.

    The route includes its detours. Where it would circle forever, `solve` raises `Incomplete`,
    since there may still be a path. A state is the number of moves made, and a choice is the next
    one, or the next few of a long walk.

    >>> import clew
    >>> from clew.puzzles import Maze
    >>> clew.solve(RightHand(Maze())).moves
    21
    """

    follows_arrows = False
    runs = "interpreted"
    title = "Right hand"

    def __init__(self, maze: OnPlan) -> None:
        super().__init__(maze)
        self.ways, self.end = follow_wall(self.plan)
        self.stride = len(self.ways) // MAX_CHOICES + 1

    def start(self) -> int:
        return 0

    def choices(self, moves: int) -> list[bytes]:
        if moves < len(self.ways):
            return [self.ways[moves : moves + self.stride]]
        if moves:
            row, column = self.plan.cell(self.end)
            message = (
                f"the right-hand rule circles forever: after {moves} moves it is back at "
                f"{row},{column}, about to go the same way again"
            )
            raise Incomplete(message, "method", None, Stats(nodes=moves + 1))
        return []

    def extend(self, moves: int, ways: bytes) -> int:
        return moves + len(ways)

    def is_solution(self, moves: int) -> bool:
        return moves == len(self.ways) and self.end in self.plan.finishes

    def route(self, path: Path) -> Route:
        return self.follow(b"".join(path))

    def scene(self, path: Path) -> Report:
        route = self.route(path)
        going = path and not self.plan.is_finish(route[-1])
        arrow = {route[-1]: ARROWS[route.ways[-1]]} if going else {}
        note = f"{route.moves} moves, through {len(set(route))} cells"
        scene = draw(self.plan, [route], arrow, {route[-1]: "current"}, note)
        scene.caption = "Only the way back is open, so turn around." * turns_back(path)
        return scene

    def label(self, path: Path) -> str:
        return "back " * turns_back(path) + COMPASS[path[-1][-1]]

    def state_label(self, path: Path) -> str:
        return f"at {cell_name(*self.route(path)[-1])}"

    def for_verb(self, verb: str) -> Problem:
        if verb != "solve":
            raise InputError("the right-hand rule finds one path, so it answers only solve")
        return self
