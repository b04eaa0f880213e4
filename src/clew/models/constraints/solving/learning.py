"""The learning search of one part: what happens between the calls of its kernel."""

from __future__ import annotations

from array import array

from clew.models.constraints.rules import Rule
from clew.models.constraints.solving import branching
from clew.models.constraints.solving.branching import BUMP, HEIGHT, NARROW, REFUTED, STEP
from clew.models.constraints.solving.domains import SOLID, Domains, Now
from clew.models.constraints.solving.filters import FAR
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
    """Finds ever cheaper solutions. `best` is the last, and is the cheapest once `is_done`."""

    def __init__(self, flattening: Flattening) -> None:
        self.flattening, flat = flattening, flattening.flat
        self.cost = flat.total(flat.prices) if flat.prices else None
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
            queue = layout.data[rule] >= branching.GROUP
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
        self.asked, self.calls = layout.asked, 0
        self.restarts = self.leap = 0
        self.best: Path | None = None
        self.is_done = False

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
        self.best = self.flattening.path(self.wishes)
        if self.cost is None:
            self.is_done = True
            return
        cost, self.wishes[self.cost] = d.low(self.cost), -FAR
        self.restart()
        d.clip(self.cost, -FAR, cost - 1)
        # While solutions come easily, the next must be cheaper by ever more.
        self.leap = min(2 * self.leap + 1, (cost - d.low(self.cost)) // 2)
        self.now.cost, self.now.goal = self.cost, cost - 1 - self.leap // 2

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
            self.calls += len(codes)
            for code, own in zip(codes, literals, strict=True):
                if own not in kept:
                    d.remove(last, code)
