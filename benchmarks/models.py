"""ExactCover and Constraints against other solvers, on one core.

CLEW_CORPUS names the folder of input files. xcover and python-constraint2 are used if they are
installed. `--peer ssxcc=COMMAND` takes a file and prints its count of covers, and
`--peer gecode=COMMAND` takes `queens N` or `magic N`. Rows marked "slow" run only by name.
"""

import importlib.util
import itertools
import json
import os
import sys
from functools import partial
from pathlib import Path

from harness import CLEW, Table, arguments, command, peak_megabytes, peer

CORPUS = Path(os.environ.get("CLEW_CORPUS", "corpus"))


def count(problem):
    import clew

    return clew.count(problem, workers=1)


def length(solutions):
    return sum(1 for _ in solutions)


def cover_ours(file):
    from clew.puzzles import read_cover

    return count(read_cover(file))


def cover_xcover(file):
    import xcover.io

    return length(xcover.covers(*xcover.io.read_xcover_from_file(file)))


def dominoes(side):
    cells = itertools.product(range(int(side)), repeat=2)
    pairs = [[(r, c), (r + down, c + 1 - down)] for r, c in cells for down in (0, 1)]
    return [[r * int(side) + c for r, c in pair] for pair in pairs if max(pair[1]) < int(side)]


def sparse_ours(side):
    import clew

    return len(clew.solve(clew.ExactCover(dominoes(side)), workers=1))


def sparse_xcover(side):
    import xcover

    return len(next(xcover.covers(dominoes(side))))


def sudokus_ours(file):
    from clew.puzzles import read_sudokus

    return sum(puzzle.is_unique(workers=1) for puzzle in read_sudokus(file))


def sudokus_xcover(file):
    import xcover

    places = [(r, c, r // 3 * 3 + c // 3) for r in range(9) for c in range(9)]
    options = [
        {
            str(n + 1): [9 * r + c, 81 + 9 * r + n, 162 + 9 * c + n, 243 + 9 * b + n]
            for n in range(9)
        }
        for r, c, b in places
    ]
    unique = 0
    for line in Path(file).read_text().split():
        cells = zip(options, line, strict=True)
        rows = [row for own, cell in cells for n, row in own.items() if cell in (n, ".", "0")]
        unique += length(itertools.islice(xcover.covers(rows), 2)) == 1
    return unique


def queen_pairs(n):
    for i, j in itertools.combinations(range(n), 2):
        yield lambda a, b, gap=j - i: abs(a - b) != gap, [i, j]


def magic_lines(n):
    rows = [list(range(r * n, r * n + n)) for r in range(n)]
    diagonals = [[row[at] for at, row in enumerate(order)] for order in (rows, rows[::-1])]
    return [*rows, *map(list, zip(*rows, strict=True)), *diagonals]


def queens_ours(n):
    import clew

    model = clew.Constraints(dict.fromkeys(range(n), range(n)))
    model.all_different()
    for rule in queen_pairs(n):
        model.require(*rule)
    return count(model)


def magic_domains(n, given):
    domains = dict.fromkeys(range(n * n), range(1, n * n + 1))
    return domains | {cell: [number] for cell, number in enumerate(given)}


def magic_ours(n, given=()):
    import clew

    model = clew.Constraints(magic_domains(n, given))
    model.all_different()
    for line in magic_lines(n):
        model.linear(dict.fromkeys(line, 1), "==", n * (n * n + 1) // 2)
    return count(model)


def rival_count(domains, rules):
    import constraint

    problem = constraint.Problem()
    for name, values in domains.items():
        problem.addVariable(name, list(values))
    for rule in rules:
        problem.addConstraint(*rule)
    return len(problem.getSolutions())


def queens_rival(n):
    import constraint

    rules = [[constraint.AllDifferentConstraint()], *queen_pairs(n)]
    return rival_count(dict.fromkeys(range(n), range(n)), rules)


def magic_rival(n, given=()):
    import constraint

    total = n * (n * n + 1) // 2
    rules = [(constraint.ExactSumConstraint(total), line) for line in magic_lines(n)]
    return rival_count(magic_domains(n, given), [[constraint.AllDifferentConstraint()], *rules])


def is_money(s, e, n, d, m, o, r, y):
    send, more = 1000 * s + 100 * e + 10 * n + d, 1000 * m + 100 * o + 10 * r + e
    return m > 0 and send + more == 10_000 * m + 1000 * o + 100 * n + 10 * e + y


def money_ours():
    import clew

    model = clew.Constraints(dict.fromkeys("sendmory", range(10)))
    model.all_different()
    model.require(is_money)
    return count(model)


def money_rival():
    import constraint

    rules = [[constraint.AllDifferentConstraint()], [is_money, "sendmory"]]
    return rival_count(dict.fromkeys("sendmory", range(10)), rules)


def space(name):
    """A tuning space's domains, and its constraints as functions with their variables."""
    data = json.loads((CORPUS / "spaces" / f"{name}.json").read_text())
    scopes = [(text, compile(text, name, "eval").co_names) for text in data["constraints"]]
    rules = [(eval(f"lambda {', '.join(names)}: {text}"), names) for text, names in scopes]
    return data["parameters"], rules


def space_ours(name, verb="list"):
    import clew

    domains, rules = space(name)
    model = clew.Constraints(domains)
    for rule in rules:
        model.require(*rule)
    return count(model) if verb == "count" else len(list(clew.solutions(model, workers=1)))


def space_rival(name):
    return rival_count(*space(name))


def alone(function, *words):
    """One of this file's functions as a whole process."""
    return command(sys.executable, __file__, "--call", function.__name__, *words)


def main():
    options = arguments(__doc__)
    table = Table(options)
    has_xcover, has_constraint = map(importlib.util.find_spec, ["xcover", "constraint"])

    def row(name, ours, rival_name, rival, slow=False):
        if rival and (not slow or "slow" in options.only):
            table.row(name + " (slow)" * slow, ours, rival_name, rival)

    def xcover_row(name, ours, rival, slow=False):
        if has_xcover and table.wants(name + " (slow)" * slow):
            sparse_xcover(2)  # so that its compile is not timed
            row(name, ours, "xcover", rival, slow)

    for name in "pent6x10", "wordsq5_1000", "macmahon4x6":
        file, title = CORPUS / "cover" / f"{name}.dlx", f"{name}, whole process"
        ours = command(*CLEW, "count", "cover", file, "--workers", 1)
        row(title, ours, "SSXCC", peer(options, "ssxcc", file), slow=name == "macmahon4x6")
        xcover_row(title, ours, alone(cover_xcover, file), slow=True)
    for name in "langford12", "queens14":
        file = CORPUS / "cover" / f"{name}.dlx"
        row(name, partial(cover_ours, file), "SSXCC", peer(options, "ssxcc", file))
        xcover_row(name, partial(cover_ours, file), partial(cover_xcover, file))
    xcover_row("sparse, 103,512 options", partial(sparse_ours, 228), partial(sparse_xcover, 228))
    file = CORPUS / "sudoku/top95.txt"
    xcover_row("top95, proved unique", partial(sudokus_ours, file), partial(sudokus_xcover, file))

    for name, n, ours, rival in [
        ("magic", 4, magic_ours, magic_rival),
        ("queens", 13, queens_ours, queens_rival),
    ]:
        title, mine = f"{name} {n} as Constraints", partial(ours, n)
        row(title, mine, "Gecode", peer(options, "gecode", name, n))
        row(title, mine, "python-constraint2", has_constraint and partial(rival, n), slow=True)
    for title, ours, rival, *words in [
        ("queens 11 as Constraints", queens_ours, queens_rival, 11),
        ("magic 4 with two cells given, as Constraints", magic_ours, magic_rival, 4, (1, 15)),
        ("SEND + MORE as one predicate", money_ours, money_rival),
    ]:
        rival = has_constraint and partial(rival, *words)
        row(title, partial(ours, *words), "python-constraint2", rival)
    for name in ("dedispersion", "gemm", "hotspot") if has_constraint else ():
        for verb in "count", "list":
            ours = partial(space_ours, name, verb)
            row(f"{name}, {verb}", ours, "python-constraint2", partial(space_rival, name))
        ours, rival = alone(space_ours, name), alone(space_rival, name)
        row(f"{name}, list, whole process", ours, "python-constraint2", rival)

    if table.wants("memory"):
        print("\n| Sparse options | Peak memory |\n|---|---|")
        for side in 114, 228:
            print(f"| {len(dominoes(side)):,} | {peak_megabytes(alone(sparse_ours, side))} MB |")


if __name__ == "__main__":
    if sys.argv[1:2] == ["--call"]:
        print(globals()[sys.argv[2]](*sys.argv[3:]))
    else:
        main()
