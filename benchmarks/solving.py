"""`solve` and `best` of textbook `Constraints` models against CP-SAT, on one core.

CP-SAT needs the extra `cpsat`. It gets the same variables and constraints, with a rule of its own
wherever clew gets a predicate. Each search runs in a fresh process, and its time includes making
the model but not loading the library. Two solvers may find different solutions, so each solution
is checked against the model, and then the costs are compared.
"""

import operator
import random
import warnings
from functools import partial, wraps
from itertools import combinations

from harness import GENERAL, SPECIAL, Run, Table, arguments, fresh, load_compiler, timed

LIMIT = 15  # seconds
FT06 = [  # Fisher and Thompson's job shop: (machine, duration). The optimum is 55.
    [(2, 1), (0, 3), (1, 6), (3, 7), (5, 3), (4, 6)],
    [(1, 8), (2, 5), (4, 10), (5, 10), (0, 10), (3, 4)],
    [(2, 5), (3, 4), (5, 8), (0, 9), (1, 1), (4, 7)],
    [(1, 5), (0, 5), (2, 5), (3, 3), (4, 8), (5, 9)],
    [(2, 9), (1, 3), (4, 5), (5, 4), (0, 3), (3, 1)],
    [(1, 3), (3, 3), (5, 9), (0, 10), (4, 4), (2, 1)],
]


def rule(as_predicates):
    """A model that has a rule of this name uses that, and any other gets the predicates."""

    @wraps(as_predicates)
    def post(model, *words):
        getattr(model, as_predicates.__name__, partial(as_predicates, model))(*words)

    return post


@rule
def flag_value(model, name, value, flag):
    model.require(lambda x, is_set: is_set == (x == value), [name, flag])


@rule
def flag_both(model, one, other, flag):
    model.require(lambda x, y, both: both == x * y, [one, other, flag])


@rule
def no_overlap(model, durations):
    for (one, a), (other, b) in combinations(durations.items(), 2):
        model.require(lambda x, y, a=a, b=b: x + a <= y or y + b <= x, [one, other])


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
            flag_value(model, i, j, (i, j))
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
            flag_both(model, (pair[0], b), (pair[1], b), (pair, b))
        model.linear({(pair, b): 1 for b in blocks}, "==", 1)
    return model


def job_shop(new, jobs):
    """For `best`: the earliest end."""
    steps = {(j, k): step for j, job in enumerate(jobs) for k, step in enumerate(job)}
    horizon = range(sum(duration for _, duration in steps.values()) + 1)
    model = new(dict.fromkeys([*steps, "end"], horizon))
    for (j, k), (_, duration) in steps.items():
        model.linear({(j, k): 1, (j, k + 1) if (j, k + 1) in steps else "end": -1}, "<=", -duration)
    for machine in sorted({machine for machine, _ in steps.values()}):
        no_overlap(model, {name: time for name, (on, time) in steps.items() if on == machine})
    model.minimize({"end": 1})
    return model


def random_jobs(n, seed):
    rng = random.Random(seed)
    return [[(on, rng.randint(1, 99)) for on in rng.sample(range(n), n)] for _ in range(n)]


def packing(new, n, seed):
    """For `best`: a knapsack whose values are strongly correlated with its weights."""
    rng = random.Random(seed)
    weights = sorted(rng.randint(1, 1000) for _ in range(n))
    model = new(dict.fromkeys(range(n), (0, 1)))
    model.linear(dict(enumerate(weights)), "<=", sum(weights) // 40)
    model.minimize({i: -weight - 100 for i, weight in enumerate(weights)})
    return model


MODELS = {
    "Golomb ruler, 10 marks": (GENERAL, golomb, 10),
    "Latin square with holes, order 30": (GENERAL, latin_holes, 30, 1),
    "Latin square with holes, order 40": (GENERAL, latin_holes, 40, 1),
    "Magic sequence, 100 items": (GENERAL, magic_sequence, 100),
    "Triple system, 13 points": (GENERAL, triple_system, 13),
    "Triple system, 19 points": (GENERAL, triple_system, 19),
    "Job shop FT06": (GENERAL, job_shop, FT06),
    "Job shop, 10 jobs on 10 machines": (GENERAL, job_shop, random_jobs(10, 1)),
    "Job shop, 15 jobs on 15 machines": (GENERAL, job_shop, random_jobs(15, 1)),
    "Knapsack, 1,000 items": (SPECIAL, packing, 1000, 1),  # which clew knows by its shape
}
RELATIONS = {"<": operator.lt, "<=": operator.le, "==": operator.eq}


def total(terms, values):
    return sum(factor * values[name] for name, factor in terms.items())


class ForCpSat:
    """Takes the same calls as `Constraints`."""

    def __init__(self, domains):
        from ortools.sat.python import cp_model

        self.model = cp_model.CpModel()
        self.of = {
            name: self.model.new_int_var(min(domain), max(domain), "")
            for name, domain in domains.items()
        }

    def all_different(self, names):
        self.model.add_all_different([*map(self.of.get, names)])

    def linear(self, terms, relation, limit):
        self.model.add(RELATIONS[relation](total(terms, self.of), limit))

    def minimize(self, terms):
        self.model.minimize(total(terms, self.of))

    def flag_value(self, name, value, flag):
        self.model.add(self.of[name] == value).only_enforce_if(self.of[flag])
        self.model.add(self.of[name] != value).only_enforce_if(~self.of[flag])

    def flag_both(self, *names):
        one, other, flag = map(self.of.get, names)
        self.model.add_bool_and(one, other).only_enforce_if(flag)
        self.model.add_bool_or(~one, ~other, flag)

    def no_overlap(self, durations):
        interval = self.model.new_fixed_size_interval_var
        self.model.add_no_overlap([interval(self.of[name], d, "") for name, d in durations.items()])


class Checker:
    """Takes the same calls as `Constraints`, and fails at the first that a solution breaks."""

    def __init__(self, solution, domains):
        self.solution, self.cost = solution, None
        for name, domain in domains.items():
            self.require(domain.__contains__, [name])

    def require(self, predicate, names):
        if not predicate(*(self.solution[name] for name in names)):
            raise AssertionError(f"the solution breaks a rule over {[*names]}")

    def all_different(self, names):
        self.require(lambda *values: len({*values}) == len(values), names)

    def linear(self, terms, relation, limit):
        self.require(lambda *_: RELATIONS[relation](total(terms, self.solution), limit), terms)

    def minimize(self, terms):
        self.cost = total(terms, self.solution)


def checked_cost(make, words, solution):
    return make(partial(Checker, solution), *words).cost


def within_limit(search):
    """The search gives a solution, or None if it ran out of time before it had a proof."""
    run = timed(search)
    return Run(None, LIMIT, is_finished=False) if run.answer is None else run


def cpsat(make, words):
    from ortools.sat.python import cp_model

    def search():
        made, solver = make(ForCpSat, *words), cp_model.CpSolver()
        solver.parameters.num_workers, solver.parameters.max_time_in_seconds = 1, LIMIT
        if (status := solver.solve(made.model)) in (cp_model.UNKNOWN, cp_model.FEASIBLE):
            return None
        assert status == cp_model.OPTIMAL, status
        return {name: solver.value(variable) for name, variable in made.of.items()}

    return within_limit(search)


def ours(make, words):
    import clew

    def search():
        model = make(clew.Constraints, *words)
        try:
            if not model.objective:
                return dict(clew.solve(model, workers=1, timeout=LIMIT))
            found = clew.best(model, workers=1, timeout=LIMIT)
        except clew.Incomplete:
            return None
        return dict(found.solution) if found.proved else None

    load_compiler()
    with warnings.catch_warnings(action="ignore", category=clew.SlowSearchWarning):
        return within_limit(search)


def main():
    table = Table(arguments(__doc__))
    for name, (method, make, *words) in MODELS.items():
        cost = partial(checked_cost, make, words)
        mine, theirs = (fresh(solver, make, words, parse=cost) for solver in (ours, cpsat))
        table.row(name, method, mine, "CP-SAT", theirs)


if __name__ == "__main__":
    main()
