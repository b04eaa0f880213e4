"""`@clew.traced` shows a function's calls, and changes nothing that it does."""

import inspect
from concurrent.futures import ThreadPoolExecutor

import pytest

import clew


@clew.traced
def fib(n):
    """Slowly."""
    if n < 2:
        return n
    smaller = fib(n - 2)
    return smaller + fib(n - 1)


def lit_lines(exploration):
    steps = exploration.recording.steps
    return [exploration.code[step.line].strip() for step in steps if step.line >= 0]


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
    assert lit_lines(exploration) == [first, first, second, second]
    assert (fib.__name__, fib.__doc__, str(inspect.signature(fib))) == ("fib", "Slowly.", "(n)")


def test_arguments_are_shown_as_they_were():
    @clew.traced
    def fill(items, to=2):
        if len(items) < to:
            items.append(0)
            fill(items, to=to)

    fill([], 1)
    assert clew.explore(fill).sentences() == [
        "Call fill([], 1).",
        "Call fill([0], to=1).",
        "fill([0], to=1) returns None.",
        "fill([], 1) returns None, leaving items=[0].",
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
    assert lit_lines(clew.explore(even))[1] == "return n > 0 and even(n - 1)"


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
    assert clew.explore(Chain.length).sentences()[1] == "Call length(Chain2, 1)."


def test_threads_do_not_mix_their_calls():
    with ThreadPoolExecutor(3) as pool:
        assert [*pool.map(fib, [10] * 3)] == [55] * 3
    assert len(clew.explore(fib).sentences()) == 2 * 177


def test_a_function_that_was_never_called():
    with pytest.raises(clew.InputError, match="call <lambda> first"):
        clew.explore(clew.traced(lambda: 0))


def test_the_command_line_calls_it(cli, tmp_path):
    file = tmp_path / "homework.py"
    file.write_text("import clew\n@clew.traced\ndef down(n):\n    return 2 // n + down(n - 1)\n")
    result = cli("explore --output", tmp_path / "a.dot", f"{file}:down", 2)
    assert result.status == 0 and "ZeroDivisionError" in result.err
    assert "down(0)" in (tmp_path / "a.dot").read_text()
    assert cli("explore", f"{file}:down").status == 2


def test_the_command_line_cuts_a_function_and_misses_the_decorator(cli, tmp_path):
    fib = "def fib(n): return n if n < 2 else fib(n - 1) + fib(n - 2)\n"
    (file := tmp_path / "mine.py").write_text(f"import clew\ndef bare(): pass\n@clew.traced\n{fib}")
    output = tmp_path / "a.dot"
    status, _, err = cli("explore --max-steps 7 --output", output, f"{file}:fib", "10")
    assert status == 0 and "cut after 7 steps" in err
    assert cli("explore --max-steps 0 --output", output, f"{file}:fib", "10").status == 2
    status, _, err = cli("explore --output", output, f"{file}:bare")
    assert status == 2 and "mark it @clew.traced" in err


def test_a_first_picture_that_raises_is_not_blamed_on_the_function(cli, tmp_path):
    (file := tmp_path / "mine.py").write_text(
        "import clew\n@clew.traced(picture=lambda: 1 / 0)\ndef f(): pass\n"
    )
    status, _, err = cli("explore --output", tmp_path / "a.dot", f"{file}:f")
    assert status == 2 and "<lambda>" in err and "f raised" not in err
