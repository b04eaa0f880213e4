"""The simplest ways to search for an exact cover. Start with `AlgorithmX`."""

from collections import Counter
from itertools import accumulate
from typing import Any, NamedTuple

from clew.models.cover.incidence import Incidence
from clew.models.formulation import Formulation
from clew.problem import Path, Problem, Trusted
from clew.scene import Scene

MAX_FRONTIER = 16  # items
MAX_BITS = 1 << 28  # in the masks of all the options
Decided = tuple[int, int]  # how many options, and a mask of those that were taken


class Position(NamedTuple):
    """A node: the options that are left, and how often each item is covered."""

    options: tuple[int, ...]  # that are still possible
    uses: tuple[int, ...]  # of each primary item
    path: Path


class AlgorithmX(Problem):
    """Pick the item with the fewest options, and try each. These are the hooks of `ExactCover`."""

    incidence: Incidence

    def start(self) -> Position:
        return Position(tuple(self.incidence.usable()), (0,) * self.incidence.primaries, ())

    def item(self, position: Position) -> int:
        """The open item with the fewest ways to go on."""
        options, uses, _ = position
        entries, least = self.incidence.entries, self.incidence.least
        sizes = Counter(item for option in options for item in entries[option])
        unsettled = [item for item, used in enumerate(uses) if used < self.incidence.most[item]]
        return min(unsettled, key=lambda i: sizes[i] - max(least[i] - uses[i], 0), default=-1)

    def choices(self, position: Position) -> list[int]:
        """The item's next option; or, past the options' numbers, that it has had enough."""
        (options, uses, _), item, entries = position, self.item(position), self.incidence.entries
        if item < 0:
            return []
        enough = [len(entries) + item] if uses[item] >= self.incidence.least[item] else []
        return [option for option in options if item in entries[option]] + enough

    def extend(self, position: Position, choice: int) -> Position:
        """Take an option or close the item, and drop the options that this rules out."""
        options, uses, path = position
        item, entries, most = self.item(position), self.incidence.entries, self.incidence.most
        # The item's earlier options have had their turn.
        options = tuple(o for o in options if o > choice or item not in entries[o])
        if choice >= len(entries):
            return Position(options, (*uses[:item], most[item], *uses[item + 1 :]), path)
        uses = tuple(used + (item in entries[choice]) for item, used in enumerate(uses))
        for item, color in entries[choice].items():
            if item >= len(uses) or uses[item] == most[item]:
                options = tuple(
                    o for o in options if item not in entries[o] or 0 < color == entries[o][item]
                )
        return Position(options, uses, (*path, choice))

    def is_solution(self, position: Position) -> bool:
        return list(position.uses) == self.incidence.most

    def chosen(self, path: Path) -> list[Any]:
        """The names of the options on a path, in the order given."""
        return self.incidence.named(path)

    def solution(self, path: Path) -> Any:
        return tuple(self.chosen(path))

    def label(self, path: Path) -> str:
        if names := self.chosen(path[-1:]):
            return str(names[0])
        return f"no more {self.incidence.items[path[-1] - len(self.incidence.names)]}"

    def state_label(self, path: Path) -> str:
        incidence, options = self.incidence, len(self.incidence.names)
        uses = Counter(item for o in path if o < options for item in incidence.entries[o])
        wanting = [incidence.items[i] for i, least in enumerate(incidence.least) if uses[i] < least]
        return f"to cover: {' '.join(map(str, wanting)) or 'nothing'}"


class Subsets(Problem):
    """Take or leave each option, and look at the result only at the end."""

    def __init__(self, model: AlgorithmX) -> None:
        self.model = model
        self.options = model.incidence.usable()

    def start(self) -> Decided:
        return 0, 0

    def choices(self, state: Decided) -> Path:
        return (True, False) if state[0] < len(self.options) else ()

    def extend(self, state: Decided, take: bool) -> Decided:
        decided, taken = state
        return decided + 1, taken | take << decided

    def tree_widths(self) -> list[int]:
        return [2] * len(self.options)

    def taken(self, path: Path) -> Path:
        return tuple(option for option, take in zip(self.options, path, strict=False) if take)

    def is_solution(self, state: Decided) -> bool:
        """Whether every option is decided, and those taken make an exact cover."""
        (decided, taken), incidence = state, self.model.incidence
        if decided < len(self.options) or taken.bit_count() > sum(incidence.most):
            return False
        path = tuple(taken >> at & 1 for at in range(decided))
        entries = [entry for o in self.taken(path) for entry in incidence.entries[o].items()]
        uses, colors = Counter(item for item, _ in entries), dict(entries)
        bounds = enumerate(zip(incidence.least, incidence.most, strict=True))
        return all(least <= uses[item] <= most for item, (least, most) in bounds) and all(
            item < incidence.primaries or uses[item] == 1 or 0 < color == colors[item]
            for item, color in entries
        )

    def solution(self, path: Path) -> Any:
        return self.model.solution(self.taken(path))

    def picture(self, path: Path) -> Scene | None:
        return self.model.picture(self.taken(path))

    def label(self, path: Path) -> str:
        verb = "take" if path[-1] else "leave"
        return f"{verb} {self.model.label((self.options[len(path) - 1],))}"


def is_narrow(incidence: Incidence) -> bool:
    """Whether `FirstItem` has few states: each first open item has few after it that an earlier
    option could have covered."""
    if not incidence.is_plain() or len(incidence.items) * len(incidence.entries) > MAX_BITS:
        return False
    earliest = [*range(len(incidence.items))]  # the first item of any option that has each item
    for entries in filter(None, incidence.entries):
        first = min(entries)
        for item in entries:
            if first < earliest[item]:
                earliest[item] = first
    arrivals = Counter(first for item, first in enumerate(earliest) if first < item)
    changes = (arrivals[item] - (first < item) for item, first in enumerate(earliest))
    return max(accumulate(changes), default=0) <= MAX_FRONTIER


class FirstItem(Formulation, Trusted):
    """Always cover the first open item. The state is the mask of covered items, and merging those
    counts the tilings of a narrow board however many there are. No colors or multiplicities."""

    merge = True

    def __init__(self, model: AlgorithmX) -> None:
        super().__init__(model)
        incidence = model.incidence
        self.primary = (1 << incidence.primaries) - 1
        self.masks = [sum(1 << item for item in entries) for entries in incidence.entries]
        self.starting_at: list[list[int]] = [[] for _ in range(incidence.primaries)]
        for option in incidence.usable():
            self.starting_at[min(incidence.entries[option])].append(option)

    def start(self) -> int:
        return 0

    def choices(self, covered: int) -> list[int]:
        missing = self.primary ^ covered & self.primary
        return self.starting_at[(missing ^ missing - 1).bit_length() - 1]

    def allows(self, covered: int, option: int) -> bool:
        return not covered & self.masks[option]

    def extend(self, covered: int, option: int) -> int:
        return covered | self.masks[option]

    def is_solution(self, covered: int) -> bool:
        return covered & self.primary == self.primary
