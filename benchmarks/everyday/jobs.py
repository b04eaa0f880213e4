"""Order jobs for the least lateness. Each goes to the first free machine, kept in a heap."""

import heapq
import math
import random

import clew

SMALL, LARGE = 8, 12  # jobs
MACHINES = 2


def make_jobs(n):
    dice = random.Random(2)
    return [
        {"name": f"job{i}", "hours": dice.randint(3, 20), "due": dice.randint(5, 18)}
        for i in range(n)
    ]


class Jobs(clew.Problem):
    def __init__(self, jobs):
        self.jobs = jobs

    def start(self):
        return [0] * MACHINES, list(range(len(self.jobs))), 0

    def choices(self, state):
        return state[1]

    def extend(self, state, i):
        free_at, waiting, late = state
        job, free_at = self.jobs[i], free_at.copy()
        done = heapq.heappop(free_at) + job["hours"]
        heapq.heappush(free_at, done)
        return free_at, [j for j in waiting if j != i], late + max(0, done - job["due"])

    def is_solution(self, state):
        return not state[1]

    def cost(self, state):
        return state[2]

    def bound(self, state):
        free_at, waiting, late = state
        return late + sum(
            max(0, free_at[0] + self.jobs[i]["hours"] - self.jobs[i]["due"]) for i in waiting
        )


def with_clew(n, **options):
    return clew.best(Jobs(make_jobs(n)), **options).cost


def plain(n):
    jobs, best = make_jobs(n), math.inf

    def schedule(free_at, waiting, late):
        nonlocal best
        more = sum(max(0, free_at[0] + jobs[i]["hours"] - jobs[i]["due"]) for i in waiting)
        if late + more >= best:
            return
        if not waiting:
            best = late
        for i in waiting:
            job, heap = jobs[i], free_at.copy()
            done = heapq.heappop(heap) + job["hours"]
            heapq.heappush(heap, done)
            schedule(heap, [j for j in waiting if j != i], late + max(0, done - job["due"]))

    schedule([0] * MACHINES, list(range(n)), 0)
    return best
