"""`clew run` is `python`, and `clew.fast` changes only the time, in processes of their own."""

import os
import signal
import subprocess
import sys
import textwrap

import pytest

import clew

# Python would need hours for `count(60, 0)`, and a few tenths of a second for `count(28, 0)`.
COUNT = """
def count(n, acc):
    return acc % 3 if n < 2 else count(n - 1, acc + 1) + count(n - 2, acc * 2 % 101)
"""
# Repeats a call until the sampler has handed it over, however busy the machine is.
UNTIL_COMPILED = """
def until_compiled(call):
    from clew.recursion.sampler import SAMPLER
    results = {call()}
    while not any(site.calls for site in [*SAMPLER.sites.values()]):
        results.add(call())
    return results
"""
ANSWER = 10877  # count(20, 0)

SCRIPTS = {
    "arguments": "import sys; print(sys.argv)",
    "input": "import sys; print(input('Name? '), sys.stdin.read())",
    "names": "print(sorted(globals()), __name__, __file__, __doc__, __spec__, __package__)",
    "a docstring": "'Homework 3'\nprint(__doc__, __builtins__.__name__)",
    "the path": "import sys; print(sys.path)",
    "a module beside it": "import helper; print(helper.__name__, helper.__file__)",
    "pickling": "import pickle\nclass A: pass\nprint(type(pickle.loads(pickle.dumps(A()))))",
    "a status": "import sys; sys.exit(7)",
    "a message for a status": "raise SystemExit('no solution')",
    "an error": "def f(n):\n    return 1 // n + f(n - 1)\nf(3)",
    "a chain of errors": "try:\n    [][0]\nexcept IndexError:\n    raise KeyError(1)",
    "a syntax error": "def f(:\n    pass",
    "an interrupt": "raise KeyboardInterrupt",
    "its own excepthook": "import sys\nsys.excepthook = lambda *e: print(e[2].tb_lineno)\n1 / 0",
    "atexit": "import atexit; atexit.register(lambda: print('last', __name__)); print('first')",
    "the deepest call": "def f(n):\n    try:\n        return f(n + 1)\n    except RecursionError:\n"
    "        return n\nprint(f(0))",
    "the limit on recursion": "import sys; print(sys.getrecursionlimit())",
    "a limit of its own": "import sys\nsys.setrecursionlimit(50)\ndef f(n):\n    print(n)\n"
    "    f(n + 1)\nf(0)",
    "threads": "import threading; print(threading.active_count())",
    "an encoding": "# coding: latin-1\nprint(ascii('é'))",
}


@pytest.fixture
def write(tmp_path):
    """Writes a file, from parts that are each dedented."""

    def write(name, *parts):
        (path := tmp_path / name).parent.mkdir(exist_ok=True)
        path.write_text("\n".join(map(textwrap.dedent, parts)) + "\n", encoding="utf-8")

    return write


@pytest.fixture
def clew_run(python):
    return lambda *words, **options: python("-m", "clew", "run", *words, **options)


@pytest.mark.parametrize("name", SCRIPTS)
def test_a_script_runs_as_under_python(name, write, python, clew_run):
    write("course/homework.py", SCRIPTS[name])
    write("course/helper.py")
    words, stdin = ["course/homework.py", "--stats", "two words", "-h", "--"], "Ada\nand more\n"
    assert clew_run(*words, stdin=stdin) == python(*words, stdin=stdin)


@pytest.mark.parametrize("option", ["-h", "--help"])
def test_help_names_the_options(option, clew_run):
    status, out, err = clew_run(option)
    assert (status, err) == (0, "")
    assert all(word in out for word in ("clew run", "--workers", "--stats"))


def test_the_main_help_lists_run(cli):
    assert "\n  run " in cli("--help").out


@pytest.mark.parametrize(
    ("line", "mention"),
    [
        ("", "needs a script"),
        ("missing.py", "missing.py"),
        ("--quick homework.py", "--quick"),
        ("--workers", "--workers"),
        ("--workers 0 homework.py", "--workers"),
        ("--workers two homework.py", "'two'"),
        ("--stats=yes homework.py", "--stats"),
    ],
)
def test_a_bad_command_gets_one_line(line, mention, write, clew_run):
    write("homework.py", "print('ran')")
    status, out, err = clew_run(*line.split())
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert mention in err


def test_stats_say_so_if_nothing_ran_long(write, clew_run):
    write("homework.py", "print('ran')")
    assert clew_run("--stats", "homework.py") == (0, "ran\n", "clew: no recursion ran long\n")


def test_a_module_beside_the_script_is_compiled(write, clew_run):
    write("course/helper.py", COUNT)
    main = "from helper import count\nprint(until_compiled(lambda: count(20, 0)))"
    write("course/homework.py", UNTIL_COMPILED, main)
    status, out, err = clew_run("--stats", "--workers", "1", "course/homework.py")
    assert (status, out) == (0, f"{{{ANSWER}}}\n")
    assert all(part in err for part in ("count (", "helper.py, line 2", "compiled", "on 1 worker"))


@pytest.mark.parametrize("command", ["-m clew run homework.py", "marked.py"])
def test_a_students_modules_may_have_standard_names(command, write, python):
    for name in "queue", "random", "heapq", "numbers":
        write(f"{name}.py", f"print('my {name}')\nMINE = True")
    main = """
        import queue
        print(until_compiled(lambda: count(20, 0)))
        import random
        print(queue.MINE, random.MINE)
        """
    write("homework.py", COUNT, UNTIL_COMPILED, main)
    write("marked.py", "import clew", COUNT, "clew.fast(count)", UNTIL_COMPILED, main)
    assert python(*command.split()) == (0, f"my queue\n{{{ANSWER}}}\nmy random\nTrue True\n", "")


@pytest.mark.parametrize("is_late", [False, True])
def test_a_script_may_replace_builtins(is_late, write, python, clew_run):
    main = f"""
        import builtins, sys, time
        if {is_late} and "clew" in sys.modules:
            until_compiled(lambda: count(20, 0))
        calls = []
        for name in "min", "max", "len", "int", "type", "isinstance", "abs", "zip", "open":
            setattr(builtins, name, lambda *args: calls.append(args) or 2)
        def walk(n):
            return walk(n - 1) + walk(n - 2) if n > 1 else abs(n)
        sys.setrecursionlimit(500)
        print(count(20, 0), walk(26), time.sleep(0.1), calls.__len__())
        """
    write("homework.py", COUNT, UNTIL_COMPILED, main)
    expected = (0, f"{ANSWER} 392836 None 196418\n", "")
    assert clew_run("homework.py") == python("homework.py") == expected
    assert "replaced the builtin abs" in clew_run("--stats", "homework.py").err


def test_an_error_in_compiled_code_is_reported_as_by_python(write, python, clew_run):
    source = """
        def walk(n, acc):
            return 100 // (acc - 22) if n < 2 else walk(n - 2, acc) + walk(n - 1, acc + 1)
        for n in [20] * 100 + [24]:
            print(walk(n, 0))
        """
    write("homework.py", source)
    expected = python("homework.py")
    assert "ZeroDivisionError" in expected.err
    assert clew_run("homework.py") == expected


@pytest.mark.slow
def test_a_slow_run_says_once_which_line_is_the_cause(write, clew_run):
    source = """\
        import os, time
        def walk(n):
            os.getpid()
            return walk(n - 1) + walk(n - 2) if n > 1 else 1
        while time.process_time() < 6:
            walk(24)
        """
    write("homework.py", source)
    status, _, err = clew_run("homework.py")
    assert (status, err.count("SlowSearchWarning")) == (0, 1)
    assert all(part in err for part in ("walk runs as Python", "line 3", "getpid"))


@pytest.mark.skipif(os.name != "posix", reason="sends a signal")
@pytest.mark.parametrize("workers", [1, 2])
def test_ctrl_c_stops_compiled_code_with_a_traceback_of_the_users_own(workers, write, tmp_path):
    main = f"""
        def report(progress):
            print("running", flush=True)
        clew.fast(workers={workers}, progress=report)(count)
        count(60, 0)
        """
    write("homework.py", "import clew", COUNT, main)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "homework.py"], cwd=tmp_path, **pipes) as process:
        try:
            assert process.stdout.readline() == "running\n"
            process.send_signal(signal.SIGINT)
            out, err = process.communicate(timeout=60)
        finally:
            process.kill()
    assert (process.returncode, err.splitlines()[-1]) == (-signal.SIGINT, "KeyboardInterrupt")
    assert out.count("running") <= 4  # It reports four times a second.
    assert all("homework.py" in line for line in err.splitlines() if line.startswith("  File"))


def test_progress_is_reported_and_may_stop_the_call(write, python):
    main = """
        def report(progress):
            if progress.share is not None or progress.seconds > 20:
                raise TimeoutError(0 <= progress.share < 1, progress.note)
        clew.fast(workers=2, progress=report)(count)
        try:
            count(60, 0)
        except TimeoutError as error:
            print(error.args, count(20, 0))
        """
    write("homework.py", "import clew", COUNT, main)
    assert python("homework.py") == (0, f"(True, 'count') {ANSWER}\n", "")


def test_threads_may_call_one_function_at_once(write, python):
    main = """
        from concurrent.futures import ThreadPoolExecutor
        clew.fast(count)
        with ThreadPoolExecutor(3) as pool:
            found = pool.map(until_compiled, [lambda: count(20, 0)] * 30)
            print(set().union(*found), sys.getrecursionlimit())
        """
    write("homework.py", "import clew, sys", COUNT, UNTIL_COMPILED, main)
    assert python("homework.py") == (0, f"{{{ANSWER}}} 1000\n", "")


def test_fast_reaches_the_recursion_inside_a_function(write, python):
    main = """
        @clew.fast
        def solve(n):
            def ways(left):
                return ways(left - 1) + ways(left - 2) if left > 1 else 1
            return ways(n)
        print(until_compiled(lambda: solve(24)))
        """
    write("homework.py", "import clew", UNTIL_COMPILED, main)
    assert python("homework.py") == (0, "{75025}\n", "")


def test_fast_returns_the_function_itself(python):
    script = """
        import clew
        def f(): pass
        print(clew.fast(f) is f, clew.fast()(f) is f, clew.fast(workers=2, progress=False)(f) is f)
        """
    assert python(stdin=script) == (0, "True True True\n", "")


@pytest.mark.parametrize("given", [len, 4, int])
def test_fast_takes_only_python_functions(given):
    with pytest.raises(TypeError, match="takes a function"):
        clew.fast(given)


@pytest.mark.parametrize("options", [{"workers": 0}, {"workers": "2"}, {"progress": "bar"}])
def test_fast_checks_its_options(options):
    with pytest.raises((TypeError, ValueError), match=next(iter(options))):
        clew.fast(**options)
