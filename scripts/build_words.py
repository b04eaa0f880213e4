"""Rebuilds the English word list from SCOWL, as Debian's package `scowl` installs it."""

import argparse
import gzip
import re
from pathlib import Path

from clew.puzzles.unscramble.words import ENGLISH, letters_of

LEVEL = 60  # the size that SCOWL recommends for a spelling checker
STRAY = re.compile(r"[^ai]|[^aiu]s")  # the names of letters, and their plurals


def words(folder):
    for file in folder.glob("*-words.*"):
        if file.stem in ("english-words", "american-words") and int(file.suffix[1:]) <= LEVEL:
            for word in file.read_text(encoding="utf-8").split():
                if word.isalpha() and word.islower() and not STRAY.fullmatch(word):
                    yield letters_of(word, keep_accents=False)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default="/usr/share/dict/scowl")
    folder = parser.parse_args().folder
    if not (found := set(words(folder))):
        parser.error(f"{folder} holds no SCOWL lists")
    text = "".join(f"{word}\n" for word in sorted(found | {"i"}))
    ENGLISH.write_bytes(gzip.compress(text.encode(), mtime=0))
    print(f"{len(text.split()):,} words in {ENGLISH}")


if __name__ == "__main__":
    main()
