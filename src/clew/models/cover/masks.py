"""Algorithm X on states that merge, so that `solve` can remember those that lead nowhere."""

from clew.models.cover.incidence import Incidence
from clew.models.cover.plain import AlgorithmX, is_narrow
from clew.models.formulation import Formulation
from clew.problem import Trusted, bits

MAX_BITS = 2000  # options, or items, in one mask
FEWEST_ITEMS = 40  # with which a search can meet very many dead ends
State = tuple[int, int]  # masks of the open items, and of the options that are still possible


def fits_masks(incidence: Incidence) -> bool:
    return incidence.is_plain() and max(len(incidence.items), len(incidence.entries)) <= MAX_BITS


def suits_masks(incidence: Incidence) -> bool:
    return incidence.primaries >= FEWEST_ITEMS and fits_masks(incidence) and is_narrow(incidence)


class Masks(Formulation, Trusted):
    """Its state depends only on what is covered. No colors or multiplicities."""

    merge = True

    def __init__(self, model: AlgorithmX) -> None:
        super().__init__(model)
        incidence = model.incidence
        self.root = (1 << incidence.primaries) - 1, sum(1 << o for o in incidence.usable())
        self.having = [0] * len(incidence.items)  # for each item, its options
        for option, entries in enumerate(incidence.entries):
            for item in entries:
                self.having[item] |= 1 << option
        self.items = [[*entries] for entries in incidence.entries]

    def start(self) -> State:
        return self.root

    def choices(self, state: State) -> list[int]:
        """The options of the first item that has the fewest."""
        open, live = state
        best, fewest = 0, MAX_BITS + 1
        for bit in bits(open):
            options = live & self.having[bit.bit_length() - 1]
            if (count := options.bit_count()) < fewest:
                best, fewest = options, count
                if not count:
                    break
        return [bit.bit_length() - 1 for bit in bits(best)]

    def extend(self, state: State, option: int) -> State:
        open, live = state
        for item in self.items[option]:
            open, live = open ^ open & 1 << item, live ^ live & self.having[item]
        return open, live

    def is_solution(self, state: State) -> bool:
        return state[0] == 0
