"""Dancing links, for sparse problems and for multiplicities. Memory is linear in the input."""

from collections.abc import Iterator
from itertools import accumulate

from clew.models.cover.plain import AlgorithmX
from clew.models.formulation import LARGEST_INDEX, Formulation, table
from clew.problem import Trusted

# An item's rank is its number of choices, times SPAN, plus its own number.
SPAN = 1 << 30
SETTLED = 1 << 60
GROUP = 32  # items, whose best rank is kept until one of them changes
# The item to branch on or -1, the number of hidden options, and the sizes of the problem.
Position = tuple[int, int, int, int]


class Links(Formulation, Trusted):
    """Algorithm X on doubly linked lists, which it changes in place.

    Each item heads a ring of nodes, one for each of its options that is still possible.
    """

    def __init__(self, model: AlgorithmX) -> None:
        super().__init__(model)
        incidence = model.incidence
        heads, usable = range(len(incidence.items)), set(incidence.usable())
        rows = [row if option in usable else {} for option, row in enumerate(incidence.entries)]
        items = [*heads, *(item for row in rows for item in row)]
        up, down, sizes = items[:], items[:], [0] * len(heads)
        for node in range(len(heads), len(items)):
            item = items[node]
            up[node] = up[item]
            down[up[item]] = up[item] = node
            sizes[item] += 1
        self.up, self.down, self.sizes = table(up), table(down), table(sizes)
        self.item_of = table(items)
        self.option_of = table([*heads, *(o for o, row in enumerate(rows) for _ in row)])
        self.color_of = table([*heads, *(color for row in rows for color in row.values())])
        self.first_node = table(accumulate(map(len, rows), initial=len(heads)))
        # How many more options an item may take, and how many of those it can do without.
        self.room = table(incidence.most + [1] * (len(heads) - incidence.primaries))
        self.slack = table(m - n for m, n in zip(incidence.most, incidence.least, strict=True))
        self.hidden = table(room=len(rows))  # a stack
        self.height = [0]
        self.best = table(room=len(heads) // GROUP + 1)  # of each group, or 0 if out of date
        self.shape = incidence.primaries, len(rows)

    def start(self) -> Position:
        return self.tightest(self.shape[0]), 0, *self.shape

    def choices(self, position: Position) -> Iterator[int]:
        item, _, _, options = position
        needed, node = self.room[item] - self.slack[item], self.down[item]
        for _ in range(self.sizes[item] - max(needed - 1, 0)):
            yield self.option_of[node]
            node = self.down[node]
        if needed <= 0:
            yield options + item

    def extend(self, position: Position, choice: int) -> Position:
        item, _, primaries, options = position
        # The item's earlier options have had their turn.
        while self.down[item] != item and self.option_of[self.down[item]] <= choice:
            self.hide(self.option_of[self.down[item]])
        if choice >= options:
            self.change_room(item, -LARGEST_INDEX)
        else:
            for node in range(self.first_node[choice], self.first_node[choice + 1]):
                self.use(self.item_of[node], self.color_of[node])
        return self.tightest(primaries), self.height[0], primaries, options

    def retract(self, position: Position, choice: int) -> None:
        item, height, _, options = position
        for at in range(self.height[0] - 1, height - 1, -1):
            self.restore(self.hidden[at])
        self.height[0] = height
        if choice >= options:
            self.change_room(item, LARGEST_INDEX)
        else:
            for node in range(self.first_node[choice], self.first_node[choice + 1]):
                self.change_room(self.item_of[node], 1)

    def is_solution(self, position: Position) -> bool:
        return position[0] < 0

    def change_room(self, item: int, amount: int) -> None:
        self.room[item] += amount
        self.best[item // GROUP] = 0

    def use(self, item: int, color: int) -> None:
        """Cover an item once. If it is then full, hide its options that do not share the color."""
        self.change_room(item, -1)
        node = self.down[item] if self.room[item] == 0 else item
        while node != item:
            if color == 0 or self.color_of[node] != color:
                self.hide(self.option_of[node])
            node = self.down[node]

    def hide(self, option: int) -> None:
        up, down = self.up, self.down
        self.hidden[self.height[0]] = option
        self.height[0] += 1
        for node in range(self.first_node[option], self.first_node[option + 1]):
            above, below, item = up[node], down[node], self.item_of[node]
            down[above], up[below] = below, above
            self.sizes[item] -= 1
            self.best[item // GROUP] = 0

    def restore(self, option: int) -> None:
        up, down = self.up, self.down
        for node in range(self.first_node[option], self.first_node[option + 1]):
            item = self.item_of[node]
            down[up[node]] = up[down[node]] = node
            self.sizes[item] += 1
            self.best[item // GROUP] = 0

    def tightest(self, primaries: int) -> int:
        """The first of the open items that have the fewest choices, or -1."""
        overall, rooms, sizes, slack = SETTLED, self.room, self.sizes, self.slack
        for group in range((primaries + GROUP - 1) // GROUP):
            best = self.best[group]
            if best == 0:
                best = SETTLED
                for item in range(group * GROUP, min((group + 1) * GROUP, primaries)):
                    if rooms[item] > 0:
                        spare = sizes[item] - max(rooms[item] - slack[item], 0)
                        best = min(best, (max(spare, -1) + 2) * SPAN + item)
                self.best[group] = best
            overall = min(overall, best)
        return overall % SPAN if overall < SETTLED else -1
