"""Magic squares and anagrams against other programs.

Peers: `an` is Debian's anagram finder, and `magic5` any program that prints the number of distinct
magic squares of order 5. The count of order 5 takes minutes, so name it to run it: `magic`.
"""

import gzip
import shlex
import subprocess
import tempfile
from functools import partial
from pathlib import Path

from harness import CLEW, Table, arguments, c_program, command, peer

import clew
from clew.puzzles import Unscramble
from clew.puzzles.unscramble.words import ENGLISH

TEXTS = ["computer sciences", "a midsummer knight", "quiet library hour"]  # of 16 letters each


def phrases(text):
    return sum(1 for _ in clew.solutions(Unscramble(text, max_words=None), workers=1))


def lines_printed(*words):
    return subprocess.run(words, check=True, capture_output=True).stdout.count(b"\n")


def main():
    options = arguments(__doc__)
    table = Table(options)
    with tempfile.TemporaryDirectory() as folder:
        (words := Path(folder, "words")).write_bytes(gzip.decompress(ENGLISH.read_bytes()))
        for text in TEXTS if "an" in options.peers else []:
            an = partial(lines_printed, *shlex.split(options.peers["an"]), "-d", words, text)
            table.row(f"All phrases of {text!r}, in process", partial(phrases, text), "an", an)
    if "magic" in options.only:
        name = "`count magic 5 --distinct`"
        ours = command(*CLEW, "count", "magic", 5, "--distinct", "--workers", 1)
        assert ours() == "275305224"  # the published count
        table.row(name, ours, "magic5", peer(options, "magic5"))
        with c_program("baselines.c") as c:
            table.row(name, ours, "C, 16 queens", command(c, "Queens", 16), same_answer=False)


if __name__ == "__main__":
    main()
