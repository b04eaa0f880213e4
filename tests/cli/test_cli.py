import json

import pytest

import clew
from clew.puzzles import Queens

MINE = """
from __future__ import annotations
from dataclasses import dataclass
import clew

@dataclass
class Words(clew.Problem):
    length: int
    letters: str = "ab"
    def start(self): return 0
    def choices(self, state): return self.letters
    def extend(self, state, letter): return state + 1
    def is_solution(self, state): return state == self.length
    def solution(self, path): return "".join(path)

class Broken(Words):
    def extend(self, state, letter): return state + 1 + 0 * (1 // (2 - state))

@dataclass
class Plan:
    seats: dict

class Awkward(Words):
    def solution(self, path): return Plan({(0, 1): path, None: 1})
    def cost(self, state): return float("inf")
    def picture(self, path): return "ab"

class Unfinished(clew.Problem):
    def start(self): return 0

pairs = clew.Sequences([{1}, {2}], 1)
number = 3
"""


@pytest.fixture(autouse=True)
def own_file(tmp_path, monkeypatch):
    (tmp_path / "mine.py").write_text(MINE)
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("line", "out"),
    [
        ("count queens", "92\n"),
        ("count queens 3", "0\n"),
        ("count queens 8 --distinct", "12\n"),
        ("count --workers 1 queens 8 --place 0,0", "4\n"),
        ("count queens 8 --place '(0, 0)' --place 1,4", "1\n"),
        ("solve queens 4", ". Q . .\n. . . Q\nQ . . .\n. . Q .\n"),
        ("solve queens 4 --no-draw", "(1, 3, 0, 2)\n"),
        ("list queens 4", "(1, 3, 0, 2)\n(2, 0, 3, 1)\n"),
        ("list queens 4 --json", "[1, 3, 0, 2]\n[2, 0, 3, 1]\n"),
        ("list queens 1 --draw", "Q\n\n"),
        ("list queens 8 --limit 0", ""),
        ("list queens 3", ""),
        ("count mine.py:Words 3", "8\n"),
        ("count mine.py:Words 2 letters=xyz", "9\n"),
        ("list mine.py:Words 40 --limit 2", f"{'a' * 40}\n{'a' * 39}b\n"),
        ("list mine.py:pairs --json", "[[1]]\n[[2]]\n"),
        ("solve mine.py:Words 1 \x1b", "\\x1b\n"),
    ],
)
def test_answers(cli, line, out):
    assert cli(line) == (0, out, "")


def test_json(cli):
    answer = json.loads(cli("count queens 6 --json").out)
    assert (answer["count"], answer["complete"], answer["stats"]["solutions"]) == (4, True, 4)
    assert json.loads(cli("solve queens 4 --json").out)["solution"] == [1, 3, 0, 2]


def test_what_json_has_no_form_for_becomes_text(cli):
    answer = json.loads(cli("best mine.py:Awkward 1 --json").out)
    assert answer["solution"] == {"seats": {"(0, 1)": ["a"], "null": 1}}
    assert answer["cost"] == "inf"


def test_a_picture_that_is_no_scene_is_named(cli):
    assert cli("solve mine.py:Awkward 1").err.startswith("clew: picture returned 'ab', not a")


def test_an_options_value_is_not_taken_for_the_puzzle(cli):
    assert cli("count --stats --checkpoint lock queens").out == "92\n"


def test_one_checkpoint_is_refused_for_many_puzzles(cli, tmp_path):
    (tmp_path / "two.txt").write_text("1.....2..3.....4\n1...............\n")
    status, out, err = cli("count sudoku two.txt --checkpoint run.sqlite")
    assert (status, out) == (2, "")
    assert "takes one puzzle" in err


def test_stats_go_to_stderr(cli):
    status, out, err = cli("count mine.py:Words 3 --stats")
    assert (status, out) == (0, "8\n")
    assert "15 nodes" in err


def test_a_method_is_searched_and_named(cli):
    line = "count lock --dials 2 --positions 5 --method 'listen for clicks'"
    stats = json.loads(cli(line, "--json").out)["stats"]
    assert (stats["method"], stats["tests"]) == ("listen for clicks", 10)
    assert cli(line, "--stats").err.endswith("; method: listen for clicks\n")
    assert cli("count mine.py:Words 3 --stats").err.endswith("; method: as written\n")


@pytest.mark.parametrize("verb", ["count", "solve", "list", "sample", "estimate", "watch"])
def test_a_wrong_method_gets_the_right_ones(cli, verb):
    status, out, err = cli(f"{verb} lock --method crowbar")
    assert (status, out) == (2, "")
    assert "'try every combination'" in err and "'listen for clicks'" in err


def test_the_explorer_shows_a_method(cli, tmp_path):
    def nodes(*options):
        assert cli("explore lock --dials 2 --positions 3 --output tree.dot", *options).status == 0
        return (tmp_path / "tree.dot").read_text().count("->")

    assert nodes("--method", "listen for clicks") < nodes("--method", "try every combination") == 12


def test_no_solution(cli):
    assert cli("solve queens 3") == (1, "", "clew: there is no solution\n")


@pytest.mark.parametrize("verb", ["count", "solve", "list"])
def test_a_limit_prints_no_answer(cli, verb):
    status, out, err = cli(f"{verb} queens 8 --max-nodes 5")
    assert (status, out) == (3, "")
    assert "incomplete" in err


def test_a_limit_in_json(cli):
    status, out, _ = cli("count queens 30 --timeout 0.05 --engine python --json")
    answer = json.loads(out)
    assert (status, answer["count"], answer["complete"]) == (3, None, False)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("dance", "dance"),
        ("count kings", "no puzzle is named 'kings'"),
        ("count queens eight", "eight"),
        ("count queens -1", "size"),
        ("count queens 8 9", "9"),
        ("count queens --place 3", "ROW,COL"),
        ("count queens --place 9,9", "off the board"),
        ("count queens --worker 2", "--workers"),
        ("count queens --workers 0", "workers"),
        ("count queens --timeout nan", "timeout"),
        ("list queens --limit -1", "--limit"),
        ("count mine.py", "name a class"),
        ("count missing.py:Words", "no file missing.py"),
        ("count mine.py:Wrods", "Words"),
        ("count mine.py:Words", "length"),
        ("count mine.py:Unfinished", "choices, extend, is_solution"),
        ("count mine.py:number", "not a clew.Problem"),
        ("count mine.py:pairs 3", "no arguments"),
        ("count mine.py:Words 2 aa", "twice"),
    ],
)
def test_bad_input_gets_one_line(cli, line, cause):
    status, out, err = cli(line)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err


def test_an_error_in_a_hook_shows_its_line_and_path(cli):
    status, _, err = cli("solve mine.py:Broken 5")
    assert status == 2
    assert "1 // (2 - state)" in err
    assert "raised on the path ('a', 'a', 'a')" in err


@pytest.mark.parametrize(
    ("line", "mention"),
    [
        ("", "Exit status"),
        ("count", "queens"),
        ("list queens", "--distinct"),
        ("solve x.py:Y", "ARGS"),
    ],
)
def test_help(cli, line, mention):
    status, out, _ = cli(f"{line} --help")
    assert status == 0
    assert mention in out


@pytest.mark.parametrize("flag", ["", "--json"])
def test_long_listings_print_like_short_ones(cli, flag):
    show = json.dumps if flag else str
    lines = [show(solution) for solution in clew.solutions(Queens(10), engine="python")]
    assert cli(f"list queens 10 --engine compiled {flag}").out.splitlines() == lines


def test_it_runs_where_the_types_of_click_take_no_subscript(python):
    """As in Click 8.2 and 8.3."""
    script = """
        import click
        click.ParamType.__class_getitem__ = None
        import clew.cli
        clew.cli.main(["count", "queens", "6", "--max-memory", "1G"])
    """
    assert python(stdin=script)[:2] == (0, "4\n")


def test_the_timeout_covers_making_the_puzzle(python, tmp_path):
    """In a process of its own, since the maker runs on until that ends."""
    (tmp_path / "endless.py").write_text("import time\ndef make():\n    time.sleep(600)")
    status, out, err = python("-m", "clew", "count", "endless.py:make", "--timeout=0.01", "--json")
    assert (status, out[:35]) == (3, '{"count": null, "complete": false, ')
    assert "while preparing" in err
