"""A list of words to search, and the letters that a text is made of."""

import functools
import gzip
import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

ENGLISH = Path(__file__).with_name("english.txt.gz")
# Marks on Latin and Greek letters only: in other scripts they make other letters.
ACCENTS = re.compile("[\u0300-\u036f](?<=[a-z\u03b1-\u03c9].)[\u0300-\u036f]*")


class Word(NamedTuple):
    """An entry of a word list."""

    letters: str
    text: str  # as the list spells it, with any accents and punctuation


class Lexicon:
    """Words as one string, which is quick to search and to copy. A line is a word's letters,
    followed by a space and its text if that differs."""

    def __init__(self, lines: str, shortest: int) -> None:
        self.lines, self.shortest = lines, max(shortest, 1)

    @property
    def alphabet(self) -> list[str]:
        return alphabet_of(self.lines)

    def matching(self, pattern: str) -> list[Word]:
        """The words whose letters match a regular expression."""
        found = dict.fromkeys(re.findall(f"\n({pattern})(?: (.*))?(?=\n)", self.lines))
        return [Word(key, text or key) for key, text in found if len(key) >= self.shortest]

    def spelled(self, letters: str) -> list[Word]:
        """The words with just these letters, in this order."""
        lines = in_order(self.lines)
        found = lines[bisect_left(lines, letters) : bisect_left(lines, letters + "!")]
        return [Word(letters, line.split()[-1]) for line in found if len(letters) >= self.shortest]

    def has_prefix(self, letters: str) -> bool:
        lines = in_order(self.lines)
        at = bisect_left(lines, letters)
        return at < len(lines) and lines[at].startswith(letters)


@functools.lru_cache(4)
def in_order(lines: str) -> list[str]:
    return sorted({*lines.strip("\n").split("\n")})


@functools.lru_cache(4)
def alphabet_of(lines: str) -> list[str]:
    return sorted(set(re.sub(" .*|\n", "", lines)))


def lexicon(words: Iterable[str] | None, keep_accents: bool, shortest: int) -> Lexicon:
    """The given words, or English. An entry of several words, such as a title, is left out."""
    if words is None:
        return Lexicon("\n" + gzip.decompress(ENGLISH.read_bytes()).decode(), shortest)
    # All words go through each step as one text, which is many times faster than one by one.
    single = [word for word in map(str.strip, words) if word.isalpha() or len(word.split()) == 1]
    texts = unicodedata.normalize("NFC", "\n".join(single).lower())
    keys = letters_of(texts, keep_accents)
    pairs = zip(keys.split("\n"), texts.split("\n"), strict=True)
    lines = [k if k == text else f"{k} {text}" for k, text in pairs if k.isalpha() or is_word(k)]
    return Lexicon("\n".join(["", *lines, ""]), shortest)


def is_word(letters: str) -> bool:
    return bool(letters) and not any(map(str.isdigit, letters))


def letters_of(text: str, keep_accents: bool) -> str:
    """The letters and digits of each line of a text, whatever their case."""
    text = unicodedata.normalize("NFKD", text.casefold()).casefold()
    text = unicodedata.normalize("NFC", text if keep_accents else ACCENTS.sub("", text))
    for other in {*re.sub("[a-z\n]+", "", text)}:
        if unicodedata.category(other)[0] not in "LMN":
            text = text.replace(other, "")
    return text
