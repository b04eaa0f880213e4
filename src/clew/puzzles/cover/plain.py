"""Exact cover, as in a textbook: Knuth's Algorithm X. Copy this file and run it."""

import clew

Covered = frozenset[int]  # the items so far


class CoverItems(clew.Problem):
    """Choose options, which are sets, so that each item is in exactly one of them.

    What an option holds besides the items is secondary: it may be covered once, or not at all.
    """

    def __init__(self, items: list[int], options: list[set[int]]) -> None:
        self.items, self.options = items, options

    def start(self) -> Covered:
        return frozenset()

    def choices(self, covered: Covered) -> list[int]:
        """The options for the item that has the fewest left."""
        ways = [self.ways(item, covered) for item in self.items if item not in covered]
        return min(ways, key=len)

    def extend(self, covered: Covered, number: int) -> Covered:
        return covered | self.options[number]

    def is_solution(self, covered: Covered) -> bool:
        return covered.issuperset(self.items)

    def ways(self, item: int, covered: Covered) -> list[int]:
        """The numbers of the options that cover an item, and nothing for a second time."""
        options = enumerate(self.options)
        return [number for number, option in options if item in option and not option & covered]


if __name__ == "__main__":
    cover = CoverItems([1, 2, 3, 4], [{1, 4}, {1, 2}, {2, 3}, {3, 4}, {4}])
    print(list(clew.solutions(cover)))
