"""A tuple as the cost: a round table with the fewest feuds, and then the closest ages."""

from dataclasses import dataclass

import clew


@dataclass
class Table:
    seated: list
    feuds: int = 0
    age_gaps: int = 0


class Seating(clew.Problem):
    def __init__(self, ages, feuds):
        self.ages, self.feuds = ages, {frozenset(pair) for pair in feuds}

    def start(self):
        return Table([min(self.ages)])

    def choices(self, table):
        return [guest for guest in self.ages if guest not in table.seated]

    def extend(self, table, guest):
        last = table.seated[-1]
        return Table(
            [*table.seated, guest],
            table.feuds + (frozenset((last, guest)) in self.feuds),
            table.age_gaps + abs(self.ages[last] - self.ages[guest]),
        )

    def is_solution(self, table):
        return len(table.seated) == len(self.ages)

    def cost(self, table):
        return self.bound(self.extend(table, table.seated[0]))  # the last sits beside the first

    def bound(self, table):
        return table.feuds, table.age_gaps

    def solution(self, path):
        return [min(self.ages), *path]


AGES = {"Ann": 71, "Bo": 68, "Cy": 35, "Di": 33, "Ed": 9, "Flo": 7}
FEUDS = [("Ann", "Bo"), ("Ed", "Flo")]

if __name__ == "__main__":
    guests, (feuds, years) = clew.best(Seating(AGES, FEUDS))
    print(*guests, f"with {feuds} feuds and {years} years between neighbors")
