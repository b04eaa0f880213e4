"""Project Euler 300: fold a protein on a grid of complex numbers, for the most H-H contacts."""

import clew

SMALL, LARGE = 8, 17  # elements
PROTEIN = "HHPPHHHPHHPHPHPHHPPH"
STEPS = 1, 1j, -1, -1j


class Folding(clew.Problem):
    def __init__(self, protein):
        self.protein = protein
        self.grid = {0j: protein[0], 1 + 0j: protein[1]}

    def start(self):
        return 1 + 0j, 0

    def choices(self, state):
        return STEPS

    def allows(self, state, step):
        return state[0] + step not in self.grid

    def extend(self, state, step):
        end, contacts = state
        z, element = end + step, self.protein[len(self.grid)]
        if element == "H":
            contacts += sum(self.grid.get(z + d) == "H" for d in STEPS)
        self.grid[z] = element
        return z, contacts

    def retract(self, state, step):
        del self.grid[state[0] + step]

    def is_solution(self, state):
        return len(self.grid) == len(self.protein)

    def cost(self, state):
        return -state[1]


def with_clew(n, **options):
    return -clew.best(Folding(PROTEIN[:n]), **options).cost


def plain(n):
    grid = {0j: PROTEIN[0], 1 + 0j: PROTEIN[1]}

    def fold(end, contacts):
        if len(grid) == n:
            return contacts
        best, element = 0, PROTEIN[len(grid)]
        for step in STEPS:
            z = end + step
            if z not in grid:
                new = sum(grid.get(z + d) == "H" for d in STEPS) if element == "H" else 0
                grid[z] = element
                best = max(best, fold(z, contacts + new))
                del grid[z]
        return best

    return fold(1 + 0j, 0)
