"""`best` with `dominance`: ever wider beams, until one has cut off nothing that could be better."""

from __future__ import annotations

from clew.engine.walkers.beam import Beam
from clew.results import Best
from clew.search.run import Run
from clew.search.verbs.pricing import Priced, Walkers

FIRST_WIDTH, NARROW = 8, 512  # Below that, a level takes about as long whatever its width.


def wider(width: int, has_improved: bool) -> int:
    """A pass that finds nothing better suggests that only the proof is left."""
    return width * (4 if has_improved and width >= NARROW else 8)


def is_proof(beam: Beam) -> bool:
    """Whether a finished pass has missed no solution that is better than its own."""
    return not beam.dropped or bool(beam.best and not beam.dropped[0] < beam.best.cost)


def best(run: Run, amounts: int) -> Best | None:
    search = Priced(run, amounts, "beam")
    width: int | None = search.resume().get("width", FIRST_WIDTH)
    start = search.best  # that the present pass began with, whichever engine it is run in

    def widen(walkers: Walkers) -> None:
        nonlocal width, start
        beam = walkers.beam()
        while True:
            search.note(width=width)
            beam.begin(width, start)
            while beam.levels:
                beam.advance()
                search.improve(beam.best)
                search.prove(beam.least())
                run.stats.workers = max(run.stats.workers, beam.busy)
            if not beam.dropped or (search.pricing.bound and is_proof(beam)):
                search.best = beam.best
                return
            width = None if beam.is_cramped else wider(width or 0, beam.best != start)
            start = beam.best

    return search.finish(widen)
