"""The kernel of `knapsack`, in raw code that Python runs too."""

from clew.compiler.records import Record, record
from clew.models.constraints.solving.machine import Cells

WEIGHT, REGRET, LINK, STATE = range(4)  # the cells of a state, and their number


@record
class Pass(Record):
    """One value's turn. The sizes are in cells."""

    earlier: int  # the size of the states before its variable
    others: int  # that of the states which the variable's other values have led to
    links: int  # in use
    weight: int
    regret: int
    value: int  # its number, or 0 for one that is taken unless a link says otherwise
    lightest: int  # of the states that can still be finished
    heaviest: int
    safe: int  # the weight from which a lighter state can be finished as any heavier can
    max_regret: int
    multiplier: int


def merge(layout: object, p: Pass, earlier: Cells, others: Cells, out: Cells, links: Cells) -> int:
    """Add a value to each earlier state, and merge those with the others, in order of weight.
    Drop a state if a lighter one costs no more. Return the size of what is left."""
    mine = theirs = size = least = 0
    has_least = False
    while mine < p.earlier or theirs < p.others:
        is_new, weight, regret, link = mine < p.earlier, 0, 0, 0
        if is_new:
            weight, regret = earlier[mine + WEIGHT] + p.weight, earlier[mine + REGRET] + p.regret
            link = earlier[mine + LINK]
        if theirs < p.others:
            rival = others[theirs + WEIGHT], others[theirs + REGRET]
            if not is_new or rival <= (weight, regret):
                is_new, weight, regret, link = False, rival[0], rival[1], others[theirs + LINK]
        mine, theirs = mine + STATE * is_new, theirs + STATE * (not is_new)
        cost = regret - p.multiplier * weight
        if not p.lightest <= weight <= p.heaviest or regret > p.max_regret:
            continue
        if (has_least and cost >= least) or (size and out[size - STATE + WEIGHT] == weight):
            continue
        if weight >= p.safe:
            has_least, least = True, cost
        if is_new and p.value:
            links[p.links], links[p.links + 1] = p.value, link
            link, p.links = p.links, p.links + 2
        out[size + WEIGHT], out[size + REGRET], out[size + LINK] = weight, regret, link
        size += STATE
    return size
