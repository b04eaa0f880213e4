"""Word lists, and the letters that a text is made of."""

import functools
import gzip
import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterable
from itertools import dropwhile
from pathlib import Path
from typing import NamedTuple

from clew.puzzles.files import File, read_text
from clew.results import InputError

MAX_BYTES = 1 << 27
ENGLISH = Path(__file__).with_name("english.txt.gz")
# Marks on Latin and Greek letters only: in other scripts they make other letters.
ACCENTS = re.compile("(?<=[a-z\u03b1-\u03c9])[\u0300-\u036f]+")
NOTES = re.compile(r"#.*|/.*|```.*")  # a comment, or a Hunspell dictionary's flags
NUMBERS = re.compile(r"(?<![^\s,;])[-+]?\d[\d.]*([eE][-+]?\d+)?%?(?![^\s,;])")
SEPARATOR = re.compile(r"[,;|\t]")
QUOTES = re.compile(r"""(?<!\w)'([^'\s]+)'(?!\w)|":|["\[\]{}]""")  # as in JSON and Python lists
# A headword and its definition: set off by a separator, a dash or a colon, or by its capitals.
DEFINED = re.compile(
    r"[^\s\d,;|]+([|\t].*[^\W\d] [^\W\d]|[,;].*[^\W\d] [^\W\d][^,;]*$"
    r"|(:| +[-\u2013\u2014=]) +\w)|[A-Z]{2,}[ \t].*[a-z]"
)
MAX_HEADING = 20  # lines
MAX_ENTRY = 200  # characters that are enough to know a definition by
OTHER_COLUMNS = {"count", "frequency", "freq", "rank", "id", "pos", "type", "definition", "meaning"}


class Word(NamedTuple):
    letters: str
    text: str  # as the list spells it, with any accents and punctuation


class Lexicon:
    """Words in order of their letters, as one string that is quick to search and to copy. A line is
    a word's letters, followed by a space and its text if that differs."""

    def __init__(self, lines: str, shortest: int) -> None:
        self.lines, self.shortest = lines, max(shortest, 1)

    @property
    def alphabet(self) -> list[str]:
        return alphabet_of(self.lines)

    def matching(self, pattern: str) -> list[Word]:
        found = re.findall(f"\n({pattern})(?: (.*))?(?=\n)", self.lines)
        return [Word(key, text or key) for key, text in found if len(key) >= self.shortest]

    def spelled(self, letters: str) -> list[Word]:
        """The words with just these letters, in this order."""
        lines = split(self.lines)
        found = lines[bisect_left(lines, letters) : bisect_left(lines, letters + "!")]
        return [Word(letters, line.split()[-1]) for line in found if len(letters) >= self.shortest]

    def has_prefix(self, letters: str) -> bool:
        lines = split(self.lines)
        at = bisect_left(lines, letters)
        return at < len(lines) and lines[at].startswith(letters)


@functools.lru_cache(4)
def split(lines: str) -> list[str]:
    return lines.strip("\n").split("\n")


@functools.lru_cache(4)
def alphabet_of(lines: str) -> list[str]:
    return sorted(set(re.sub(" .*|\n", "", lines)))


def lexicon(words: Iterable[str] | None, keep_accents: bool, shortest: int) -> Lexicon:
    """The given words, or English. An entry of several words, such as a title, is left out."""
    if words is None:
        return Lexicon("\n" + gzip.decompress(ENGLISH.read_bytes()).decode(), shortest)
    texts = {unicodedata.normalize("NFC", word.strip().lower()) for word in words}
    pairs = ((letters_of(text, keep_accents), text) for text in texts if len(text.split()) == 1)
    lines = (key if key == text else f"{key} {text}" for key, text in pairs if is_word(key))
    return Lexicon("\n".join(["", *sorted(lines), ""]), shortest)


def is_word(letters: str) -> bool:
    return letters.isalpha() or (bool(letters) and not any(map(str.isdigit, letters)))


def letters_of(text: str, keep_accents: bool) -> str:
    """The letters and digits of a text, whatever their case."""
    text = text.casefold()
    if text.isascii() and text.isalpha():
        return text
    text = unicodedata.normalize("NFKD", text).casefold()
    text = unicodedata.normalize("NFC", text if keep_accents else ACCENTS.sub("", text))
    return "".join(c for c in text if unicodedata.category(c)[0] in "LMN")


def read_words(file: File) -> list[str]:
    """One word a line, lists of them, or a table with a column of them."""
    text = NOTES.sub("", "\n".join(read_text(file, MAX_BYTES).splitlines()))
    text = QUOTES.sub(r"\1", text)
    lines = [line for line in text.split("\n") if line.strip()]
    entries = named_column(lines) or headwords(lines) or every_field(lines)
    if not any(character.isalpha() for entry in entries for character in entry):
        raise InputError(f"{file} holds no words")
    return entries


def named_column(lines: list[str]) -> list[str]:
    for at, line in enumerate(lines[:MAX_HEADING]):
        names = [name.strip().lower() for name in SEPARATOR.split(line)]
        heads_table = names[0] == "word" and len(names) == 2 and at == 0 < len(lines) - 1
        if "word" in names and (heads_table or OTHER_COLUMNS.intersection(names)):
            column = names.index("word")
            rows = map(SEPARATOR.split, lines[at + 1 :])
            return [fields[column] for fields in rows if column < len(fields)]
    return []


def headwords(lines: list[str]) -> list[str]:
    """The first word of each line, where most lines go on to define it."""
    sample = lines[: 5 * MAX_HEADING]
    if not 2 * sum(map(is_defined, sample)) > len(sample) > 1:
        return []
    rest = dropwhile(lambda line: " " in line.strip() and not is_defined(line), lines)  # a title
    return [re.split(r"[\s,;|:]", line.strip(), maxsplit=1)[0] for line in rest]


def is_defined(line: str) -> bool:
    return bool(DEFINED.match(line.strip()[:MAX_ENTRY]))


def every_field(lines: list[str]) -> list[str]:
    """Leaves out numbers, such as frequencies, and the heading of a table that has them."""
    numbered = [bool(NUMBERS.search(line)) for line in lines[: 5 * MAX_HEADING]]
    if 2 * sum(numbered) > len(numbered):
        lines = lines[numbered.index(True) :]
    rows = NUMBERS.sub("", "\n".join(lines)).split("\n")
    rows = [row.strip(" ,;\t") for row in rows]
    spaced = sum(" " in row and not SEPARATOR.search(row) for row in rows)
    text = ",".join(rows)
    fields = SEPARATOR.split(text.replace(" ", ",") if 2 * spaced >= len(rows) else text)
    return [*filter(None, map(str.strip, fields))]
