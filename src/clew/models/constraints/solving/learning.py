"""The learning search of one part: what happens between the calls of its kernel."""

from __future__ import annotations

from array import array

from clew.models.constraints.rules import Rule, dot
from clew.models.constraints.solving import branching
from clew.models.constraints.solving.answers import Found
from clew.models.constraints.solving.branching import HEIGHT, NARROW, REFUTED, STEP
from clew.models.constraints.solving.domains import SOLID, Domains, Now
from clew.models.constraints.solving.filters import FAR, GROUP
from clew.models.constraints.solving.flattening import Flattening
from clew.models.constraints.solving.layout import Layout, span
from clew.models.constraints.solving.machine import Machine, zeros
from clew.models.constraints.solving.relaxation import add_bound
from clew.models.constraints.variables import Scope
from clew.problem import Path

FIRST_PATIENCE, GROWTH = 50, 1.2  # the failures before a restart, and their rise with each
MAX_LEARNED = 1 << 18  # cells of nogoods
SLICES = 5_000, 2_000_000  # work in one call, as Python and compiled


class Learning:
    """Finds ever cheaper solutions. The last is the cheapest once `is_done`."""

    def __init__(self, flattening: Flattening) -> None:
        self.flattening, flat = flattening, flattening.flat
        self.cost = flat.total(flat.prices) if flat.prices or flattening.ceiling else None
        prices = add_bound(flat) if flat.prices else {}
        layout, size = Layout(flat), len(flat.domains)
        cells, origins = (array("q", numbers) for numbers in layout.cells())
        self.now = Now(variables=size, troubled=-1, patience=FIRST_PATIENCE, goal=FAR)
        self.domains = Domains(
            self.now, cells, origins, zeros(len(cells)), zeros(0), zeros(size), zeros(size)
        )
        links = array("q", [-1]) * len(layout.data)  # at first, every rule waits
        links[0] = links[1] = 0
        tails = array("q", [0, 1])
        for rule in layout.rules:
            queue = layout.data[rule] >= GROUP
            links[rule], links[tails[queue]], tails[queue] = 0, rule, rule
        self.weights = array("q", [1 + sum(map(len, lists)) for lists in layout.watching])
        self.wishes = array("q", [FAR if prices.get(v, 0) < 0 else -FAR for v in range(size)])
        cuts = (min(span(own), NARROW) + span(own).bit_length() + 1 for own in flat.domains)
        self.path, self.nogoods = zeros(STEP * (sum(cuts) + 1)), zeros(0)
        self.arrays = (
            *self.domains[1:],
            *(array("q", layout.watchers()), links, tails),
            *(layout.data, zeros(len(cells) + layout.room)),
            *(self.weights, self.wishes, self.path, self.nogoods),
        )
        self.asked, self.calls = layout.asked, 0  # the second is about the work of asking
        self.restarts = self.leap = 0
        self.path_found: Path | None = None
        self.least = self.floor = 0  # its cost, and the least that a cheaper one can have
        self.is_done = False

    def found(self) -> Found | None:
        if self.path_found is None:
            return None
        gap = 0 if self.is_done else max(self.least - self.floor, 0)
        return Found(self.path_found, None if self.flattening.is_recoded else gap)

    def advance(self, machine: Machine, nodes: int) -> int:
        """Search for a moment, and for at most so many decisions. Return the nodes entered."""
        now, trail, before = self.now, self.domains.trail, self.now.nodes
        now.work, now.max_nodes = SLICES[machine.is_compiled()], now.nodes + nodes
        if now.height >= now.ceiling:  # Between two looks at it, each cell goes on it at most once.
            now.ceiling = 2 * now.height + 1024
            trail.extend(zeros(now.ceiling + 2 * len(self.domains.cells) - len(trail)))
        status = machine(now, *self.arrays)
        if status == branching.EXHAUSTED:
            self.is_done = True
        elif status == branching.SOLVED:
            self.improve()
        elif status == branching.RESTARTED:
            self.restarts, self.leap, now.goal = self.restarts + 1, 0, FAR
            self.restart()
            for variable, weight in enumerate(self.weights):
                self.weights[variable] = weight - weight // 2
        elif status == branching.ASKING:
            self.ask(*self.asked[now.rule])
        return now.nodes - before

    def improve(self) -> None:
        """Keep a solution, and look near it for a cheaper one."""
        d = self.domains
        self.wishes[:] = d.cells[: 2 * self.now.variables : 2]
        path = self.flattening.path(self.wishes)
        if self.cost is None:
            self.path_found, self.is_done = path, True
            return
        self.least, self.wishes[self.cost] = d.low(self.cost), -FAR
        ceiling = self.least - 1
        if self.flattening.ceiling:
            rule, rough = self.flattening.ceiling
            row = [path[place] for place in self.flattening.placed(rule.scope)]
            if not rule.holds(row):  # It was not asked again, as its variables have no choice.
                self.is_done = True
                return
            rule.high = dot(rule.factors, rule.numbers_of(row)) - 1
            ceiling = rough.span(rule.low, rule.high)[1]
        self.path_found = path
        self.restart()
        d.clip(self.cost, -FAR, ceiling)
        # While solutions come easily, the next must be cheaper by ever more.
        self.leap = min(2 * self.leap + 1, (self.least - self.floor) // 2)
        self.now.cost, self.now.goal = self.cost, self.least - 1 - self.leap // 2

    def restart(self) -> None:
        """Go back to the root, and keep what the path has ruled out."""
        now, path, nogoods = self.now, self.path, self.nogoods
        end = now.depth
        while end and path[end - STEP + HEIGHT] != REFUTED:
            end -= STEP
        if end:
            if len(nogoods) > MAX_LEARNED:
                del nogoods[:]
            nogoods.append(len(nogoods) + 1 + end)
            nogoods.extend(path[:end])
        if now.depth:
            self.domains.undo(path[HEIGHT])
        now.depth, now.learned, now.troubled, now.calm = 0, len(nogoods), -1, 0
        self.floor = 0 if self.cost is None else self.domains.low(self.cost)
        now.patience = now.failures + int(FIRST_PATIENCE * GROWTH**self.restarts)

    def ask(self, scope: Scope, rule: Rule) -> None:
        """Have Python judge the values of a rule's last variable."""
        d, literal = self.domains, self.flattening.literal
        place = next((at for at, variable in enumerate(scope) if not d.is_fixed(variable)), 0)
        last = scope[place]
        if d.is_fixed(last) or d.origins[last] != SOLID:
            codes = [code for code in range(d.low(last), d.high(last) + 1) if d.has(last, code)]
            literals = [literal(last, code) for code in codes]
            others = tuple(literal(v, d.low(v)) for v in scope if v != last)
            kept = set(rule.sift(others, place, literals)[0])
            self.calls += (len(codes) + 10) * len(scope)
            for code, own in zip(codes, literals, strict=True):
                if own not in kept:
                    d.remove(last, code)
