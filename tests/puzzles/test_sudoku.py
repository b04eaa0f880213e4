import json
import random
from itertools import islice, product

import pytest

import clew
from clew.formats.sudokus import BOXES
from clew.puzzles import Sudoku, read_sudokus
from clew.puzzles.sudoku import bands, many, solve_sudokus, stacks
from clew.puzzles.sudoku.puzzle import EXAMPLE

ANSWER = "534678912672195348198342567859761423426853791713924856961537284287419635345286179"
ROWS = [EXAMPLE[at : at + 9] for at in range(0, 81, 9)]


def obeys_the_rules(cells, size):
    height, width = BOXES[size]
    places = [(*divmod(at, size), cell) for at, cell in enumerate(cells)]
    marks = {
        mark
        for r, c, cell in places
        for mark in [("row", r, cell), ("column", c, cell), (r // height, c // width, cell)]
    }
    return len(cells) == size**2 and len(set(cells)) == size and len(marks) == 3 * size**2


def test_rows_of_numbers():
    assert clew.solve(Sudoku([[int(c) if c != "." else 0 for c in row] for row in ROWS])) == ANSWER


def test_nan_is_a_blank_and_a_negative_number_is_named():
    def rows(blank):
        return [[float(c) if c != "." else blank for c in row] for row in ROWS]

    assert clew.solve(Sudoku(rows(float("nan")))) == ANSWER
    with pytest.raises(clew.InputError, match="cannot be -1"):
        Sudoku(rows(-1))


def test_a_drawn_solution_reads_back(cli):
    drawing, verdict = cli("solve sudoku").out.rstrip().rsplit("\n", 1)
    assert (clew.solve(Sudoku(drawing)), verdict) == (ANSWER, "unique")


def test_every_formulation_finds_the_288_small_grids():
    puzzle = Sudoku("." * 16)
    grids = set(clew.solutions(puzzle))
    assert len(grids) == clew.count(puzzle) == 288
    assert all(obeys_the_rules(grid, 4) for grid in grids)
    for name, rung in puzzle.ladder().items():
        assert name == "every subset" or set(clew.solutions(rung)) == grids


def patterned(size, symbols):
    """The rows of a valid grid, with a third of its cells blank."""
    (height, width), dice = BOXES[size], random.Random(size)
    return [
        [
            symbols[(r % height * width + r // height + c) % size] if dice.random() > 0.33 else "."
            for c in range(size)
        ]
        for r in range(size)
    ]


@pytest.mark.parametrize(
    ("size", "symbols"),
    [
        *((size, "123456789ABCDEFG") for size in BOXES),
        (16, "0123456789ABCDEF"),
        (16, "ABCDEFGHIJKLMNOP"),
        (16, [str(number) for number in range(1, 17)]),
    ],
)
def test_each_size_and_alphabet(size, symbols):
    rows = patterned(size, symbols)
    found = clew.solve(Sudoku("\n".join(map(" ".join, rows))))
    cells = found.split() if " " in found else found
    assert obeys_the_rules(cells, size)
    assert set(cells) == set(symbols[:size])
    givens = [cell for row in rows for cell in row]
    assert all(given in (".", cell) for given, cell in zip(givens, cells, strict=True))


def test_a_file_of_many_gets_an_answer_for_each(cli, tmp_path):
    (file := tmp_path / "many.txt").write_text(f"{EXAMPLE}\n{'.' * 16}\n12....3....4....\n")
    assert cli("count sudoku", file).out == "1\n288\n0\n"
    status, out, _ = cli("solve sudoku --no-draw", file)
    assert status == 1
    assert [line.lstrip("123456789 ") for line in out.splitlines()] == [
        "unique",
        "not unique",
        "no solution",
    ]
    answers = map(json.loads, cli("solve sudoku --json", file).out.splitlines())
    assert [answer["unique"] for answer in answers] == [True, False, False]


def test_a_limit_never_passes_for_uniqueness(cli):
    search = clew.Search(Sudoku("." * 16))
    search.solve()
    status, out, _ = cli(f"solve sudoku --json --max-nodes {search.stats.nodes}", "." * 16)
    assert (status, json.loads(out)["unique"]) == (3, None)
    assert obeys_the_rules(json.loads(out)["solution"], 4)


@pytest.mark.parametrize("name", ["top95", "17clue_sample"])
def test_hard_puzzles_have_one_solution(corpus, name):
    file = corpus / "sudoku" / f"{name}.txt"
    for puzzle, line in zip(read_sudokus(file), file.read_text().split(), strict=True):
        (grid,) = clew.solutions(puzzle)
        assert obeys_the_rules(grid, 9)
        assert all(given in f".0{cell}" for given, cell in zip(line, grid, strict=True))


def test_published_counts(corpus):
    file = corpus / "sudoku/tdoku_with_counts.txt"
    for puzzle, line in zip(read_sudokus(file), file.read_text().split(), strict=True):
        _, count, *solution = line.split(":")
        found = list(clew.solutions(puzzle, workers=1))
        assert len(set(found)) == int(count)
        assert found[: len(solution)] == solution
        assert len(found) not in range(1, 20) or clew.count(puzzle) == len(found)


@pytest.mark.parametrize("size", [4, 6, 8, 9, 16])
def test_a_separator_after_every_cell(size):
    rows = [",".join(row) for row in patterned(size, "123456789ABCDEFG")]
    ragged = "".join(f"{row},\n" for row in rows).replace(".", "")
    assert Sudoku(ragged).given == Sudoku("\n".join(rows)).given


HARD = "8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4.."
UNSOLVABLE = "531" + EXAMPLE[3:]
SEVERAL = ".." + EXAMPLE[2:40] + "." * 9 + EXAMPLE[49:]


def thinned(dice):
    """Part of a full grid, in which a cell may be wrong: it has no, one or many solutions."""
    cells = [cell if dice.random() < 0.42 else "." for cell in ANSWER]
    cells[dice.randrange(81)] = dice.choice("123456789")
    try:
        return Sudoku("".join(cells))
    except clew.InputError:
        return thinned(dice)


def verdicts(puzzles):
    return [(clew.solve(puzzle), puzzle.is_unique()) for puzzle in puzzles]


@pytest.mark.parametrize("engine", ["python", "compiled"])
def test_bands_find_every_solution_once(engine):
    dice = random.Random(1)
    puzzles = [Sudoku(HARD), *(thinned(dice) for _ in range(40))]
    each = [sorted(clew.solutions(puzzle)) for puzzle in puzzles]
    assert {0, 1, 2} <= {*map(len, each)}
    found = clew.solutions(bands.Bands([*map(many.line_of, puzzles)]), engine=engine)
    assert sorted(found) == [(at, grid) for at, grids in enumerate(each) for grid in grids]


def test_bands_guess_where_no_cell_has_two_candidates():
    _, grid = clew.solve(bands.Bands(["0" * 81]))
    assert obeys_the_rules(grid, 9)


@pytest.mark.parametrize("seed", range(6))
def test_many_at_once_get_the_verdicts_of_each_alone(monkeypatch, seed):
    monkeypatch.setattr(many, "FEWEST", 2)
    monkeypatch.setattr(bands, "CAPACITY", 6)
    lines = [EXAMPLE, ANSWER, UNSOLVABLE, SEVERAL, "." * 81, "1.....2..3.....4"]
    puzzles = [*map(Sudoku, random.Random(seed).choices(lines, [6, 3, 6, 1, 1, 1], k=30))]
    assert [*solve_sudokus(iter(puzzles))] == verdicts(puzzles)


def test_a_subclass_among_many_keeps_its_own_hooks():
    class Backward(Sudoku):
        def solution(self, path):
            return super().solution(path)[::-1]

    assert {*solve_sudokus([Backward()] * many.FEWEST)} == {(ANSWER[::-1], True)}


@pytest.mark.parametrize("options", ["", "--no-draw", "--draw --workers 2"])
def test_a_long_file_prints_as_if_each_had_its_own_search(cli, tmp_path, monkeypatch, options):
    lines = [EXAMPLE] * many.FEWEST + [UNSOLVABLE, SEVERAL, "." * 16, "." * 256]
    (file := tmp_path / "long.txt").write_text("\n".join(lines))
    searched, real = [], bands.Bands
    monkeypatch.setattr(bands, "Bands", lambda lines: searched.append(lines) or real(lines))
    alone = cli(f"solve sudoku {options} --timeout 1000", file)
    assert (alone.status, len(searched)) == (1, 0)
    assert cli(f"solve sudoku {options}", file) == alone
    assert len(searched) == 1


def test_other_verbs_take_a_long_file_one_by_one(cli, tmp_path):
    (file := tmp_path / "long.txt").write_text(f"{EXAMPLE}\n" * many.FEWEST)
    assert cli("list sudoku", file).out == f"{ANSWER}\n" * many.FEWEST


@pytest.mark.parametrize("name", ["top95", "17clue_sample"])
def test_hard_puzzles_at_once(corpus, name):
    puzzles = read_sudokus(corpus / "sudoku" / f"{name}.txt")
    assert [*solve_sudokus(puzzles)] == verdicts(puzzles)


@pytest.mark.parametrize("grid", ["." * 81, ANSWER[:12] + "." * 69, "1" + "." * 35, "." * 64])
def test_a_sparse_grid_is_listed_in_the_order_of_solve(grid):
    search = clew.Search(Sudoku(grid), engine="python", workers=1)
    found = [*islice(search.solutions(), 50)]
    assert search.stats.method == "bitsets" and found[0] == clew.solve(Sudoku(grid))
    assert found == [*islice(clew.solutions(Sudoku(grid), method="packed singles", workers=1), 50)]


class Scripted(stacks.Stacks):
    """Makes the trial with the draws that it is told."""

    def draw(self, counter, at):
        return self.draws[at]

    def outcome(self, *draws):
        self.draws = draws
        return self.succeeds(0, None) and self.solution(())


@pytest.mark.parametrize(
    "given", [range(54), range(26, 81), [at for at in range(81) if at * at // 9 % 2]]
)
def test_each_solution_comes_from_just_one_trial(given):
    puzzle = Sudoku("".join(cell if at in given else "." for at, cell in enumerate(ANSWER)))
    trials, found = Scripted(puzzle, puzzle.given, 0), []
    for picks in product(*map(range, trials.sizes[:3])):
        # The ranks that succeed in a band are the first so many, whatever those of the others.
        ranks = [
            [r for r in range(size) if trials.outcome(*picks, *[r * (b == at) for b in range(3)])]
            for at, size in enumerate(trials.sizes[3:6])
        ]
        found += [trials.outcome(*picks, *own) for own in product(*ranks)]
    assert len(found) > 1 and sorted(found) == sorted(clew.solutions(puzzle))


def test_no_band_has_more_fillings_than_the_bound():
    """Digits and columns can be renamed, so the second box matters only by its overlaps."""

    def overlaps(layout):
        columns = [layout >> at & 7 for at in range(0, 27, 3)]
        return tuple(
            sorted(tuple(sorted(map(columns[at : at + 3].count, (1, 2, 4)))) for at in (0, 3, 6))
        )

    def leads(layout):
        """Whether its columns are in the order of their least digits."""
        return [*dict.fromkeys(layout >> at & 7 for at in range(0, 27, 3))] == [1, 2, 4]

    trials, layouts = Scripted(Sudoku("." * 81), [], 0), stacks.layouts()
    seconds = {overlaps(layout): layout for layout in layouts}.values()
    sixths = [
        10**6 - trials.fill(0, (layouts[0], second, third), 0, 0, 1, 10**6, None)
        for second, third in product(seconds, filter(leads, layouts))
    ]
    assert len(seconds) == 5 and 6 * max(sixths) == stacks.MOST_FILLINGS


def test_an_empty_grid_is_sampled_without_a_count():
    search = clew.Search(Sudoku("." * 81), engine="compiled")
    grids = search.sample(20, seed=1)
    assert search.stats.method == "random stacks"
    assert len({*grids}) == 20 and all(obeys_the_rules(grid, 9) for grid in grids)
    assert clew.sample(Sudoku("." * 81), seed=1, engine="python", workers=1) == grids[:1]


def test_a_grid_with_few_solutions_is_counted():
    assert clew.sample(Sudoku(EXAMPLE)) == [ANSWER]
    assert clew.sample(Sudoku(UNSOLVABLE)) == []
    with pytest.raises(clew.InputError, match="no method 'random stacks'"):
        clew.sample(Sudoku(UNSOLVABLE), method="random stacks")
