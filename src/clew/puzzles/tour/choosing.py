"""Which formulation of a tour suits which verb and course."""

from collections.abc import Iterable

from clew.models.frontier.ordering import Order, measure, narrow_order
from clew.problem import Problem, Trusted
from clew.puzzles.tour.course import Course
from clew.puzzles.tour.drafting import draft
from clew.puzzles.tour.frontier import TourFrontier
from clew.puzzles.tour.walking import State, Walk
from clew.puzzles.tour.warnsdorff import Drafted, Forward, Warnsdorff

GROWTH = 3.5  # about how the states multiply with each vertex more on the frontier
ROOK_GROWTH = 2.5  # along a row, where each of them has just one edge decided
WORTH_A_SEARCH = 1e7  # states
WIDEST_COUNT, WIDEST_PROOF = 20, 13


def formulation(course: Course, verb: str) -> Problem:
    n = len(course.graph)
    if n < 3:
        return Walk(course)
    if verb in ("count", "sample"):
        order = sweep(course)
        if n <= 24 and n * 2**n < order.cost:
            return Walk(course)  # in a small dense graph, few states tell the visited sets apart
        if order.width <= WIDEST_COUNT:
            return TourFrontier(course, order.vertices)
        return Warnsdorff(course)
    route = draft(course)
    if verb == "solve" and route:
        return Drafted(course, route)
    if verb == "solve" and (order := sweep(course)).width <= WIDEST_PROOF:
        return EachStateOnce(course, order.vertices)
    return (Warnsdorff if course.backward else Forward)(course, route)


def sweep(course: Course) -> Order:
    """Row by row or column by column, unless holes or a knight's moves may allow much better."""
    neighbors, labels = course.graph.neighbors, course.graph.labels
    lines = [list(range(len(labels)))]
    if course.board:
        lines.append(sorted(lines[0], key=lambda v: labels[v][::-1]))
    if not course.board or course.moves == "knight":
        return narrow_order(neighbors, GROWTH, lines)
    growth = ROOK_GROWTH if course.moves == "rook" else GROWTH
    straight = min(measure(neighbors, order, growth) for order in lines)
    if course.board.holes and straight.cost > WORTH_A_SEARCH:
        return min(straight, narrow_order(neighbors, GROWTH))
    return straight


def rungs(course: Course) -> dict[str, Problem]:
    ladder: dict[str, Problem] = {
        "every order": EveryOrder(course),
        "backtracking": Unmerged(course),
    }
    if len(course.graph) >= 3:
        ladder["dead ends and cuts"] = Warnsdorff(course)
        ladder["merged frontier"] = TourFrontier(course, sweep(course).vertices)
    return ladder


class EachStateOnce(TourFrontier, Trusted):
    """Where there is no tour, this proves it in about the time of a count."""

    revisit = False


class Unmerged(Walk):
    merge = False


class EveryOrder(Unmerged):
    """Brute force: puts the places in any order, and only then looks at the moves."""

    def __init__(self, course: Course) -> None:
        super().__init__(course)
        self.route = [0] * self.n

    def tree_widths(self) -> list[int]:
        return [len(self.firsts), *range(self.n - 1, 0, -1)]

    def choices(self, state: State) -> Iterable[int]:
        return [v for v in range(self.n) if not state[0] >> v & 1] if state[0] else self.firsts

    def extend(self, state: State, there: int) -> State:
        self.route[state[0].bit_count()] = there
        return super().extend(state, there)

    def is_solution(self, state: State) -> bool:
        route, neighbors = self.route, self.course.graph.neighbors
        return super().is_solution(state) and all(
            route[at] in neighbors[route[at - 1]] for at in range(1, self.n)
        )
