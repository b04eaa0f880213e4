"""The rule by which edges grow into one simple path, after Knuth's SIMPATH.

The edges taken so far form separate pieces of path. All that matters for the rest is how those
meet the frontier: which vertices are full, and which two are the ends of one piece.
"""

from clew.models.frontier.fields import PackedFields

# What one more edge makes: still just pieces, a path between the two given ends, a loop, or a fork
PIECES, PATH, LOOP, FORK = range(4)


class Mates(PackedFields):
    """Keeps the mate of each vertex on the frontier. With no edge, that is the vertex itself. With
    one, it is the vertex at the far end of its piece, or `outside` if the piece runs to an end of
    the whole path. With two, it is `inner`. A vertex is named by its slot plus `offset`.

    So to take an edge: read the mates of its two vertices, ask what it `makes`, set both vertices
    to `inner`, and `join` their mates.
    """

    outside: int
    inner: int
    offset = 0

    def makes(self, end: int, other_end: int, other: int) -> int:
        """What an edge makes, given the mates of its two vertices and the name of the second."""
        if end == self.inner or other_end == self.inner:
            return FORK
        return PATH if end == other_end else LOOP if end == other else PIECES

    def join(self, mates: int, end: int, other_end: int) -> int:
        """Make two vertices the ends of one piece."""
        if end != self.outside:
            mates = self.put(mates, end - self.offset, other_end)
        if other_end != self.outside:
            mates = self.put(mates, other_end - self.offset, end)
        return mates
