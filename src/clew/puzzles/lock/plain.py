"""Opening a combination lock by generate-and-test. Copy this file and run it."""

import clew

Dials = tuple[int, ...]  # the positions of those that are set


class OpenLock(clew.Problem):
    """Set one dial after another, and then pull the handle."""

    def __init__(self, combination: Dials, positions: int) -> None:
        self.combination, self.positions = combination, positions

    def start(self) -> Dials:
        return ()

    def choices(self, dials: Dials) -> range:
        if len(dials) == len(self.combination):
            return range(0)
        return range(self.positions)

    def extend(self, dials: Dials, position: int) -> Dials:
        return (*dials, position)

    def is_solution(self, dials: Dials) -> bool:
        return dials == self.combination


if __name__ == "__main__":
    search = clew.Search(OpenLock((7, 0, 4), positions=10))
    print(search.solve(), search.stats.nodes)
