"""The usual mistakes are named, and the legal things that look like them are left alone."""

import random
import threading
from collections import Counter, defaultdict

import pytest
from everyday import BitQueens, BoardQueens, Digits, ListQueens

import clew
from clew.puzzles import Queens


class ReturnsNone(ListQueens):
    def extend(self, row, column):
        self.queens.append(column)


class ReturnsNoneAtTimes(ListQueens):
    def extend(self, row, column):
        self.queens.append(column)
        return row + 1 if row < 1 else None


class NoChoices(Digits):
    def choices(self, state):
        pass


class Repeats(Digits):
    def choices(self, state):
        return "noon"


class NoRetract(ListQueens):
    retract = clew.Problem.retract


class SetQueens(clew.Problem):
    def __init__(self, n):
        self.n, self.lines = n, set()

    def through(self, row, column):
        return {("|", column), ("/", row + column), ("\\", row - column)}

    def start(self):
        return 0

    def choices(self, row):
        return [c for c in range(self.n) if self.is_free(row, c)]

    def is_free(self, row, column):
        return not self.lines & self.through(row, column)

    def extend(self, row, column):
        self.lines |= self.through(row, column)
        return row + 1

    def retract(self, row, column):
        self.lines -= self.through(row, column)

    def is_solution(self, row):
        return row == self.n


class HalfRetract(SetQueens):
    def retract(self, row, column):
        self.lines.discard(("|", column))


class Orderings(clew.Problem):
    def __init__(self, n):
        self.left = list(range(n))

    def start(self):
        return None

    def choices(self, state):
        return self.left

    def extend(self, state, item):
        self.left.remove(item)

    def retract(self, state, item):
        self.left.append(item)
        self.left.sort()

    def is_solution(self, state):
        return not self.left


class LosesOrder(Orderings):
    def retract(self, state, item):
        self.left.append(item)


class ChangesState(Digits):
    def start(self):
        return []

    def extend(self, state, digit):
        state.append(digit)
        return state

    def is_solution(self, state):
        return len(state) >= self.length


class OverwritesState(Digits):
    def start(self):
        return [None] * self.length

    def extend(self, state, digit):
        state[state.index(None)] = digit
        return state

    def is_solution(self, state):
        return None not in state


class LeaksThroughHelpers(Digits):
    """The total only grows, and one dive alone does not change what is offered."""

    def __init__(self):
        super().__init__(3, 4)
        self.total = 0

    def add(self, digit):
        self.total += digit + 1

    def is_small(self):
        return self.total < 150

    def extend(self, state, digit):
        self.add(digit)
        return state + 1

    def allows(self, state, digit):
        return self.is_small()


class Slotted(clew.Problem):
    __slots__ = ("n", "queens")
    __init__, start, choices = ListQueens.__init__, ListQueens.start, ListQueens.choices
    allows, extend, is_solution = ListQueens.allows, ListQueens.extend, ListQueens.is_solution


class UndoesTooMuch(ListQueens):
    def retract(self, row, column):
        self.queens.clear()


class NegativeWeight(Digits):
    def weight(self, state, digit):
        return -1


class HoldsALock(Digits):
    def __init__(self):
        super().__init__(2)
        self.lock = threading.Lock()


class ForgetsToReturn(Digits):
    def for_verb(self, verb):
        pass


class Rounds(clew.Problem):
    """Taking a float away again need not give the old sum, which breaks ties between machines."""

    def __init__(self):
        self.jobs, self.load = [7.1, 5.3, 4.1, 4.4, 3.3, 3.7, 2.2], [0.0] * 3

    def start(self):
        return 0

    def choices(self, job):
        return sorted(range(3), key=self.load.__getitem__)

    def extend(self, job, machine):
        self.load[machine] += self.jobs[job]
        return job + 1

    def retract(self, job, machine):
        self.load[machine] -= self.jobs[job]

    def is_solution(self, job):
        return job == len(self.jobs)


MISTAKES = [
    (Rounds(), "self.load changed by rounding"),
    (ReturnsNone(6), "extend returned None"),
    (ReturnsNoneAtTimes(6), "extend returned None"),
    (NoChoices(2), "choices returned None"),
    (Repeats(2), "offers '[no]' twice"),
    (NoRetract(6), "extend changes self.queens and there is no retract"),
    (Slotted(6), "extend changes self.queens and there is no retract"),
    (HalfRetract(6), "retract leaves self.lines changed"),
    (LosesOrder(4), "retract leaves self.left changed.*order included"),
    (UndoesTooMuch(6), "retract leaves self.queens changed"),
    (ChangesState(3), "extend changes the state"),
    (OverwritesState(3), "extend changes the state"),
    (LeaksThroughHelpers(), "extend changes self.total"),
    (NegativeWeight(2), "weight returned -1"),
    (ForgetsToReturn(2), "for_verb.*returned None"),
]


def name(value):
    return type(value).__name__ if isinstance(value, clew.Problem) else ""


@pytest.mark.parametrize("verb", [clew.count, clew.check])
@pytest.mark.parametrize(("problem", "message"), MISTAKES, ids=name)
def test_mistakes(problem, message, verb):
    with pytest.raises(clew.ProblemError, match=message):
        verb(problem)


class Steps(clew.Problem):
    """Climbs ten stairs by ones and twos. None is the state of one who has gone too far."""

    def start(self):
        return 10

    def choices(self, left):
        return [] if left is None else [1, 2]

    def extend(self, left, step):
        return left - step if step <= left else None

    def is_solution(self, left):
        return left == 0


@pytest.mark.parametrize("engine", ["python", "compiled"])
def test_none_is_a_state_where_the_hooks_expect_it(engine):
    assert clew.count(Steps(), engine=engine) == 89
    assert clew.check(Steps()).complete


class CountsCalls(ListQueens):
    def __init__(self, n):
        super().__init__(n)
        self.calls, self.log = 0, []

    def extend(self, row, column):
        self.calls += 1
        self.log.append(column)
        return super().extend(row, column)


class CountsEveryCall(CountsCalls):
    def allows(self, row, column):
        self.calls += 1
        return super().allows(row, column)

    def is_solution(self, row):
        self.log.append(row)
        return row == self.n


class Memoizes(BitQueens):
    def __init__(self, n):
        super().__init__(n)
        self.memo = {}

    def choices(self, state):
        if state not in self.memo:
            self.memo[state] = list(super().choices(state))
        return self.memo[state]


class Shuffles(ListQueens):
    def choices(self, row):
        return random.sample(range(self.n), self.n)


class ShufflesWithSeed(ListQueens):
    def __init__(self, n):
        super().__init__(n)
        self.random = random.Random(1)

    def choices(self, row):
        return self.random.sample(range(self.n), self.n)


class ShufflesInPlace(ShufflesWithSeed):
    def __init__(self, n):
        super().__init__(n)
        self.columns = list(range(n))

    def choices(self, row):
        self.random.shuffle(self.columns)
        return self.columns


class Tallies(SetQueens):
    """Retract leaves zeros behind, where there were no entries."""

    def __init__(self, n, kind):
        self.n, self.lines = n, kind()

    def allows(self, row, column):
        return not any(self.lines[line] for line in self.through(row, column))

    def choices(self, row):
        return range(self.n)

    def extend(self, row, column):
        for line in self.through(row, column):
            self.lines[line] += 1
        return row + 1

    def retract(self, row, column):
        for line in self.through(row, column):
            self.lines[line] -= 1


class Records(BoardQueens):
    """Keeps the deepest row reached, and a dictionary for a board."""

    def __init__(self, n):
        self.n, self.board, self.deepest = n, {}, 0

    def extend(self, row, column):
        self.deepest = max(self.deepest, row)
        return super().extend(row, column)


class FreeColumns(ListQueens):
    def __init__(self, n):
        super().__init__(n)
        self.free = {str(column) for column in range(n)}

    def choices(self, row):
        return self.free

    def allows(self, row, column):
        return super().allows(row, int(column))

    def extend(self, row, column):
        self.free.remove(column)
        return super().extend(row, int(column))

    def retract(self, row, column):
        self.free.add(column)
        super().retract(row, column)


class ListsFreeColumns(FreeColumns):
    def choices(self, row):
        return list(self.free)


class InNumPy(BoardQueens):
    def __init__(self, n):
        import numpy

        self.n, self.board = n, numpy.zeros(n, dtype=int)


class NotesForExtend(BitQueens):
    def choices(self, state):
        self.latest = state
        return super().choices(state)


BOARD = []


class InAGlobal(Digits):
    def allows(self, row, column):
        return all(abs(c - column) not in (0, row - r) for r, c in enumerate(BOARD))

    def extend(self, row, column):
        BOARD.append(column)
        return row + 1

    def retract(self, row, column):
        BOARD.pop()


class InTheClass(ListQueens):
    queens = []  # noqa: RUF012

    def __init__(self, n):
        self.n = n


LEGAL = [
    *(kind(7) for kind in (BoardQueens, SetQueens, CountsCalls, CountsEveryCall, Memoizes)),
    *(kind(7) for kind in (Shuffles, ShufflesWithSeed, ShufflesInPlace, Records, InNumPy)),
    *(kind(7) for kind in (FreeColumns, ListsFreeColumns, NotesForExtend, InTheClass)),
    Tallies(7, Counter),
    Tallies(7, lambda: defaultdict(int)),
    InAGlobal(7, 7),
]


@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize("problem", LEGAL, ids=name)
def test_look_alikes(problem, workers, eager_processes):
    search = clew.Search(problem, workers=workers, engine="python")
    assert len(search.solve()) == 7
    assert search.count() == 40
    assert len(set(search.solutions())) == 40


def test_none_is_a_legal_state():
    assert clew.count(Orderings(5)) == 120


def test_the_callers_problem_never_changes():
    problem = CountsCalls(6)
    assert (clew.solve(problem), clew.count(problem)) == ((1, 3, 5, 0, 2, 4), 4)
    assert vars(problem) == vars(CountsCalls(6))


def test_a_problem_need_not_be_copyable():
    assert clew.count(HoldsALock()) == 100


@pytest.mark.parametrize(("thing", "hint"), [(Digits, "call the class"), ([1], "subclass")])
def test_what_is_not_a_problem(thing, hint):
    with pytest.raises(TypeError, match=hint):
        clew.count(thing)


def test_bits_of_a_negative_number():
    with pytest.raises(ValueError, match="never ends"):
        list(clew.bits(~5))


def test_a_weighted_problem_cannot_be_listed():
    with pytest.raises(clew.InputError, match="can only be counted"):
        clew.solve(NegativeWeight(2))


def test_check_reports_what_it_covered():
    report = clew.check(ListQueens(6))
    assert (report.nodes, report.complete) == (153, True)
    assert report.walkers == ["interpreted", "compiled"]
    assert "the first 500 nodes" in str(clew.check(BitQueens(8), max_nodes=500))


def test_check_says_why_hooks_do_not_compile():
    class Formats(SetQueens):
        def through(self, row, column):
            return {f"|{column:.1e}", f"/{row + column}", f"-{row - column}"}

    assert "does not compile" in str(clew.check(Formats(5)))


@pytest.mark.parametrize("wrong", ["count", "solve"])
def test_check_compares_formulations(wrong):
    class TwoFaced(Queens):
        def for_verb(self, verb):
            return Queens(3) if verb == wrong else self

    with pytest.raises(clew.ProblemError, match=f"for_verb..{wrong}"):
        clew.check(TwoFaced(8))


def test_check_allows_a_random_order():
    assert clew.check(Shuffles(7)).complete


def test_check_notices_a_count_that_depends_on_chance():
    class Dice(Digits):
        def allows(self, state, digit):
            return random.SystemRandom().random() < 0.8

    with pytest.raises(clew.ProblemError, match="depend only on the path"):
        for _ in range(10):
            clew.check(Dice(4))


def test_a_misspelled_allows_is_named():
    class Even(Digits):
        def allow(self, state, digit):
            return digit % 2 == 0

    with pytest.raises(clew.ProblemError, match="is named allows"):
        clew.count(Even(2))
