"""ExactCover and Constraints against other solvers, on one core.

CLEW_CORPUS names the folder of input files. xcover and python-constraint2 are used if they are
installed. `--peer ssxcc=COMMAND` is Knuth's program, and `--peer gecode=FOLDER` names the folder
under which Gecode is installed, such as /usr.
"""

import itertools
import json
import sys
from pathlib import Path

from harness import (
    CLEW,
    GENERAL,
    Table,
    arguments,
    call,
    command,
    corpus,
    is_installed,
    number_after,
    our_model,
    peer,
)

LISTING = "python-constraint2, listing them"


def count(problem):
    import clew

    return clew.count(problem, workers=1)


def cover_ours(file):
    from clew.puzzles import read_cover

    return count(read_cover(file))


def cover_xcover(file):
    import xcover.io

    return sum(1 for _ in xcover.covers(*xcover.io.read_xcover_from_file(file)))


def dominoes(side):
    cells = itertools.product(range(side), repeat=2)
    pairs = [[(r, c), (r + down, c + 1 - down)] for r, c in cells for down in (0, 1)]
    return [[r * side + c for r, c in pair] for pair in pairs if max(pair[1]) < side]


def any_cover_ours(options):
    import clew

    return clew.solve(clew.ExactCover(options), workers=1)


def any_cover_xcover(options):
    import xcover

    return next(xcover.covers(options))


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


def rival_list(domains, rules):
    import constraint

    problem = constraint.Problem()
    for name, values in domains.items():
        problem.addVariable(name, list(values))
    for rule in rules:
        problem.addConstraint(*rule)
    return problem.getSolutions()


def rival_count(domains, rules):
    return len(rival_list(domains, rules))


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


def space(file):
    """A tuning space's domains, and its constraints as functions with their variables."""
    data = json.loads(Path(file).read_text())
    scopes = [(text, compile(text, file, "eval").co_names) for text in data["constraints"]]
    rules = [(eval(f"lambda {', '.join(names)}: {text}"), names) for text, names in scopes]
    return data["parameters"], rules


def space_model(file):
    import clew

    domains, rules = space(file)
    model = clew.Constraints(domains)
    for rule in rules:
        model.require(*rule)
    return model


def space_count(file):
    return count(space_model(file))


def space_ours(file):
    import clew

    return [*clew.solutions(space_model(file), workers=1)]


def space_rival(file):
    return rival_list(*space(file))


def in_order(solutions):
    return sorted(tuple(map(one.get, sorted(one))) for one in solutions)


def alone(function, file):
    """One of this file's functions as a whole process, which prints the length of its list."""
    return command(sys.executable, __file__, "--call", function.__name__, file)


def cover_rows(table, folder):
    ssxcc, has_xcover = peer(table.options, "ssxcc"), is_installed("xcover")
    if has_xcover:
        any_cover_xcover(dominoes(2))  # so that its compile is not timed

    def ssxcc_row(name, ours, file):
        theirs = command(*ssxcc, stdin=file, stream="stderr", parse=number_after("Altogether"))
        table.row(name, GENERAL, ours, "SSXCC, also counting its memory accesses", theirs)

    for name in ("pent6x10", "wordsq5_1000") if folder else ():
        file = folder / "cover" / f"{name}.dlx"
        ours = command(*CLEW, "count", "cover", file, "--workers", 1)
        ssxcc_row(f"Covers of `{name}`, whole process", ours, file)
    for name in ("langford12", "queens14") if folder else ():
        file, title = folder / "cover" / f"{name}.dlx", f"Covers of `{name}`"
        ssxcc_row(title, ours := call(cover_ours, file), file)
        if has_xcover:
            table.row(title, GENERAL, ours, "xcover, listing them", call(cover_xcover, file))
    if has_xcover:
        options = dominoes(228)

        def covered(chosen):
            return sorted(cell for at in chosen for cell in options[at])

        ours, theirs = (call(f, options, parse=covered) for f in (any_cover_ours, any_cover_xcover))
        table.row(f"One cover by {len(options):,} dominoes", GENERAL, ours, "xcover", theirs)


def gecode_rows(table):
    gecode = our_model(table.options, "gecode")
    for name, ours, job, n in [
        ("13 queens", queens_ours, "queens", 13),
        ("4x4 magic squares", magic_ours, "magic", 4),
    ]:
        table.row(name, GENERAL, call(ours, n), "Gecode", command(gecode, job, n))


def python_constraint_rows(table, folder):
    for name, ours, theirs, *words in [
        ("11 queens", queens_ours, queens_rival, 11),
        ("4x4 magic squares with two cells given", magic_ours, magic_rival, 4, (1, 15)),
        ("SEND + MORE as one predicate", money_ours, money_rival),
    ]:
        table.row(name, GENERAL, call(ours, *words), LISTING, call(theirs, *words))
    for name in ("dedispersion", "gemm", "hotspot") if folder else ():
        file, title = folder / "spaces" / f"{name}.json", f"Tuning space `{name}`"
        theirs = call(space_rival, file, parse=len)
        table.row(f"{title}, counted", GENERAL, call(space_count, file), LISTING, theirs)
        ours, theirs = (call(f, file, parse=in_order) for f in (space_ours, space_rival))
        table.row(f"{title}, listed", GENERAL, ours, "python-constraint2", theirs)
        ours, theirs = (alone(f, file) for f in (space_ours, space_rival))
        table.row(f"{title}, listed, whole process", GENERAL, ours, "python-constraint2", theirs)


def main():
    table, folder = Table(arguments(__doc__)), corpus()
    cover_rows(table, folder)
    gecode_rows(table)
    if is_installed("constraint"):
        python_constraint_rows(table, folder)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--call"]:
        print(len(globals()[sys.argv[2]](sys.argv[3])))
    else:
        main()
