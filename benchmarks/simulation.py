"""A SIMULATION of a count on many cores: clew's real schedule, on a virtual clock.

The top of the real tree is searched. Each subtree below it takes a time drawn from a sample of
such subtrees that were really counted here, and cannot be split, which is pessimistic.
"""

import heapq
import itertools
import random
import time
from concurrent.futures import Future

from clew.engine.build import Build
from clew.engine.task import Orders, Outcome, Task, Walker
from clew.engine.walkers.interpreted import Interpreter
from clew.problem import Problem, Shared
from clew.search.executors.cluster import plan_for
from clew.search.executors.local import Executor
from clew.search.options import Options
from clew.search.run import Run
from clew.search.scheduling.tiering import Tiering, walker_for
from clew.search.verbs.counting import Counting


def level(problem, least):
    """The paths to the first depth that has so many nodes."""
    nodes = [((), problem.start())]
    while len(nodes) < least and not problem.is_solution(nodes[0][1]):
        nodes = [
            ((*path, choice), problem.extend(state, choice))
            for path, state in nodes
            for choice in problem.choices(state)
            if problem.allows(state, choice)
        ]
    return [path for path, _ in nodes]


def measure(problem, paths, seconds):
    """The CPU time of random subtrees, for about so long."""
    walker = (
        Interpreter(problem)
        if getattr(problem, "runs", "") == "threaded"
        else walker_for(Build(problem, lanes=True))
    )
    generator, times = random.Random(0), []
    while sum(times[1:]) < seconds:
        *path, choice = generator.choice(paths)
        began = time.thread_time()
        walker.work(Task(path, {len(path): [choice]}), Orders())
        times.append(time.thread_time() - began)
    return times[1:]  # The first includes compiling.


class Children(Shared, dict):
    """A table that the real problem lacks, so no time must go into saving it."""


class Top(Problem):
    """The tree of some paths of one length."""

    def __init__(self, paths):
        self.depth, self.children = len(paths[0]), Children()
        for path in paths:
            for depth, choice in enumerate(path):
                self.children.setdefault(path[:depth], {})[choice] = None

    def start(self):
        return ()

    def choices(self, path):
        return list(self.children[path])

    def extend(self, path, choice):
        return (*path, choice)

    def is_solution(self, path):
        return len(path) == self.depth


class Replay(Executor):
    """Each message costs the client `overhead` seconds, and takes `latency` there and back."""

    def __init__(self, top, times, size, overhead, latency):
        self.walker: Walker = Interpreter(top)
        self.times, self.overhead, self.latency = times, overhead, latency
        self.size, (self.slice_seconds, self.reserve) = size, plan_for(size)
        self.now = self.worked = self.replaying = 0.0
        self.events, self.numbers = [], itertools.count()

    def submit(self, task, orders):
        began, outcome, seconds = time.thread_time(), Outcome("replay"), 0.0
        going = self.walker.load(task, Orders(), outcome)
        while going and task and seconds < orders.seconds:
            before = outcome.count
            going = self.walker.advance(1, Orders(), outcome)
            seconds += next(self.times) if outcome.count > before else 0
        outcome.rest = self.walker.rest(outcome)
        self.now, self.worked, job = self.now + self.overhead, self.worked + seconds, Future()
        heapq.heappush(
            self.events, (self.now + self.latency + seconds, next(self.numbers), job, outcome)
        )
        self.replaying += time.thread_time() - began
        return job

    def deliver(self):
        self.now = max(self.now, self.events[0][0] if self.events else 0)
        while self.events and self.events[0][0] <= self.now:
            _, _, job, outcome = heapq.heappop(self.events)
            job.set_result(outcome)

    def close(self):
        pass


def simulate(paths, times, cores, overhead, latency):
    """The seconds on one core and on all of them. The schedule's own real time is charged too."""
    top, generator = Top(paths), random.Random(0)
    executor = Replay(top, iter(lambda: generator.choice(times), None), cores, overhead, latency)
    run = Run(top, Options(progress=False))
    with Tiering(run, top, counting=True) as tiering:
        schedule = Counting(run, tiering)
        tiering.executor = executor
        while schedule.parts:
            schedule.busy_seconds = run.stats.seconds = executor.now
            began, executor.replaying = time.thread_time(), 0.0
            schedule.dispatch(executor)
            schedule.look_ahead()
            executor.deliver()
            schedule.collect()
            schedule.retire()
            executor.now += time.thread_time() - began - executor.replaying
    assert run.stats.solutions == len(paths)
    return executor.worked, executor.now
