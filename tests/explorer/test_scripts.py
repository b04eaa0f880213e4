"""`clew explore homework.py` shows the recursion of a script that knows nothing of clew."""

import sys

import pytest

from clew.explorer.events import Event

FIB = "def fib(n):\n    return n if n < 2 else fib(n - 1) + fib(n - 2)\n"
SEVERAL = """
    def helper(n):
        return n - 1

    def outer(n):
        seen = []
        def note(k):
            seen.append(k)
        def inner(k):
            note(k)
            return k and inner(helper(k))
        return inner(n)

    class Solver:
        def __init__(self):
            self.board, self.unused = [[0, 0]], 7
        def put(self, at):
            self.board[0][at] = 1
        def fill(self, at):
            if at < 2:
                self.put(at)
                self.fill(at + 1)

    if __name__ == "__main__":
        outer(1)
        Solver().fill(0)
"""


def calls(exploration):
    steps = exploration.recording.steps
    return [step.node.label for step in steps if step.event in (Event.CALL, Event.REPEAT)]


def shared(step):
    def text(history):
        return history.values[sum(time <= step.moment.time for time in history.times) - 1].text

    return {name: text(history) for name, history in step.moment.shared}


def test_nested_functions_and_methods_are_found_and_helpers_are_not(explored):
    exploration = explored("homework.py", SEVERAL)
    assert calls(exploration) == ["inner(1)", "inner(0)", "fill(0)", "fill(1)", "fill(2)"]
    assert exploration.sentences()[0] == "Run homework.py."
    steps = {step.sentence(): step for step in exploration.recording.steps}
    assert shared(steps["Call inner(0)."]) == {"seen": "[1]"}
    assert shared(steps["Call fill(1)."]) == {"self.board": "[[1, 0]]"}


@pytest.mark.parametrize("name", ["fill", "Solver.fill"])
def test_function_picks_one(explored, name):
    exploration = explored(f"homework.py --function {name}", SEVERAL)
    assert (
        calls(exploration) == ["fill(0)", "fill(1)", "fill(2)"] and exploration.title == "fill(0)"
    )


@pytest.mark.parametrize(
    ("line", "source", "message"),
    [
        ("homework.py --function nope", SEVERAL, "one of outer.inner, Solver.fill"),
        ("homework.py", "print(1)", "no function called itself"),
        ("homework.py", FIB + "from threading import *\nThread(target=int).start()", "main thread"),
        ("homework.py", "async def f(): pass\nimport asyncio\nasyncio.run(f())", "is async"),
        ("homework.py", "raise SystemExit('give a size')", "give a size"),
        ("homework.py", "def f(:\n", "SyntaxError"),
        ("homework.py", "1 / 0", 'homework.py", line 1'),
        ("homework.py --timeout 0.2", "while True: pass", "timeout of 0.2 s"),
        ("homework.py --goal first", FIB + "fib(2)", "--goal and --method are for a problem"),
        ("homework.py --max-steps 0", FIB, "max_steps must be"),
        ("missing.py", "", "there is no file missing.py"),
        ("queens --function f", "", "--function is for a script"),
    ],
)
def test_with_nothing_to_show_it_says_why(explored, line, source, message):
    status, _, err = explored(line, source).result
    assert status == 2 and message in err and "runpy" not in err


def test_it_runs_once_with_its_arguments_and_the_modules_beside_it(explored, tmp_path):
    (tmp_path / "queue.py").write_text(FIB)
    source = "import sys, queue\nprint(queue.fib(int(sys.argv[1])))\nsys.exit()"
    exploration = explored("homework.py 3", source)
    assert exploration.result == (0, "2\n", "") and exploration.title == "fib(3)"
    assert hasattr(__import__("queue"), "Queue")


def test_calls_from_before_the_recursion_showed_are_kept(explored):
    exploration = explored("homework.py", FIB + "for n in range(3): fib(n)")
    assert calls(exploration) == ["fib(0)", "fib(1)", "fib(2)", "fib(1)", "fib(0)"]


def test_a_function_that_recurses_only_late_is_named(explored):
    source = FIB + "for _ in range(3000): fib(1)\nfib(2)"
    assert "--function with one of fib" in explored("homework.py", source).result.err
    assert len(calls(explored("homework.py --function fib", source))) == 3003


def test_a_long_loop_does_not_hide_a_recursion(explored):
    source = """
        def factors(n):
            for d in range(2, n):
                if n % d == 0:
                    rest = factors(n // d)
                    return [d, *rest]
            return [n]
        factors(3001), factors(7 * 7)
    """
    exploration = explored("homework.py", source)
    assert calls(exploration) == ["factors(3001)", "factors(49)", "factors(7)"]
    assert "early lines of factors are not steps" in exploration.result.err
    lines = [s for s in exploration.recording.steps if s.sentence().startswith("In factors(49)")]
    assert [(s.note, dict(s.moment.own)["d"].values[0].text) for s in lines] == [
        ("5", "7"),
        ("6", "7"),
    ]


def test_functions_that_call_each_other(explored):
    source = "def even(n): return n == 0 or odd(n - 1)\ndef odd(n): return even(n - 1)\neven(2)"
    assert calls(explored("homework.py", source)) == ["even(2)", "odd(1)", "even(0)"]


@pytest.mark.parametrize("line", ["homework.py", "homework.py:down 1"])
def test_the_line_that_raised_is_lit_and_its_traceback_printed(explored, line):
    source = """
        def share(n):
            return 2 // n
        def down(n):
            part = share(n)
            return part + down(n - 1)
        if __name__ == "__main__":
            down(1)
    """
    exploration = explored(line, source)
    raised = [s.line.text() for s in exploration.recording.steps if s.event is Event.RAISE]
    assert raised == ["return 2 // n", "return part + down(n - 1)"]
    status, _, err = exploration.result
    assert status == 2 and "line 3, in share" in err and "explorer" not in err.split("Traceback")[1]


def test_a_missing_base_case(explored):
    exploration = explored("homework.py", "def down(path): down(path + [0])\ndown([])")
    assert exploration.sentences()[-1].startswith("down([]) raises RecursionError")
    assert exploration.complete and len(calls(exploration)) > 800


def test_a_full_trace_ends_the_script(explored):
    exploration = explored("homework.py --max-steps 1", FIB + "fib(99)\nprint('never')")
    assert exploration.result.out == "" and "cut after 1 step:" in exploration.result.err


@pytest.mark.parametrize(
    "source",
    [
        "def f(n):\n try: return n and f(n - 1) + f(n - 1)\n except: return 0\nprint(f(99))",
        FIB + "while True:\n try: fib(99)\n except: pass",
    ],
)
def test_a_bare_except_does_not_keep_it_running(explored, source):
    exploration = explored("homework.py --max-steps 50", source)
    assert exploration.result.out == "" and "cut after 50 steps" in exploration.result.err
    assert sys.exception() is None and sys.getprofile() is None


def test_a_stopped_script_still_cleans_up(explored):
    source = FIB + "try: fib(99)\nfinally: print(1); print(2)"
    assert explored("homework.py --max-steps 5", source).result.out == "1\n2\n"


def test_a_named_function_is_not_answered_by_the_files_own_calls(explored):
    source = f"import functools, clew\n@functools.cache\n@clew.traced\n{FIB}print(fib(5))"
    for text in source, source.replace("@clew.traced\n", ""):
        exploration = explored("homework.py:fib 4", text)
        assert calls(exploration) == [f"fib({n})" for n in (4, 3, 2, 1, 0)]


def test_only_equal_arguments_make_a_repeat(explored):
    source = """
        class Node: pass
        def f(x, depth=1):
            for y in [[0] * 99 + [1], [0] * 99 + [2], Node(), Node(), {1, 2}, {2, 1}] * depth:
                f(y, 0)
        f(None)
    """
    steps = explored("homework.py", source).recording.steps
    assert [step.node.label for step in steps if step.event is Event.REPEAT] == ["f({1, 2}, 0)"]


def test_a_call_with_only_a_board_is_named_by_its_new_cell(explored):
    source = """
        def fill(board):
            for row in board:
                if 0 in row:
                    row[row.index(0)] = 7
                    return fill(board)
        fill([[1, 0], [0, 1]])
    """
    assert calls(explored("homework.py", source))[1:] == [
        "fill(board[0][1]=7)",
        "fill(board[1][0]=7)",
    ]


@pytest.mark.parametrize("own", ["self", ""])
def test_so_is_a_call_with_no_arguments_which_is_no_repeat(explored, own):
    board, fill = ("self.board", "self.fill") if own else ("board", "Solver.fill")
    source = f"""
        class Solver:
            def fill({own}):
                for row in {board}:
                    if 0 in row:
                        row[row.index(0)] = 7
                        return {fill}()
        self = Solver()
        {board} = [[1, 0], [0, 1]]
        {fill}()
    """
    assert explored("homework.py", source).sentences()[:3] == [
        "Call fill().",
        f"Call fill({board}[0][1]=7).",
        f"Call fill({board}[1][0]=7).",
    ]


def test_the_title_names_a_board_that_is_too_long_for_it(explored):
    source = "def go(maze, row): return row and go(maze, row - 1)\ngo(['.' * 9] * 9, 1)"
    assert explored("homework.py", source).title == "go(maze, 1)"
