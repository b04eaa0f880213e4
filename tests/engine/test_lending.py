"""A search uses the caller's own objects, and gives them back as they were."""

import gc
import operator
import random
import threading
import types
from dataclasses import dataclass
from itertools import cycle, islice, permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

import clew
from clew import set_tables
from clew.engine.data.survey import Survey

DERANGEMENTS = [p for p in permutations(range(6)) if all(at != x for at, x in enumerate(p))]


def derangements():
    """A new class, with its own set."""

    class Derangements(clew.Problem):
        used = set()  # noqa: RUF012

        def start(self):
            return 0

        def choices(self, place):
            return range(6)

        def allows(self, place, item):
            return item != place and item not in self.used

        def extend(self, place, item):
            self.used.add(item)
            return place + 1

        def retract(self, place, item):
            self.used.discard(item)

        def is_solution(self, place):
            return place == 6

    return Derangements


STEPS = st.lists(
    st.tuples(st.booleans(), st.integers(0, 300).map(lambda n: str(n * n))), max_size=200
)


@given(STEPS, STEPS, STEPS)
def test_a_restored_set_has_the_same_future(past, detour, future):
    def play(members, steps):
        for adding, member in steps:
            members.add(member) if adding else members and members.pop()
        return [*members]

    one, other = set(), set()
    assert play(one, past) == play(other, past)
    saved = set_tables.save(one)
    play(one, detour)
    set_tables.restore(one, saved)
    assert [*one] == [*other]
    assert play(one, future) == play(other, future)


def test_the_caller_sees_clean_data_between_solutions_and_in_progress_reports(monkeypatch):
    monkeypatch.setattr("clew.search.progress.meter.REPORT_SECONDS", 0)
    cls, seen = derangements(), []
    for _ in clew.solutions(cls(), progress=lambda _: seen.append({*cls.used})):
        seen.append({*cls.used})
    assert len(seen) > 265 and not any(seen)


@pytest.mark.parametrize("error", [ValueError, KeyboardInterrupt])
def test_a_hook_that_is_cut_short_leaves_nothing_behind(error):
    cls = derangements()

    class Stopped(cls):
        def extend(self, place, item):
            super().extend(place, item)
            if place == 4:
                raise error
            return place + 1

    with pytest.raises(error):
        clew.count(Stopped())
    assert clew.count(cls()) == 265


def test_an_iterator_that_is_dropped_during_another_search():
    cls, open_ones = derangements(), []

    class Dropping(cls):
        def is_solution(self, place):
            if place == 3 and hold():
                gc.collect()
            return place == 6

    hold = iter(lambda: bool(open_ones and open_ones.pop()), None).__next__
    open_ones.append(clew.solutions(cls()))
    next(open_ones[0])
    assert list(clew.solutions(Dropping(), engine="python", workers=1)) == DERANGEMENTS


def test_a_search_inside_a_hook_sees_the_board_as_it_stands():
    cls = derangements()

    class Rest(cls):
        def start(self):
            return len(self.used)

    class LookingAhead(cls):
        def allows(self, place, item):
            return super().allows(place, item) and (place != 4 or clew.count(Rest()) > 0)

    assert list(clew.solutions(LookingAhead(), engine="python", workers=1)) == DERANGEMENTS


def test_a_long_search_lets_another_thread_have_turns():
    cls, done = derangements(), threading.Event()

    class Endless(cls):
        def choices(self, place):
            return range(30)

        def is_solution(self, place):
            return False

    def stop_when_done(progress):
        if done.is_set():
            raise EOFError

    counts = []
    other = threading.Timer(0.05, lambda: (counts.append(clew.count(cls())), done.set()))
    other.start()
    with pytest.raises(EOFError):
        clew.count(Endless(), engine="python", workers=1, progress=stop_when_done)
    assert counts == [265]


LOG = []


def test_a_global_log_keeps_what_the_walk_wrote():
    class Logging(derangements()):
        def solution(self, path):
            LOG.append(path)
            return path

    assert list(clew.solutions(Logging(), engine="python", workers=1)) == LOG == DERANGEMENTS


def test_shared_random_numbers_run_on_from_search_to_search():
    class Shuffled(derangements()):
        def choices(self, place):
            return random.sample(range(6), 6)

    random.seed(1)
    first = [clew.solve(Shuffled()) for _ in range(10)]
    random.seed(1)
    assert [clew.solve(Shuffled()) for _ in range(10)] == first
    assert len(set(first)) > 5


@dataclass(eq=False)
class Guest:
    name: str


class Table:
    def __init__(self):
        self.seats = []


@pytest.mark.parametrize("engine", ["python", "compiled"])
def test_solutions_hold_the_callers_objects_and_copies_of_a_changing_board(engine):
    class Seating(derangements()):
        def __init__(self):
            self.used, self.guests, self.table = set(), [*map(Guest, "abcdef")], Table()

        def extend(self, place, item):
            self.table.seats.append(item)
            return super().extend(place, item)

        def retract(self, place, item):
            self.table.seats.pop()
            super().retract(place, item)

        def solution(self, path):
            return [self.guests[item] for item in path], self.table

    problem = Seating()
    found = list(clew.solutions(problem, engine=engine))
    assert [tuple(map(problem.guests.index, guests)) for guests, _ in found] == DERANGEMENTS
    assert [tuple(table.seats) for _, table in found] == DERANGEMENTS


def test_a_board_of_objects_is_copied_into_each_solution():
    class Seating(derangements()):
        def __init__(self):
            self.used, self.table = set(), Table()
            self.table.seats = [Guest("") for _ in range(6)]

        def extend(self, place, item):
            self.table.seats[place].name = item
            return super().extend(place, item)

        def solution(self, path):
            return self.table

    found = list(clew.solutions(Seating()))
    assert [tuple(guest.name for guest in table.seats) for table in found] == DERANGEMENTS


def test_an_iterator_in_a_field_is_not_written_in():
    class Rotating(derangements()):
        def __init__(self):
            self.used, self.turns = set(), cycle(range(6))

        def choices(self, place):
            first = next(self.turns)
            return [(first + step) % 6 for step in range(6)]

    assert clew.count(problem := Rotating()) == 265
    assert {*islice(problem.turns, 6)} == {*range(6)}


def test_allows_may_leave_a_note_for_extend():
    class Noting(derangements()):
        def allows(self, place, item):
            self.note = item
            return super().allows(place, item)

        def extend(self, place, item):
            return super().extend(place, self.note)

    assert list(clew.solutions(Noting())) == DERANGEMENTS


def test_a_rival_that_ends_during_the_survey_leaves_no_trace(monkeypatch):
    from clew.engine.data.workspace import Version, Workspace

    problem = clew.Sequences([1, 2], 2)
    problem.marks = []
    rival = Workspace(problem)
    with Version(rival):
        problem.marks.append("the rival's")

    def register(self, real=Workspace.register):
        rival.__exit__()
        real(self)

    monkeypatch.setattr(Workspace, "register", register)
    with Workspace(problem) as space, Version(space):
        assert problem.marks == []


@pytest.mark.parametrize("kind", [list, dict])
def test_many_rows_are_given_back_like_a_few(kind):
    class Drops(clew.Problem):
        def __init__(self):
            self.rows = [kind() for _ in range(600)]

        def start(self):
            return 0

        def choices(self, depth):
            return [row for row in (0, 299, 599) if len(self.rows[row]) < 2]

        def extend(self, depth, row):
            held = self.rows[row]
            held.append(depth) if kind is list else held.update({depth: [row]})
            return depth + 1

        def retract(self, depth, row):
            self.rows[row].pop(-1 if kind is list else depth)

        def is_solution(self, depth):
            return depth == 6

    problem, found = Drops(), []
    rows = problem.rows.copy()
    for solution in clew.solutions(problem, engine="python"):
        assert not any(rows) and all(map(operator.is_, rows, problem.rows))
        found.append(solution)
    assert found == sorted({*permutations([0, 299, 599] * 2)})


def test_a_board_in_a_module_that_a_closure_holds():
    board = types.ModuleType("board")
    board.used = []

    class Orders(clew.Problem):
        def start(self):
            return 0

        def choices(self, depth):
            return [item for item in range(4) if item not in board.used]

        def extend(self, depth, item):
            board.used.append(item)
            return depth + 1

        def retract(self, depth, item):
            board.used.pop()

        def is_solution(self, depth):
            return depth == 4

    found = clew.solutions(Orders())
    assert (next(found), board.used) == ((0, 1, 2, 3), [])
    assert len([*found]) == 23


def trie(depth):
    return {digit: trie(depth - 1) for digit in range(3)} if depth else {}


TRIE = trie(8)


class InATrie(clew.Sequences):
    def start(self):
        return TRIE


def test_a_state_in_data_that_is_too_large_to_save_is_not_taken_for_new():
    survey = Survey(InATrie("ab", 2)).extension()
    survey.add("the state", [TRIE[0], TRIE[0][1], made := [0]])
    assert [place.owner for place in survey.places] == [made]
