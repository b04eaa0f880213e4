"""`best` with `dominance`: ever wider beams, until one has cut off nothing that could be better."""

from __future__ import annotations

from collections.abc import Callable

from clew.engine.walkers.beam import Beam
from clew.results import Best
from clew.search.run import Run
from clew.search.verbs.deepening import random_depth
from clew.search.verbs.pricing import Priced, Walkers

FIRST_WIDTH, NARROW = 8, 512  # Below that, a level takes about as long whatever its width.
DEEPEST = 1 << 16  # that a random path is followed, to tell a deep tree from one without end


def wider(width: int, has_improved: bool) -> int:
    """A pass that finds nothing better suggests that only the proof is left."""
    return width * (4 if has_improved and width >= NARROW else 8)


def is_proof(beam: Beam) -> bool:
    """Whether a finished pass has missed no solution that is better than its own."""
    return not beam.dropped or bool(beam.best and not beam.dropped[0] < beam.best.cost)


def best(run: Run, amounts: int) -> Best | None:
    search = Priced(run, amounts, "beam")
    width = search.resume().get("width", FIRST_WIDTH)
    depth = random_depth(run, DEEPEST, lambda state: run.problem.dominance(state)[0])
    return search.finish(passes_from(search, width, depth or 0))


def passes_from(search: Priced, width: int | None, depth: int = 0) -> Callable[[Walkers], None]:
    """A job that goes on from its latest pass, if it is begun again in another engine."""
    start, stats = search.best, search.run.stats  # The first is what that pass began with.

    def widen(walkers: Walkers) -> None:
        nonlocal width, start
        beam = walkers.beam()
        beam.usual_depth = depth
        while True:
            search.note(width=width)
            beam.begin(width, start)
            while beam.levels:
                beam.advance()
                search.improve(beam.best)
                search.prove(beam.least())
                stats.workers = max(stats.workers, beam.busy)
            if not beam.dropped or (search.pricing.bound and is_proof(beam)):
                search.best = beam.best
                return
            width = None if beam.is_cramped else wider(width or 0, beam.best != start)
            start = beam.best

    return widen
