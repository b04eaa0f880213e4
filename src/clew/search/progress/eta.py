"""Keeps a forecast up to date, in the spare moments of the thread that runs a search."""

import math
from contextlib import nullcontext

from clew.engine.task import Incumbent, Task
from clew.engine.walkers.cursors import CompiledCursor, InterpretedCursor
from clew.search.executors.local import interpreter_for
from clew.search.progress.forecast import WIDEST, Forecast
from clew.search.run import Run
from clew.search.scheduling.tiering import Tiering
from clew.system import thread_time

ADVANCED_SHARE, STEADY_SHARE = 0.007, 0.0015  # of the whole search's time, and of the time so far
EARLY_SHARE = 0.1  # of the time so far, while the advance lasts
HELPERS = 4  # workers whose time counts toward those shares
ROUGH = 50.0  # a width below which guesses tend to fall short, and would cut their own advance


class EtaEstimator:
    """Decides when to guess and with which cursor, and tells the run's meter."""

    def __init__(self, run: Run, tiering: Tiering) -> None:
        self.run, self.tiering = run, tiering
        self.forecast: Forecast | None = None
        self.subject: object = None
        self.spent = self.advance = 0.0  # seconds for each worker

    def update_advance(self, seconds: float) -> None:
        """A share of the whole search's time is advanced, so that a good guess comes early."""
        width = self.forecast.width if self.forecast else 0
        whole = seconds + (self.run.meter.reading().eta or 0) if width > ROUGH else math.inf
        if width < WIDEST:
            self.advance = min(EARLY_SHARE * seconds, ADVANCED_SHARE * whole)

    def is_due(self, seconds: float) -> bool:
        """Whether guessing has had less than its share of the time."""
        outrun = (self.run.meter.total or math.inf) <= self.run.stats.nodes  # so there is no ETA
        return self.spent < (self.advance + STEADY_SHARE * seconds) * (2 if outrun else 1)

    def improve(self, tasks: list[Task], incumbent: Incumbent | None) -> None:
        """Guess for a moment, starting afresh if the build or the incumbent is new."""
        began, tiering, meter = thread_time(), self.tiering, self.run.meter
        build = None if tiering.policy.refusal else tiering.build
        if build and self.run.stats.walker == "interpreted":  # The workers are still compiling.
            return
        if build and build.program.in_turn:  # whose frames hold choices that are not yet tested
            build = None
        try:
            if not self.forecast or self.subject != (build, incumbent and incumbent.cost):
                walker = interpreter_for(tiering.problem, self.run.space)
                cursor = (
                    CompiledCursor(build, incumbent)
                    if build
                    else InterpretedCursor(walker, incumbent)
                )
                self.version = nullcontext() if build else walker.version
                self.forecast, self.subject = (
                    Forecast(cursor),
                    (build, incumbent and incumbent.cost),
                )
            with self.version:
                self.forecast.improve(tasks, self.run.stats.nodes)
            meter.total = self.forecast.total or meter.total
        except Exception:  # The search meets it for itself, if it gets that far.
            self.spent = math.inf
        seconds = thread_time() - began
        self.spent += seconds / min(tiering.executor.size, HELPERS)
        meter.lost += seconds / tiering.executor.size
