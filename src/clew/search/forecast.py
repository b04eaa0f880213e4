"""Guesses how many nodes a search has left, in the spare moments of the thread that runs it.

A sweep goes down from the unfinished tasks a level at a time, and follows only a random sample of
each level's choices, each standing for those left out (Rubinstein's stochastic enumeration). Like
Knuth's single probe it is right on average. Sweeps learn whether a node's early or late choices
hold more of the tree, and sample those more, so they do not lose their way in a lopsided one.
"""

from __future__ import annotations

import math
import operator
import random
import time
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

from clew.engine.interpreted import Interpreter
from clew.engine.task import Bar, Task
from clew.problem import Choice, State
from clew.search.run import Run

FIRST_SECONDS = 0.3  # of searching, before any guess
PORTION = 0.008  # seconds of guessing at a time
SHARE = 0.005  # of the whole search's time
EARLY_SHARE = 0.06  # of the time so far
FIRST_GUESSES = 6
PLENTY = 5.0  # seconds of guessing, after which it only keeps up
NARROWEST, WIDEST = 16, 512  # samples of a level


@dataclass(eq=False, slots=True)
class Lead:
    """An allowed choice, which stands for `weight` like it."""

    weight: float
    promise: float  # how large its subtree is likely to be, beside others at its depth
    path: list[Choice]
    state: State
    choice: Choice
    rank: int
    fanout: int
    parent: Lead | None


class Guess(NamedTuple):
    total: float  # nodes, with those done
    done: int
    width: int


class Forecast:
    """It borrows the search's own interpreter, whose objects the tasks' choices may be."""

    def __init__(self, run: Run, walker: Interpreter) -> None:
        self.run, self.walker = run, walker
        self.random = random.Random(0)
        self.values = run.problem.merge  # whether a state can be kept, to spare replaying its path
        self.sweep: Iterator[None] | None = None
        self.bar: Bar | None = None
        self.width = NARROWEST
        self.spent = 0.0
        self.lessons: dict[int, dict[int, float]] = defaultdict(lambda: defaultdict(float))
        self.tilts: dict[int, list[float]] = {}  # both by fanout, and then rank
        self.guesses: list[Guess] = []

    def is_due(self, seconds: float) -> bool:
        if seconds < FIRST_SECONDS or self.run.audit.order_may_drift:
            return False
        whole = seconds + (self.run.meter.reading().eta or seconds)
        if (
            len(self.guesses) < FIRST_GUESSES
        ):  # which tend to fall short, and would cut their budget
            whole = max(whole, EARLY_SHARE / SHARE * seconds)
        allowed = min(EARLY_SHARE * seconds, SHARE * whole, PLENTY + SHARE * seconds / 2)
        return self.spent < allowed

    def improve(self, tasks: list[Task], bar: Bar | None) -> None:
        if bar and self.bar and bar.cost != self.bar.cost:  # which makes another tree
            self.sweep, self.guesses, self.width = None, [], NARROWEST
        began, self.bar = time.thread_time(), bar
        try:
            self.sweep = self.sweep or self.sweep_down(tasks)
            for _ in self.sweep:
                if time.thread_time() > began + PORTION:
                    break
            else:
                self.sweep = None
            self.walker.close()
        except Exception:  # The search meets it for itself, if it gets that far.
            self.walker.reset()
            self.spent = math.inf
        self.spent += time.thread_time() - began

    def sweep_down(self, tasks: list[Task]) -> Iterator[None]:
        done, forks = self.run.stats.nodes, defaultdict[int, list[Lead]](list)
        for task in tasks:
            for depth, leads in self.pending_leads(task):
                forks[depth] += leads
                yield
        leads, followed, depth = [], list[tuple[Lead, bool]](), 0
        while leads or forks:
            depth = depth + 1 if leads else min(forks)
            level, leads = leads + forks.pop(depth, []), []
            sample = self.sample(level) if len(level) > self.width else level
            for lead in sample:
                leads += self.follow(lead)
                yield
            followed += [(lead, sample is not level) for lead in sample]
        left = sum(lead.weight for lead, _ in followed)
        for lead, drawn in reversed(followed):  # Each weight grows to that of its subtree.
            if lead.parent:
                lead.parent.weight += lead.weight
            if lead.parent and drawn:  # A narrow spine says nothing of the bush at its end.
                self.lessons[lead.fanout][lead.rank] += lead.weight / left
        self.tilts = {fanout: tilt(seen, fanout) for fanout, seen in self.lessons.items()}
        self.conclude(Guess(done + left, done, self.width))

    def pending_leads(self, task: Task) -> Iterator[tuple[int, list[Lead]]]:
        promise = 1.0
        for depth in range(max(task.pending, default=-1) + 1):
            path = task.path[:depth]
            leads = self.offer(path, self.stand(path), 1.0, promise, None)
            pending, taken = task.pending.get(depth, []), task.path[depth : depth + 1]
            yield depth, [lead for lead in leads if is_among(lead.choice, pending)]
            promise = next(
                (lead.promise for lead in leads if is_among(lead.choice, taken)), promise
            )

    def stand(self, path: list[Choice]) -> State:
        self.walker.set_bar(None)
        self.walker.seek(path)
        self.walker.set_bar(self.bar)
        weighted = self.walker.hooks is not self.walker.problem  # weights add no nodes
        return self.walker.state[0] if weighted else self.walker.state

    def offer(
        self, path: list[Choice], state: State, weight: float, promise: float, parent: Lead | None
    ) -> list[Lead]:
        hooks = self.walker.problem
        allowed = [choice for choice in list(hooks.choices(state)) if hooks.allows(state, choice)]
        fanout = len(allowed)
        tilts = self.tilts.get(fanout) or [1.0] * fanout
        return [
            Lead(weight, promise * tilts[rank], path, state, choice, rank, fanout, parent)
            for rank, choice in enumerate(allowed)
        ]

    def follow(self, lead: Lead) -> list[Lead]:
        hooks, state = self.walker.problem, lead.state
        if not self.values:
            state = self.stand(lead.path)
            list(hooks.choices(state))  # for what that notes down for `extend`
        child, path = hooks.extend(state, lead.choice), [*lead.path, lead.choice]
        solved = hooks.is_solution(child)
        below = [] if solved else self.offer(path, child, lead.weight, lead.promise, lead)
        hooks.retract(state, lead.choice)
        lead.path, lead.state = [], None
        return below

    def sample(self, leads: list[Lead]) -> list[Lead]:
        """Draw one lead from each of `width` equal stretches of the weight times the promise."""
        sums = list(accumulate(lead.weight * lead.promise for lead in leads))
        step = sums[-1] / self.width
        points = [(stretch + self.random.random()) * step for stretch in range(self.width)]
        drawn = Counter(leads[bisect(sums, point, hi=len(sums) - 1)] for point in points)
        for lead, times in drawn.items():
            lead.weight = times * step / lead.promise
        return list(drawn)

    def conclude(self, guess: Guess) -> None:
        """Trust wide sweeps, and late ones, which had less left to guess."""
        self.width = min(self.width * 3 // 2, WIDEST)
        if not math.isfinite(guess.total):
            return
        self.guesses = guesses = [*self.guesses[-200:], guess]
        rough = max(self.run.meter.total or 0, guess.total, self.run.stats.nodes + 1)
        trust = [each.width**2 / (1 - each.done / (rough + 1) + 1e-9) ** 3 for each in guesses]
        totals = [max(each.total, self.run.stats.nodes) for each in guesses]
        self.run.meter.total = sum(map(operator.mul, totals, trust)) / sum(trust)


def tilt(seen: dict[int, float], fanout: int) -> list[float]:
    """How much of the tree is below each rank beside the mean, less what chance would explain."""
    mean = sum(seen.values()) / fanout or 1.0
    ratios = [seen.get(rank, 0.0) / mean for rank in range(fanout)]
    chi_square = mean * sum((ratio - 1) ** 2 for ratio in ratios)
    belief = min(1 - fanout / max(chi_square, fanout), 0.95)
    return [1 + belief * (ratio - 1) for ratio in ratios]


def is_among(choice: Choice, choices: list[Choice]) -> bool:
    try:
        return choice in choices
    except Exception:  # as from an array
        return True
