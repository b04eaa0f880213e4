"""`solve` and `best` of textbook `Constraints` models against CP-SAT, on one core.

Each is a whole process. CP-SAT needs the extra `cpsat`. It gets each model mechanically, with every
predicate as a table, and does not import clew.
"""

import operator
import random
import sys
from itertools import combinations, product

FT06 = [  # Fisher and Thompson's job shop: (machine, duration). The optimum is 55.
    [(2, 1), (0, 3), (1, 6), (3, 7), (5, 3), (4, 6)],
    [(1, 8), (2, 5), (4, 10), (5, 10), (0, 10), (3, 4)],
    [(2, 5), (3, 4), (5, 8), (0, 9), (1, 1), (4, 7)],
    [(1, 5), (0, 5), (2, 5), (3, 3), (4, 8), (5, 9)],
    [(2, 9), (1, 3), (4, 5), (5, 4), (0, 3), (3, 1)],
    [(1, 3), (3, 3), (5, 9), (0, 10), (4, 4), (2, 1)],
]


def golomb(new, marks):
    """For `best`: 44 for 9 marks, 55 for 10."""
    pairs, top = list(combinations(range(marks), 2)), marks * marks + 1
    places = {mark: range(top if mark else 1) for mark in range(marks)}
    model = new(places | dict.fromkeys(pairs, range(1, top)))
    for a, b in pairs:
        model.linear({b: 1, a: -1, (a, b): -1}, "==", 0)
    model.all_different(pairs)
    model.linear({pairs[0]: 1, pairs[-1]: -1}, "<", 0)
    model.minimize({marks - 1: 1})
    return model


def latin_holes(new, n, seed):
    """For `solve`: a shuffled Latin square with 42% of its cells emptied."""
    rng = random.Random(seed)
    rows, columns, names = (rng.sample(range(n), n) for _ in range(3))
    cells = {(r, c): [names[(rows[r] + columns[c]) % n]] for r in range(n) for c in range(n)}
    model = new(cells | dict.fromkeys(rng.sample(list(cells), n * n * 42 // 100), range(n)))
    for line in range(n):
        model.all_different([(line, other) for other in range(n)])
        model.all_different([(other, line) for other in range(n)])
    return model


def magic_sequence(new, n):
    """For `solve`: item i says how often i occurs. From n = 7 it begins n - 4, 2, 1."""
    items = range(n)
    model = new(dict.fromkeys(items, items) | {(i, j): (0, 1) for i in items for j in items})
    for j in items:
        for i in items:
            model.require(lambda x, is_j, j=j: is_j == (x == j), [i, (i, j)])
        model.linear({(i, j): 1 for i in items} | {j: -1}, "==", 0)
    model.linear(dict.fromkeys(items, 1), "==", n)
    model.linear({i: i for i in items if i}, "==", n)
    return model


def triple_system(new, n):
    """For `solve`: blocks of three in which each pair of n points meets once."""
    points, blocks = range(n), range(n * (n - 1) // 6)
    pairs = list(combinations(points, 2))
    names = [(p, b) for p in [*points, *pairs] for b in blocks]
    model = new(dict.fromkeys(names, (0, 1)))
    for point in points:
        model.linear({(point, b): 1 for b in blocks}, "==", (n - 1) // 2)
    for b in blocks:
        model.linear({(point, b): 1 for point in points}, "==", 3)
    for pair in pairs:
        for b in blocks:
            model.require(lambda x, y, both: both == x * y, [(pair[0], b), (pair[1], b), (pair, b)])
        model.linear({(pair, b): 1 for b in blocks}, "==", 1)
    return model


def job_shop(new, jobs):
    """For `best`: the earliest end."""
    steps = {(j, k): step for j, job in enumerate(jobs) for k, step in enumerate(job)}
    horizon = range(sum(duration for _, duration in steps.values()) + 1)
    model = new(dict.fromkeys([*steps, "end"], horizon))
    for (j, k), (_, duration) in steps.items():
        model.linear({(j, k): 1, (j, k + 1) if (j, k + 1) in steps else "end": -1}, "<=", -duration)
    for one, other in combinations(steps, 2):
        (machine, a), (its_machine, b) = steps[one], steps[other]
        if machine == its_machine:
            model.require(lambda x, y, a=a, b=b: x + a <= y or y + b <= x, [one, other])
    model.minimize("end")
    return model


def packing(new, n, seed):
    """For `best`: a knapsack whose values are strongly correlated with its weights."""
    rng = random.Random(seed)
    weights = sorted(rng.randint(1, 1000) for _ in range(n))
    model = new(dict.fromkeys(range(n), (0, 1)))
    model.linear(dict(enumerate(weights)), "<=", sum(weights) // 40)
    model.minimize({i: -weight - 100 for i, weight in enumerate(weights)})
    return model


MODELS = {
    "Golomb ruler, 10 marks": (golomb, 10),
    "Latin square with holes, order 30": (latin_holes, 30, 1),
    "magic sequence, 100 items": (magic_sequence, 100),
    "triple system, 13 points": (triple_system, 13),
    "job shop FT06": (job_shop, FT06),
    "knapsack, 1,000 items": (packing, 1000, 1),
}
RELATIONS = {"<": operator.lt, "<=": operator.le, "==": operator.eq}


class ForCpSat:
    """Takes the same calls as `Constraints`."""

    def __init__(self, domains):
        from ortools.sat.python import cp_model

        self.model, self.solver, self.domains = cp_model.CpModel(), cp_model.CpSolver(), domains
        self.of = {
            name: self.model.new_int_var(min(domain), max(domain), "")
            for name, domain in domains.items()
        }

    def total(self, terms):
        return sum(factor * self.of[name] for name, factor in terms.items())

    def require(self, predicate, names):
        rows = [row for row in product(*map(self.domains.get, names)) if predicate(*row)]
        self.model.add_allowed_assignments([*map(self.of.get, names)], rows)

    def all_different(self, names):
        self.model.add_all_different([*map(self.of.get, names)])

    def linear(self, terms, relation, total):
        self.model.add(RELATIONS[relation](self.total(terms), total))

    def minimize(self, terms):
        self.model.minimize(self.total(terms if isinstance(terms, dict) else {terms: 1}))


def cpsat(make, *words):
    made = make(ForCpSat, *words)
    made.solver.parameters.num_workers = 1
    is_solved = made.solver.status_name(made.solver.solve(made.model)) == "OPTIMAL"
    return round(made.solver.objective_value) if made.model.has_objective() else is_solved


def ours(make, *words):
    import clew

    model = make(clew.Constraints, *words)
    if model.objective:
        return clew.best(model, workers=1).cost
    return clew.solve(model, workers=1) is not None


def main():
    from harness import Table, arguments, command

    table = Table(arguments(__doc__))
    for name in MODELS:
        mine, rival = (
            command(sys.executable, __file__, "--call", f, name) for f in ("ours", "cpsat")
        )
        table.row(name, mine, "CP-SAT", rival)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--call"]:
        print(globals()[sys.argv[2]](*MODELS[sys.argv[3]]))
    else:
        main()
