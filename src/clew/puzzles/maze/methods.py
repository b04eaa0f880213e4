"""The table of ways through a maze. A verb uses the last row that is chosen for it."""

from clew.problem import VERBS, Method
from clew.puzzles.maze.backtracking import MarksStay, Plain, Wandering
from clew.puzzles.maze.clones import Clones
from clew.puzzles.maze.corridors import Corridors, LookAhead
from clew.puzzles.maze.format1 import Sweeping
from clew.puzzles.maze.lengths import Measuring
from clew.puzzles.maze.marking import Marking, OneWayMarking
from clew.puzzles.maze.right_hand import RightHand
from clew.puzzles.maze.route import OnPlan
from clew.puzzles.maze.simpath import Frontier

UNPRICED = VERBS - {"best"}


def is_two_way(maze: OnPlan) -> bool:
    return not maze.plan.arrows


TABLE = [
    Method("plain", lambda maze: maze, compared=False),
    # A checkpoint makes each row in turn until it finds its own, so this precedes the costly ones.
    Method("format 1 checkpoint", Sweeping, verbs=(), compared=False),
    Method("any walk", Wandering),
    Method("mark the path", Plain),
    Method("fill dead ends", Corridors, UNPRICED),
    Method("look ahead", LookAhead, UNPRICED, chosen=lambda _, verb: verb != "solve"),
    Method(
        "merge frontiers", Frontier, UNPRICED, is_two_way, lambda _, v: v in ("count", "sample")
    ),
    Method("merge frontiers", Measuring, {"tally"}, is_two_way, lambda _, v: True, compared=False),
    Method(
        "marking",
        lambda maze: (Marking if is_two_way(maze) else OneWayMarking)(maze),
        {"solve", "best"},
        chosen=lambda _, verb: True,
        compared=False,
    ),
    Method("marking", MarksStay, (), shown=lambda _, g: g in ("first", "best"), compared=False),
    # "marking" answers every verb, as the alternative to the two methods below it.
    Method("marking", lambda maze: maze, {"solutions"}, compared=False),
    Method("marking", Frontier, {"count", "sample"}, fits=is_two_way, compared=False),
    Method("right-hand", RightHand, {"solve"}, fits=is_two_way, compared=False),
    Method("clones", Clones, {"solve", "best"}, fits=is_two_way, compared=False),
]
