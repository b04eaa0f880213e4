"""Every verb on every puzzle, at sizes past each switch of formulation or walker."""

import json
import random
from itertools import combinations, permutations
from math import comb, factorial
from typing import NamedTuple

import pytest

from clew.cli.commands import PUZZLES
from clew.cli.verbs import VERBS

KEYS = {verb.name: verb.keys for verb in VERBS if verb.name != "tally"}  # which needs a key
SAMPLING = "count sample estimate"


class Case(NamedTuple):
    line: str
    count: int | None = None  # if it comes within the limits
    cost: int | None = None  # of the best; a puzzle with none refuses that verb
    refuses: str = ""  # other verbs
    stops: str = ""  # other verbs that may meet a limit


def edges(pairs):
    return "".join(f"v{a} v{b}\n" for a, b in pairs)


def ring(size, *steps):
    return edges((v, (v + step) % size) for step in steps for v in range(size))


def tangle(size):
    dice = random.Random(1)
    return edges(dice.sample(range(size), 2) for _ in range(3 * size))


def cover(primary, secondary, options):
    return "\n".join(map(" ".join, [[*primary, "|", *secondary], *options]))


FILES = {
    "ring": ring(1200, 1),
    "braid62": ring(62, 1, 5),
    "braid63": ring(63, 1, 5),
    "complete": edges(permutations(range(9), 2)),
    "tangle": tangle(1100),
    "domino": "##",
    "room": "\n".join(["S" + "." * 69, *["." * 70] * 68, "." * 69 + "E"]),
    "alike": "1 1 1 1\n" * 36,
    "unlike": "".join(
        f"{at + 1} {at + 201} {at + 13} {at + 200}\n" for at in range(120) if at % 12 < 10
    ),
    "cubic": cover([f"3|{v}" for v in "abcdef"], [], combinations("abcdef", 2)),
    "pairs": cover("abcdefghijklmnopqrst", [], combinations("abcdefghijklmnopqrst", 2)),
    "stripes": cover(
        [f"p{at}" for at in range(1100)],
        [f"s{at}" for at in range(1101)],
        [(f"p{at}", f"s{at}:{c}", f"s{at + 1}:{1 - c}") for at in range(1100) for c in (0, 1)],
    ),
}
CASES = [
    Case(f"change {10**30} --coins 1,5", 10**30 // 5 + 1, 10**30 // 5, refuses="list"),
    Case("change 1000000", 1333983445341383545001, 10_000),
    Case(f"change 3000 --supply 5 --coins {','.join(map(str, range(1, 71)))}", cost=46),
    Case("color ring --colors 3", 2**1200 + 2, 2),
    Case("color complete --colors 1500", comb(1500, 9) * factorial(9), 9),
    Case("color tangle --colors 5", cost=4, stops="best"),
    Case("cover cubic", 70),
    Case("cover pairs"),
    Case("cover stripes", 2),
    Case("cycles complete", sum(comb(9, k) * factorial(k - 1) for k in range(2, 10))),
    Case("cycles braid62"),
    Case("cycles braid63"),
    Case("cycles ring", 1),
    Case("lock --dials 1000 --positions 3 --clicks", 1),
    Case("lock --dials 40", stops="solve list"),
    Case("magic 4 --place 0,0=1", 416),
    Case("magic 5", refuses="sample", stops="solve list"),
    Case("magic 8 --distinct", refuses="sample", stops="solve list"),
    Case("maze --generate 230x230 --seed 1", 1, cost=...),
    Case("maze --generate 40x40 --loops 300 --seed 1", cost=...),
    Case("maze room", cost=138, refuses=SAMPLING),
    Case("polyomino 3x20 --distinct", 2),
    Case("polyomino 20x20 --repeat", stops="solve list"),
    Case("polyomino 8x8 --repeat --pieces domino", 12_988_816),
    Case("polyomino 8x8 --repeat --pieces domino --distinct"),
    Case("queens 12", 14_200),
    Case("queens 23", stops="list"),
    Case("queens 70 --place 3,5", stops="list"),
    Case("queens 33 --distinct", stops="list"),
    Case(f"sudoku {'.' * 81}"),
    Case(f"sudoku {'.' * 144}"),
    Case("tiles alike --match equal --all", factorial(36) * 4**36, stops="sample"),
    Case("tiles unlike --match equal", 1),
    Case("tour 8x8"),
    Case("tour 3x40 --moves knight --closed"),
    Case("tour 30x30 --moves rook --closed", stops="list"),
    Case("tour complete", factorial(9) // 2),
    Case("tour ring", 1200),
    Case("unscramble amidsummernight --max-words 16"),
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("puzzles")
    for name, text in FILES.items():
        (folder / name).write_text(text)
    return folder


def test_no_puzzle_is_left_out():
    assert {case.line.split()[0] for case in CASES} == set(PUZZLES)


@pytest.mark.parametrize("verb", KEYS)
@pytest.mark.parametrize("case", CASES, ids=lambda case: case.line[:48])
def test_a_verb_answers_or_says_why_not(cli, folder, monkeypatch, case, verb):
    monkeypatch.chdir(folder)
    refused = verb in case.refuses or (verb == "best" and case.cost is None)
    endless = verb in case.stops or (verb in SAMPLING and case.count is None)
    options = "--limit 2" * (verb == "list") + "--seed 1" * (verb in ("sample", "estimate"))
    # An estimate takes all the time that it is given, and it must outlast its trial count.
    hurried = 0.4 if verb == "estimate" else 0.1 if endless else None
    seconds = hurried if hurried and not refused else 60
    status, out, err = cli(f"{verb} {case.line} {options} --json --workers 1 --timeout {seconds}")
    assert "Traceback" not in err
    if refused:
        assert (status, out, err.count("\n")) == (2, "", 1)
        return
    assert status in ((0, 3) if endless or verb == "estimate" else (0,)), err
    if status == 3:
        return
    answers = [json.loads(line) for line in out.splitlines()]
    if verb == "list":
        assert len({*map(str, answers)}) == min(case.count or 2, 2)
        return
    [answer] = answers
    if verb == "count":
        assert answer["count"] == (case.count or answer["count"]) > 0
    elif verb == "best":
        assert answer["cost"] == (len(answer["solution"]) - 1 if case.cost is ... else case.cost)
    else:
        assert answer[KEYS[verb][0]] if KEYS[verb] else answer
