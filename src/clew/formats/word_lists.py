"""Reads a word list: a word to a line, runs of words, a table with a column of them, or JSON."""

import json
import re
from contextlib import suppress
from itertools import islice
from typing import Any

from clew.formats.files import File, line_error, read_text
from clew.formats.rows import MAX_TITLE, SPACE, lines_of, separator_of, split, split_all
from clew.results import InputError

MAX_BYTES = 1 << 27
SAMPLE = 200  # lines that show a list's layout
WIDEST = 4  # columns of words. More on a line are a run of words, and no table
COMMENT = re.compile(r"^\s*+#.*")
NOTE = re.compile(r"[#/].*|\([^()\n]*\)")  # a comment, Hunspell's flags, or an aside
# A comment, a heading with a colon or a rule under it, a bullet, or the name of a list
LEAD = re.compile(r"\n(?:[%;] .*|.*:(?=\n)|.*(?=\n[-=]{3,}\n)|[-*•] |\d+[.)] |\w+ ?= ?(?=[\[{]))")
QUOTES = re.compile(r"""["\[\]{}]|'(?<!\w')([^'\s]+)'(?!\w)""")
NUMBER = re.compile(r"[-+]?\d[\d.,]*([eE][-+]?\d+)?%?")
SEPARATOR = re.compile(r"[,;|\t]")
# A headword and its definition: set off by a separator, a dash or a colon, or by its capitals.
DEFINED = re.compile(
    r"[^\s\d,;|]+([|\t].*[^\W\d] [^\W\d]|[,;].*[^\W\d] [^\W\d][^,;]*$"
    r"|(:| +[-\u2013\u2014=]) +\w)|[A-Z]{2,}([ \t].*[a-z]|  )"
)
WORD_COLUMN = re.compile(r"(head)?words?|lemma|term", re.IGNORECASE)
OTHER_COLUMN = re.compile(r"count|freq.*|rank|id|pos|tags?|type|definition|meaning", re.IGNORECASE)
TAG = re.compile(r"(noun|verb|adj(ective)?|adv(erb)?|prep|pron|conj|det|[nvmf]|NN\w?|VB\w?|JJ)\.?")


def read_words(file: File) -> list[str]:
    """The words in a file, in its order."""
    text = read_text(file, MAX_BYTES)
    words = None
    if text.lstrip().startswith(("[", "{")):
        with suppress(ValueError, RecursionError):  # Python's lists are read as runs of words
            words = from_json(json.loads(text))
    if words is None and not (words := below_header(file, text)):
        if any(mark in text for mark in "#/(%;:-=*•.)'\"[]{}"):  # most lists have none
            text = QUOTES.sub(r"\1", LEAD.sub("\n", NOTE.sub("", f"\n{text}\n"))[1:])
        words = from_lines(file, without_total(without_title(text)).split("\n"))
    if not any(character.isalpha() for word in words for character in word):
        raise InputError(f"{file} holds no words")
    return words


def without_title(text: str) -> str:
    """A capitalized word, set apart above words in small letters."""
    title = re.match(r"\s*(\w+)\n\s*\n(?=(\S.*\n\S.*))", text[:1000])
    return (
        text.replace(title[1], "", 1)
        if title and title[1].istitle() and title[2].islower()
        else text
    )


def without_total(text: str) -> str:
    """A last row that adds up the others. With any other number, `total` is a word."""
    above, _, last = (text := text.rstrip()).rpartition("\n")
    if total := re.fullmatch(r"\W*(?:total|sum)s?\W+(\d{1,18})\W*", last, re.IGNORECASE):
        counts = re.findall(r"\b(\d{1,18})[^\w\n]*$", above, re.MULTILINE)
        return above if sum(map(int, counts)) == int(total[1]) else text
    return text


def from_json(data: Any) -> list[str]:
    """A list of words or of records with a `word`, alone or under one key; or words as keys."""
    if isinstance(data, dict):
        lists = [value for value in data.values() if isinstance(value, list)]
        return from_json(lists[0]) if len(lists) == 1 and len(data) < WIDEST else [*data]
    words = (entry.get("word") if isinstance(entry, dict) else entry for entry in data)
    firsts = (word[0] if word and isinstance(word, list) else word for word in words)
    return [word for word in firsts if isinstance(word, str)]


def from_lines(file: File, lines: list[str]) -> list[str]:
    """The layout is that of the first lines that are not empty."""
    filled = ((at, line.strip()[:1000]) for at, line in enumerate(lines) if line.strip(" ,;|\t"))
    if not (sample := dict(islice(filled, SAMPLE))):
        return []
    defined = [at for at, line in sample.items() if DEFINED.match(line[:200])]
    if 2 * len(defined) > len(sample) > 1:
        first = next(at for at, line in sample.items() if at == defined[0] or " " not in line)
        return [re.split(r"[\s,;|:]", line.strip(), maxsplit=1)[0] for line in lines[first:]]
    spaced = [line for line in sample.values() if " " in line and not SEPARATOR.search(line)]
    gap = re.compile(r"[\s,;|]") if 2 * len(spaced) >= len(sample) else SEPARATOR
    numbered = [at for at, line in sample.items() if any(map(is_number, gap.split(line)))]
    if has_numbers := 2 * len(numbered) > len(sample):  # so a row without any is a heading
        sample = {at: sample[at] for at in numbered}
    first, rows = min(sample), {at: words_in(line, gap) for at, line in sample.items()}
    if is_table(file, rows, has_numbers):
        width = len([*rows.values()][len(rows) // 2])
        first = next(at for at, row in rows.items() if len(row) == width)
        return [word for line in lines[first:] for word in words_in(line, gap)[:1]]
    if (top := sample[first]).lower() in ("word", "words"):
        if not (top[0].isupper() and "".join([*sample.values()][1:2]).islower()):
            cause = f"is {top!r} a heading? If so put # before it; if not, move it down"
            raise line_error(file, first + 1, cause)
        first += 1
    return gap.split(",".join(lines[first:]))


def is_number(field: str) -> bool:
    return bool(NUMBER.fullmatch(field.strip()))


def words_in(line: str, gap: re.Pattern[str]) -> list[str]:
    return [field for field in map(str.strip, gap.split(line)) if field and not is_number(field)]


def below_header(file: File, text: str) -> list[str]:
    """The column that a header names `word`."""
    for rank, (at, line) in enumerate(lines_of(text[:10_000], COMMENT)[:-1][:MAX_TITLE]):
        separator = separator_of([line])
        names = split(file, at, line.replace('"', "").replace("'", ""), separator)
        named = [column for column, name in enumerate(names) if WORD_COLUMN.fullmatch(name)]
        pair = separator != SPACE and rank == 0 and 1 < len([*filter(None, names)]) <= WIDEST
        if named and (pair or any(map(OTHER_COLUMN.fullmatch, names))):
            lines = lines_of(without_total(text), COMMENT)
            rows, column = split_all(file, lines[rank + 1 :], separator), named[0]
            words = "\n".join(cells[column] for cells in rows if column < len(cells))
            return NOTE.sub("", words).split("\n")
    return []


def is_table(file: File, rows: dict[int, list[str]], has_numbers: bool) -> bool:
    """Whether only the first word of a row counts, as tags after it show. Even columns of other
    words could be more of the list or notes on it."""
    long = {at: row for at, row in rows.items() if len(row) > 1}
    if 2 * len(long) <= len(rows) or len(long) < 2:
        return False
    widths = sorted(map(len, long.values()))
    if (width := widths[len(widths) // 2]) > WIDEST and not has_numbers:
        return False
    first, *others = zip(*(row for row in long.values() if len(row) == width), strict=True)
    if any(map(are_tags, others)) and not are_tags(first):
        return True
    if has_numbers or 4 * len(first) >= 3 * len(rows):
        at, row = next(pair for pair in long.items() if len(pair[1]) == width)
        cause = f"is {row[1]!r} a word, or a note on {row[0]!r}? Write a word to a line, or put "
        raise line_error(file, at + 1, cause + "a header such as word,tag above the columns")
    return False


def are_tags(column: tuple[str, ...]) -> bool:
    """Parts of speech, or a few values over and over."""
    known = sum(bool(TAG.fullmatch(field) or TAG.fullmatch(field.lower())) for field in column)
    return 2 * known > len(column) or 2 * len(set(column)) < len(column)
