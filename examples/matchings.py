"""The frontier method: count the matchings of a graph without listing them."""

import clew


class Matchings(clew.Frontier):
    """Sets of edges of which no two share a vertex. A vertex's field is 1 once it is matched."""

    def take(self, fields, one, other):
        if self.get(fields, one) or self.get(fields, other):
            return None
        return self.put(self.put(fields, one, 1), other, 1)


class PerfectMatchings(Matchings):
    """Those that leave no vertex out."""

    def retire(self, fields, slot, vertex):
        return fields if self.get(fields, slot) else None


def grid(n):
    across = [((r, c), (r, c + 1)) for r in range(n) for c in range(n - 1)]
    return across + [(a[::-1], b[::-1]) for a, b in across]


if __name__ == "__main__":
    print(clew.count(Matchings(grid(8))))
    print(clew.count(PerfectMatchings(grid(8))))
