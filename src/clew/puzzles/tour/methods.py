"""The table of ways to find tours, and the order in which the frontier crosses a board."""

from functools import cache, partial

from clew.models.frontier.ordering import Order, measure, narrow_order, narrower
from clew.problem import VERBS, Method
from clew.puzzles.tour.arcs import AlongArcs
from clew.puzzles.tour.course import Course
from clew.puzzles.tour.posa import Drafted, draft
from clew.puzzles.tour.simpath import BeamTourFrontier, EachStateOnce, TourFrontier
from clew.puzzles.tour.subsets import EveryOrder, Unmerged, Walk
from clew.puzzles.tour.warnsdorff import Forward, Warnsdorff

GROWTH = 3.5  # about how the states multiply with each vertex more on the frontier
ROOK_GROWTH = 2.5  # along a row, where each of them has just one edge decided
WORTH_A_SEARCH = 1e7  # states
WIDEST_COUNT, WIDEST_PROOF = 20, 13
MOST_MERGED = 24  # vertices, for a table of their sets
ALL = VERBS - {"best"}
MERGING = "count", "sample"


def table(course: Course, possible: bool) -> list[Method]:
    """A verb uses the last row that is chosen for it."""
    n = len(course.graph)
    order = cache(lambda: sweep(course))
    beam = cache(lambda: beam_order(course, order()))
    route = cache(lambda: course.patched() if course.graph.directed else draft(course))

    plain = Method("plain", lambda tour: tour, ALL, chosen=lambda _, verb: True, compared=False)
    if not possible:
        return [plain, Method("parity and dead ends", lambda tour: tour, ALL)]
    simple = [
        plain,
        Method("every order", lambda _: EveryOrder(course), ALL),
        Method("backtracking", lambda _: Unmerged(course), ALL),
    ]
    drafted = Method(
        "draft without search",
        lambda _: Drafted(course, route()),
        {"solve"},
        fits=lambda _: n >= 3 and route(),
        chosen=lambda _, verb: True,
        compared=False,
    )
    if course.graph.directed:
        return [
            *simple,
            Method("along arcs", lambda _: AlongArcs(course), ALL, chosen=lambda _, verb: True),
            Method(
                "visited sets",
                lambda _: Walk(course),
                ALL,
                chosen=lambda _, verb: verb in MERGING and n <= MOST_MERGED,
                compared=False,
            ),
            drafted,
        ]
    return [
        *simple,
        Method(
            "dead ends and cuts",
            lambda _: Warnsdorff(course),
            ALL,
            fits=lambda _: n >= 3,
            chosen=lambda _, verb: verb in MERGING,
        ),
        Method(
            "merged frontier",
            lambda _: TourFrontier(course, order().vertices),
            ALL,
            fits=lambda _: n >= 3,
            chosen=lambda _, verb: verb in MERGING and order().width <= WIDEST_COUNT,
        ),
        Method(
            "beam frontier",
            lambda _: BeamTourFrontier(course, (beam() or order()).vertices),
            {"count"},
            fits=lambda _: n >= 3,
            chosen=lambda _, verb: (found := beam()) and found.width <= WIDEST_COUNT,
            compared=False,
        ),
        Method(
            "visited sets",  # of which a small dense graph has fewer than it has frontiers
            lambda _: Walk(course),
            ALL,
            chosen=lambda _, verb: (
                n < 3 or (verb in MERGING and n <= MOST_MERGED and n * 2**n < order().cost)
            ),
            compared=False,
        ),
        Method(
            "draft first",
            lambda _: (Warnsdorff if course.backward else Forward)(course, route()),
            ALL,
            fits=lambda _: n >= 3,
            chosen=lambda _, verb: verb not in MERGING,
            compared=False,
        ),
        Method(
            "each frontier once",
            lambda _: EachStateOnce(course, order().vertices),
            {"solve"},
            fits=lambda _: n >= 3,
            chosen=lambda _, verb: order().width <= WIDEST_PROOF,
            compared=False,
        ),
        drafted,
    ]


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


def beam_order(course: Course, order: Order) -> Order | None:
    """A much better order, if a beam search finds one. A whole board is best swept straight."""
    if course.board and not course.board.holes:
        return None
    neighbors = course.graph.neighbors
    return narrower(neighbors, order, partial(measure, neighbors, growth=GROWTH))
