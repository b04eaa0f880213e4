"""The learning search. It branches where failures have been, and restarts ever more seldom.

A decision cuts a domain in two. When all below it has failed, it is refuted: the other half is
taken. At a restart, the path says what has been ruled out, and is kept as a nogood.
"""

from typing import NamedTuple

from clew.models.constraints.solving.domains import Domains, Now
from clew.models.constraints.solving.filters import ASKED, FAR, GROUP, PAIR, TABLE, revise
from clew.models.constraints.solving.machine import Cells

PAUSED, SOLVED, EXHAUSTED, RESTARTED, ASKING = range(5)
VARIABLE, LOW, HIGH, HEIGHT, STEP = range(5)  # the cells of a decision, and their number
REFUTED = -1  # in place of the trail's height
NARROW = 64  # values, which are tried one by one and not by halves
MANY, GLANCE = 5000, 200  # variables, of which only so many are compared while all goes well
BUMP = 64  # what a failure adds to a weight


class Agenda(NamedTuple):
    """The rules that wait to be revised. Groups cost more, and so have a queue that comes second.

    `watchers` begins with four places for each variable: where the rules begin that any change
    wakes, and where those end that a gap, a move of an end and a fixed value wake.
    """

    watchers: Cells
    links: Cells  # of each rule, the next in its queue or 0; each queue is a ring through its head
    tails: Cells

    def wake(self, d: Domains, data: Cells) -> None:
        now, watchers, links = d.now, self.watchers, self.links
        done = now.rule if data[now.rule] in (PAIR, TABLE, ASKED) else 0  # in one revision
        for change in range(now.changes):
            variable = d.changed[change]
            for at in range(watchers[4 * variable], watchers[4 * variable + d.events[variable]]):
                rule = watchers[at]
                if links[rule] < 0 and rule != done and not now.failed:
                    queue = int(data[rule] >= GROUP)
                    links[rule], links[self.tails[queue]], self.tails[queue] = 0, rule, rule
            d.events[variable] = 0
        now.changes = 0

    def take(self) -> int:
        """The next rule, or 0."""
        queue = 0 if self.links[0] else 1
        rule = self.links[queue]
        if rule:
            self.links[queue], self.links[rule] = self.links[rule], -1
            if not self.links[queue]:
                self.tails[queue] = queue
        return rule


def search(
    layout: object,
    now: Now,
    cells: Cells,
    origins: Cells,
    stamps: Cells,
    trail: Cells,
    events: Cells,
    changed: Cells,
    watchers: Cells,
    links: Cells,
    tails: Cells,
    data: Cells,
    marks: Cells,
    weights: Cells,
    wishes: Cells,
    path: Cells,
    nogoods: Cells,
) -> int:
    """Search on until there is something to report. A pause changes no later step."""
    d = Domains(now, cells, origins, stamps, trail, events, changed)
    agenda = Agenda(watchers, links, tails)
    while now.work > 0 and now.height < now.ceiling:
        agenda.wake(d, data)
        rule = agenda.take()
        if now.failed:
            if not rule:  # or else the agenda is not yet empty
                blame(d, data, weights)
                if not refute(d, path):
                    return EXHAUSTED
                follow(d, path, now.depth - STEP)
        elif rule:
            now.rule = rule
            if data[rule] != ASKED:
                revise(d, data, marks, rule)
            elif unfixed(d, data, rule) <= 1:
                return ASKING
        else:
            now.rule = 0
            apply_nogoods(d, nogoods)
            if not (now.changes or now.failed):
                if now.failures >= now.patience:
                    return RESTARTED
                variable = most_urgent(d, weights)
                if variable < 0:
                    return SOLVED
                if now.nodes >= now.max_nodes:
                    break
                if not now.depth and d.low(now.cost) <= now.goal < d.high(now.cost):
                    push(d, path, now.cost, -FAR, now.goal)
                else:
                    decide(d, path, variable, wishes[variable])
                follow(d, path, now.depth - STEP)
    return PAUSED


def unfixed(d: Domains, data: Cells, rule: int) -> int:
    count = 0
    for at in range(rule + 2, rule + 2 + data[rule + 1]):
        count += not d.is_fixed(data[at])
    return count


def blame(d: Domains, data: Cells, weights: Cells) -> None:
    """Add to the weights of the variables that a failure came from. Those of a group share one
    bump, since few of them are to blame."""
    now, rule = d.now, d.now.rule
    now.failures, now.calm = now.failures + 1, 0
    if now.culprit >= 0:
        weights[now.culprit] += BUMP
    if rule:
        share = max(BUMP // data[rule + 1], 1) if data[rule] == GROUP else BUMP
        for at in range(rule + 2, rule + 2 + data[rule + 1]):
            weights[data[at]] += share


def most_urgent(d: Domains, weights: Cells) -> int:
    """The variable that last failed, or else that with the fewest values for its weight, or -1."""
    now = d.now
    if now.troubled >= 0 and not d.is_fixed(now.troubled):
        return now.troubled
    now.troubled = best = -1
    fewest, heaviest, first, left = 1, 0, 0, now.variables
    if now.variables > MANY and now.calm > GLANCE:  # or a long descent would take quadratic time
        first, left = now.latest, GLANCE
    for place in range(first, first + now.variables):
        variable = place if place < now.variables else place - now.variables
        now.work -= 1
        if not d.is_fixed(variable):
            size, left = min(d.size(variable), 1 << 20), left - 1
            if size * heaviest < fewest * weights[variable]:
                best, fewest, heaviest = variable, size, weights[variable]
            if not left:
                break
    return best


def decide(d: Domains, path: Cells, variable: int, wish: int) -> None:
    """Keep the part of a domain that is nearest to the value that is wished for."""
    low, high = d.low(variable), d.high(variable)
    reach = (high - low) // 2 if d.size(variable) > NARROW else 0
    if wish >= high:
        push(d, path, variable, high - reach, FAR)
    elif wish > low:
        push(d, path, variable, wish, FAR)
    else:
        push(d, path, variable, -FAR, low + reach)


def push(d: Domains, path: Cells, variable: int, low: int, high: int) -> None:
    now, at = d.now, d.now.depth
    path[at + VARIABLE], path[at + LOW], path[at + HIGH] = variable, low, high
    path[at + HEIGHT], now.depth, now.epoch = now.height, at + STEP, now.epoch + 1
    now.latest, now.calm = variable, now.calm + 1


def follow(d: Domains, path: Cells, at: int) -> None:
    d.now.nodes += 1
    d.now.rule = 0
    low, high = path[at + LOW], path[at + HIGH]
    if path[at + HEIGHT] == REFUTED:
        low, high = opposite(low, high)
    d.clip(path[at + VARIABLE], low, high)
    if path[at + HEIGHT] == REFUTED and not at:  # It holds for good.
        d.now.depth = 0


def opposite(low: int, high: int) -> tuple[int, int]:
    return (high + 1, FAR) if low == -FAR else (-FAR, low - 1)


def refute(d: Domains, path: Cells) -> bool:
    """Back up to the last decision that stands, and turn it around. Return whether there is one."""
    now = d.now
    while now.depth and path[now.depth - STEP + HEIGHT] == REFUTED:
        now.depth -= STEP
    if not now.depth:
        return False
    at = now.depth - STEP
    d.undo(path[at + HEIGHT])
    path[at + HEIGHT], now.failed = REFUTED, 0
    if now.troubled < 0:
        now.troubled = path[at + VARIABLE]
    return True


def apply_nogoods(d: Domains, nogoods: Cells) -> None:
    """Each is where it ends, and then a path. A refuted decision on it is wrong wherever those
    that stood before it hold. So if all but one of those hold, and it does, that one is wrong."""
    start = 0
    while start < d.now.learned:
        at, end, doubted, wrong = start + 1, nogoods[start], 0, 0
        while at < end:
            variable, low, high = nogoods[at + VARIABLE], nogoods[at + LOW], nogoods[at + HIGH]
            holds = low <= d.low(variable) and d.high(variable) <= high
            is_false = d.high(variable) < low or d.low(variable) > high
            if nogoods[at + HEIGHT] != REFUTED:
                if is_false or (doubted and not holds):
                    break
                doubted = doubted if holds else at
            elif holds if doubted else not is_false:
                wrong = doubted or at
                break
            at += STEP
        d.now.work -= (at - start) // STEP
        if wrong:
            low, high = opposite(nogoods[wrong + LOW], nogoods[wrong + HIGH])
            d.clip(nogoods[wrong + VARIABLE], low, high)
        start = end
