"""`@clew.traced` shows a function's calls, and changes nothing that it does."""

import inspect
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor

import pytest

import clew
from clew.explorer.events import Event


@clew.traced
def fib(n):
    """Slowly."""
    if n < 2:
        return n
    smaller = fib(n - 2)
    return smaller + fib(n - 1)


def lit_lines(exploration):
    return [step.line.text() for step in exploration.recording.main_steps()]


def test_calls_and_returns_with_the_lines_that_made_them():
    assert fib(2) == 1
    exploration = clew.explore(fib)
    assert exploration.sentences() == [
        "Call fib(2).",
        "Call fib(0).",
        "fib(0) returns 0.",
        "Call fib(1).",
        "fib(1) returns 1.",
        "fib(2) returns 1.",
    ]
    first, second = "smaller = fib(n - 2)", "return smaller + fib(n - 1)"
    assert lit_lines(exploration) == ["@clew.traced", first, "return n", second, "return n", second]
    assert (fib.__name__, fib.__doc__, str(inspect.signature(fib))) == ("fib", "Slowly.", "(n)")


def test_arguments_are_shown_as_they_were():
    @clew.traced
    def fill(items, to=2):
        if len(items) < to:
            items.append(0)
            fill(items, to=to)

    fill([], 1)
    assert clew.explore(fill).sentences() == [
        "Call fill(items=[]).",
        "Call fill(items=[0]).",
        "fill(items=[0]) returns None.",
        "fill(items=[]) returns None.",
    ]


def test_functions_that_call_each_other_share_a_tree():
    @clew.traced
    def even(n):
        return n == 0 or odd(n - 1)

    @clew.traced
    def odd(n):
        return n > 0 and even(n - 1)

    even(2)
    assert clew.explore(odd).sentences()[:3] == ["Call even(2).", "Call odd(1).", "Call even(0)."]
    assert lit_lines(clew.explore(even))[2] == "return n > 0 and even(n - 1)"


def test_an_exception_passes_through_and_is_shown():
    @clew.traced
    def down(n):
        return 1 // n + down(n - 1)

    with pytest.raises(ZeroDivisionError):
        down(1)
    assert clew.explore(down).sentences()[-1].startswith("down(1) raises ZeroDivisionError")
    with pytest.raises(TypeError, match=r"down\(\) missing"):
        down()


def test_endless_recursion_is_shown():
    @clew.traced
    def forever(n):
        return forever(n + 1)

    with pytest.raises(RecursionError):
        forever(0)
    exploration = clew.explore(forever)
    assert exploration.sentences()[-1].startswith("forever(0) raises RecursionError")
    assert exploration.html() and fib(3) == 2 and clew.explore(fib).title == "fib(3)"


def test_a_generator_keeps_its_place_in_the_tree():
    @clew.traced
    def bits(n):
        if n == 0:
            yield ""
        else:
            for rest in bits(n - 1):
                yield from (rest + "0", rest + "1")

    assert [*bits(2)] == ["00", "01", "10", "11"]
    steps = clew.explore(bits).recording.steps
    assert {node.label: len(node.lineage()) for node in (step.node for step in steps)} == {
        "bits(2)": 1,
        "bits(1)": 2,
        "bits(0)": 3,
    }
    assert "bits(2) yields '11'." in clew.explore(bits).sentences()


def test_a_function_runs_to_its_end_after_its_trace_is_cut():
    @clew.traced(max_steps=10)
    def total(n):
        return n and n + total(n - 1)

    assert total(50) == 1275
    assert repr(clew.explore(total)) == "<Exploration of total(50): 10 steps, cut>"


def test_a_method_whose_repr_calls_it():
    class Chain:
        @clew.traced
        def length(self, n=2):
            return n and 1 + self.length(n - 1)

        def __repr__(self):
            return f"Chain{self.length()}"

    assert Chain().length() == 2
    assert clew.explore(Chain.length).sentences()[1] == "Call length(1)."


def test_threads_do_not_mix_their_calls():
    with ThreadPoolExecutor(3) as pool:
        assert [*pool.map(fib, [10] * 3)] == [55] * 3
    assert len(clew.explore(fib).sentences()) == 2 * 177


def test_a_function_that_was_never_called():
    with pytest.raises(clew.InputError, match="call <lambda> first"):
        clew.explore(clew.traced(lambda: 0))


def test_a_picture_shows_the_data_as_it_is_at_each_step():
    marks = {}

    @clew.traced(picture=lambda at: clew.Grid(1, 3, marks))
    def walk(at):
        marks[0, at] = "x"
        return at == 2 or walk(at + 1)

    walk(0)
    recording, drawn = clew.explore(walk).recording, []
    for step, frame in zip(recording.steps, recording.frames, strict=True):
        recording.film.seek(frame)
        if step.event is not Event.LINE:
            drawn.append(sum(mark.text == "x" for mark in recording.film.shown))
    assert drawn == [0, 1, 2, 3, 3, 3]


@pytest.mark.parametrize(
    ("picture", "cause"),
    [
        (lambda n: 1 / 0, "ZeroDivisionError"),
        (lambda: None, "TypeError"),
        (lambda n: [[0, 1]], "clew.Grid(rows, columns"),
        (lambda n: clew.Grid(1, 1, colors={(0, 0): "green"}), "'visited', 'start'"),
        (lambda n: clew.Grid(1, 1, labels={0: "3"}), "(row, column)"),
        (lambda n: clew.Grid(1, 1, [["3"]]), "(row, column)"),
        (lambda n: clew.Grid(2, 2, lines=[(0, 0), (0, 1)]), "[[(row, column)"),
        (lambda n: clew.Graph(["a", "b"], [("a", "b")]), "vertices' numbers"),
    ],
)
def test_a_picture_that_fails_is_named_and_the_function_runs_on(picture, cause):
    @clew.traced(picture=picture)
    def total(n):
        return n and n + total(n - 1)

    assert total(2) == 3
    exploration = clew.explore(total)
    [notice] = exploration.recording.notices()
    assert notice.startswith("The picture, and not the function") and cause in notice
    assert exploration.sentences()[-1] == "total(2) returns 3." and exploration.html()


def test_it_leaves_pythons_tracing_and_limit_as_they_were():
    before = sys.gettrace(), sys.getrecursionlimit()
    assert fib(3) == 2 and (sys.gettrace(), sys.getrecursionlimit()) == before


def test_a_generator_that_is_dropped_is_closed_and_does_not_raise():
    @clew.traced
    def count(n):
        yield n
        yield from count(n + 1)

    numbers = count(0)
    assert [next(numbers), next(numbers)] == [0, 1]
    numbers.close()
    assert clew.explore(count).sentences()[-1] == "count(0) is closed before its end."


def test_what_a_reading_line_changes_is_seen_at_once():
    @clew.traced
    def look(table):
        first = table[0]
        return first, table

    look(defaultdict(list))
    moments = [step.moment for step in clew.explore(look).recording.steps]
    assert dict(moments[-1].own)["table"].times == [moments[0].time, moments[2].time]
