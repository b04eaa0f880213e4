"""Magic squares, anagrams and sudokus against other programs.

`--peer an=COMMAND` is Debian's anagram finder. `--peer tdoku=FOLDER` names the folder that has
tdoku's include/ and, in build/ or lib/, its static library. The rows for `top95` need CLEW_CORPUS.
"""

import gzip
import random
from itertools import islice

from harness import (
    CLEW,
    SPECIAL,
    Run,
    Table,
    arguments,
    call,
    command,
    corpus,
    is_installed,
    our_model,
    peer,
    print_row,
    race,
    require_same,
    saved,
)

import clew
from clew.puzzles import Unscramble
from clew.puzzles.sudoku import read_sudokus, solve_sudokus
from clew.puzzles.unscramble.words import ENGLISH

MAGIC_SQUARES_OF_ORDER_5 = 275_305_224  # the published count
TEXTS = ["computer sciences", "a midsummer knight", "quiet library hour"]  # of 16 letters each
HARDEST = [  # Golden Nugget, Easter Monster, Platinum Blonde, and Inkala's of 2012
    ".......39.....1..5..3.5.8....8.9...6.7...2...1..4.......9.8..5..2....6..4..7.....",
    "1.......2.9.4...5...6...7...5.9.3.......7.......85..4.7.....6...3...9.8...2.....1",
    ".......12........3..23..4....18....5.6..7.8.......9.....85.....9...4.5..47...6...",
    "8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4..",
]


def phrases(text):
    return [*clew.solutions(Unscramble(text, max_words=None), workers=1)]


def in_order(phrases):
    return sorted(" ".join(sorted(phrase.split())) for phrase in phrases)


def phrases_printed(text):
    return in_order(text.splitlines())


def anagram_rows(table):
    an = peer(table.options, "an")
    words = saved("words", gzip.decompress(ENGLISH.read_bytes()).decode())
    for text in TEXTS:
        ours = call(phrases, text, parse=in_order)
        theirs = command(*an, "-d", words, text, parse=phrases_printed)
        rival = "`an`, also loading words and printing"
        table.row(f'All anagrams of "{text}"', SPECIAL, ours, rival, theirs)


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


def unique_solutions_printed(text):
    return [line.split()[0] for line in text.splitlines() if line.split()[1:] == ["unique"]]


def unique_by_xcover(file):
    import xcover

    places = [(r, c, r // 3 * 3 + c // 3) for r in range(9) for c in range(9)]
    options = [
        {
            str(n + 1): [9 * r + c, 81 + 9 * r + n, 162 + 9 * c + n, 243 + 9 * b + n]
            for n in range(9)
        }
        for r, c, b in places
    ]
    grids = []
    for line in file.read_text().split():
        cells = zip(options, line, strict=True)
        allowed = [(n, row) for own, cell in cells for n, row in own.items() if cell in (n, ".")]
        covers = [*map(sorted, islice(xcover.covers([row for _, row in allowed]), 2))]
        if len(covers) == 1:
            grids.append("".join(allowed[at][0] for at in covers[0]))
    return grids


def sudoku_rows(table):
    tdoku, dice = our_model(table.options, "tdoku"), random.Random(1)
    file = saved("sudokus.txt", "".join(disguised(one, dice) + "\n" for one in HARDEST * 500))
    name = "2,000 very hard sudokus, proved unique"
    theirs = command(tdoku, file, parse=str.split)
    table.row(name, SPECIAL, call(unique_solutions, file), "tdoku", theirs)
    words = [*CLEW, "solve", "sudoku", file, "--no-draw", "--workers", 1]
    ours = command(*words, parse=unique_solutions_printed)
    table.row(f"{name}, whole process", SPECIAL, ours, "tdoku", theirs)

    name = "The `top95` sudokus, proved unique"
    if table.wants(name) and (folder := corpus()):
        file = folder / "sudoku/top95.txt"
        ours = call(unique_solutions, file)
        table.row(name, SPECIAL, ours, "tdoku", command(tdoku, file, parse=str.split))
        if is_installed("xcover"):
            theirs = call(unique_by_xcover, file).warm()
            table.row(name, SPECIAL, ours, "xcover, building a cover for each", theirs)


def magic_row(table):
    if table.wants(name := "Distinct 5x5 magic squares, whole process"):
        ours = command(*CLEW, "count", "magic", 5, "--distinct", "--workers", 1)
        [run] = race(name, table.options, ours.warm())
        require_same(name, run, Run(MAGIC_SQUARES_OF_ORDER_5, 0))
        print_row(name, SPECIAL, "None; the count is the published one", run, "", "")


def main():
    table = Table(arguments(__doc__))
    anagram_rows(table)
    sudoku_rows(table)
    magic_row(table)


if __name__ == "__main__":
    main()
