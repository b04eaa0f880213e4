"""Magic squares, anagrams and sudokus against other programs.

Peers: `an` is Debian's anagram finder, and `magic5` any program that prints the number of distinct
magic squares of order 5. The count of order 5 takes minutes, so name it to run it: `magic`.
`tdoku` takes a file of sudokus, and prints each one's solution after proving it unique.
"""

import gzip
import random
import re
import shlex
import subprocess
import tempfile
from functools import partial
from pathlib import Path

from harness import CLEW, Table, arguments, c_program, command, peer

import clew
from clew.puzzles import Unscramble
from clew.puzzles.sudoku import read_sudokus, solve_sudokus
from clew.puzzles.unscramble.words import ENGLISH

TEXTS = ["computer sciences", "a midsummer knight", "quiet library hour"]  # of 16 letters each
HARDEST = [  # Golden Nugget, Easter Monster, Platinum Blonde, and Inkala's of 2012
    ".......39.....1..5..3.5.8....8.9...6.7...2...1..4.......9.8..5..2....6..4..7.....",
    "1.......2.9.4...5...6...7...5.9.3.......7.......85..4.7.....6...3...9.8...2.....1",
    ".......12........3..23..4....18....5.6..7.8.......9.....85.....9...4.5..47...6...",
    "8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4..",
]


def phrases(text):
    return sum(1 for _ in clew.solutions(Unscramble(text, max_words=None), workers=1))


def lines_printed(*words):
    return subprocess.run(words, check=True, capture_output=True).stdout.count(b"\n")


def disguised(sudoku, dice):
    """The same puzzle, with its rows, columns and digits shuffled, and perhaps transposed."""
    rows, columns = (
        [3 * band + at for band in dice.sample(range(3), 3) for at in dice.sample(range(3), 3)]
        for _ in range(2)
    )
    down, across = dice.sample([9, 1], 2)
    line = "".join(sudoku[down * r + across * c] for r in rows for c in columns)
    return line.translate(str.maketrans("123456789", "".join(dice.sample("123456789", 9))))


def unique_solutions(file):
    return [found.solution for found in solve_sudokus(read_sudokus(file), 1) if found.unique]


def grids_printed(rival):
    return rival and (lambda: re.findall("[1-9]{81}", rival()))


def sudoku_rows(table, options, folder):
    dice, file = random.Random(1), Path(folder, "sudokus.txt")
    file.write_text("".join(disguised(sudoku, dice) + "\n" for sudoku in HARDEST * 500))
    name = "2,000 very hard sudokus, proved unique"
    tdoku = grids_printed(peer(options, "tdoku", file))
    table.row(f"{name}, in process", partial(unique_solutions, file), "tdoku", tdoku)
    ours = command(*CLEW, "solve", "sudoku", file, "--no-draw", "--workers", 1)
    table.row(f"{name}, whole process", grids_printed(ours), "tdoku", tdoku)


def main():
    options = arguments(__doc__)
    table = Table(options)
    with tempfile.TemporaryDirectory() as folder:
        (words := Path(folder, "words")).write_bytes(gzip.decompress(ENGLISH.read_bytes()))
        for text in TEXTS if "an" in options.peers else []:
            an = partial(lines_printed, *shlex.split(options.peers["an"]), "-d", words, text)
            table.row(f"All phrases of {text!r}, in process", partial(phrases, text), "an", an)
        sudoku_rows(table, options, folder)
    if "magic" in options.only:
        name = "`count magic 5 --distinct`"
        ours = command(*CLEW, "count", "magic", 5, "--distinct", "--workers", 1)
        assert ours() == "275305224"  # the published count
        table.row(name, ours, "magic5", peer(options, "magic5"))
        with c_program("baselines.c") as c:
            table.row(name, ours, "C, 16 queens", command(c, "Queens", 16), same_answer=False)


if __name__ == "__main__":
    main()
