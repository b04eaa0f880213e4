"""Runs a program twice, as Python and with its calls handed over at once, and compares the two."""

import io
import math
import traceback
from contextlib import contextmanager, redirect_stdout
from types import FunctionType

from clew.recursion.handover import Handover, InPython
from clew.recursion.sites import Settings, Site


class Generous(Site):
    """Hands over every call, whatever that costs."""

    def is_due(self):
        return True


class Forced(Handover):
    """Python runs so many levels. With `splits`, each call below them is cut into pieces."""

    def __init__(self, function, depth=0, workers=1, splits=False):
        super().__init__(function, Generous(function.__code__, Settings(workers, False)))
        self.site.is_worthy, self.depth, self.splits = True, depth, splits

    def decide(self, arguments, frames):
        if self.level < self.depth:
            return InPython()
        if self.splits and self.level == self.depth:
            from clew.recursion.calls import Caller

            self.caller = self.caller or Caller(self)
            self.caller.splitter.long_from = frames - 20 if not self.caller.is_guessing() else math.inf
        elif self.caller:
            self.caller.splitter.long_from = math.inf
        return super().decide(arguments, frames)
