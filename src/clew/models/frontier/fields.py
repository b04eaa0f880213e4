"""A state as small fields side by side in one int, which is quick to hash and to compile."""

from clew.problem import Problem


class PackedFields(Problem):
    """A problem whose equal states merge, and which keeps a field for each slot."""

    merge = True

    def size_fields(self, values: int) -> None:
        """Make each field wide enough for the numbers in `range(values)`."""
        self.bits = (values - 1).bit_length()
        self.mask = (1 << self.bits) - 1

    def get(self, fields: int, slot: int) -> int:
        """The value in a slot."""
        return fields >> slot * self.bits & self.mask

    def put(self, fields: int, slot: int, value: int) -> int:
        """The same fields, but with that value in the slot."""
        at = slot * self.bits
        return fields ^ (fields >> at & self.mask ^ value) << at
