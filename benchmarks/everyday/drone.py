"""Count a drone's routes over all its stops and home on one battery, with a dataclass and hypot."""

import math
import random
from dataclasses import dataclass

import clew

SMALL, LARGE = 6, 11  # stops
BATTERY = 400.0


@dataclass(frozen=True)
class Point:
    x: float
    y: float

    def distance(self, other):
        return math.hypot(self.x - other.x, self.y - other.y)


HOME = Point(50.0, 50.0)


def make_stops(n):
    dice = random.Random(8)
    return [Point(dice.uniform(0, 100), dice.uniform(0, 100)) for _ in range(n)]


class Routes(clew.Problem):
    def __init__(self, stops):
        self.stops = stops

    def start(self):
        return HOME, frozenset(), 0.0

    def choices(self, state):
        return [stop for stop in self.stops if stop not in state[1]]

    def allows(self, state, stop):
        here, _, flown = state
        return flown + here.distance(stop) + stop.distance(HOME) <= BATTERY

    def extend(self, state, stop):
        here, visited, flown = state
        return stop, visited | {stop}, flown + here.distance(stop)

    def is_solution(self, state):
        return len(state[1]) == len(self.stops)


def with_clew(n, **options):
    return clew.count(Routes(make_stops(n)), **options)


def plain(n):
    stops = make_stops(n)

    def routes(here, visited, flown):
        if len(visited) == n:
            return 1
        total = 0
        for stop in stops:
            if stop not in visited:
                further = flown + here.distance(stop)
                if further + stop.distance(HOME) <= BATTERY:
                    total += routes(stop, visited | {stop}, further)
        return total

    return routes(HOME, frozenset(), 0.0)
