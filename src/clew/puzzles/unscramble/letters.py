"""Anagrams, a letter at a time."""

from __future__ import annotations

import functools
from collections.abc import Iterable

from clew.models.sets import settled
from clew.problem import Path, Problem
from clew.puzzles.unscramble.words import Word, letters_of, lexicon
from clew.results import InputError
from clew.scene import Cell, Color, Grid

MAX_LETTERS = 100
BLANK = "?"
Spelling = tuple[tuple[Word, ...], str, str]  # the words so far, the one begun, the letters left


class Unscramble(Problem):
    """Rearrange all the letters into a word, or into a phrase of up to `max_words` words.

    A ? stands for any letter. Case, spaces and punctuation do not count, and neither do accents
    without `keep_accents`. Each phrase comes once, with its words in alphabetical order. `words`
    replaces the English list, and `max_words=None` sets no limit.

    >>> import clew
    >>> list(clew.solutions(Unscramble("ptos")))
    ['opts', 'post', 'pots', 'spot', 'stop', 'tops']
    >>> clew.solve(Unscramble("Dormitory", max_words=2, words=["room", "dirty"]))
    'dirty room'
    """

    def __init__(
        self,
        letters: str = "ptos",
        *,
        words: Iterable[str] | None = None,
        max_words: int | None = 1,
        min_length: int = 1,
        keep_accents: bool = False,
    ) -> None:
        self.rack = rack_of(letters, keep_accents)
        if max_words is not None and max_words < 1:
            raise InputError(f"a phrase must be allowed at least 1 word, not {max_words}")
        if isinstance(words, str):
            raise InputError("words must be a list of words: read a file with read_words(file)")
        self.max_words = min(max_words or MAX_LETTERS, len(self.rack))
        self.words = lexicon(words if words is None else settled(words), keep_accents, min_length)

    def start(self) -> Spelling:
        return (), "", self.rack

    def choices(self, state: Spelling) -> Iterable[str | Word]:
        """Any letter that is left, or the end of a word."""
        _, begun, left = state
        letters = self.words.alphabet if BLANK in left else sorted(set(left))
        return [*self.words.spelled(begun), *letters]

    def allows(self, state: Spelling, choice: str | Word) -> bool:
        done, begun, left = state
        if isinstance(choice, str):
            return self.words.has_prefix(begun + choice)
        in_order = not done or done[-1] <= choice
        return in_order and (not left or len(done) + 1 < self.max_words)

    def extend(self, state: Spelling, choice: str | Word) -> Spelling:
        done, begun, left = state
        if isinstance(choice, str):
            return done, begun + choice, left.replace(choice if choice in left else BLANK, "", 1)
        return (*done, choice), "", left

    def is_solution(self, state: Spelling) -> bool:
        _, begun, left = state
        return not begun and not left

    def solution(self, path: Path) -> str:
        return " ".join(sorted(choice.text for choice in path if isinstance(choice, Word)))

    def label(self, path: Path) -> str:
        return f"[{path[-1].text}]" if isinstance(path[-1], Word) else str(path[-1])

    def picture(self, path: Path) -> Grid:
        done, begun, left = functools.reduce(self.extend, path, self.start())
        return draw(self.rack, [*(word.letters for word in done), begun], left)

    def for_verb(self, verb: str) -> Problem:
        from clew.puzzles.unscramble.phrases import WordByWord

        return (
            WordByWord(self.rack, self.words, self.max_words) if type(self) is Unscramble else self
        )

    def ladder(self) -> dict[str, Problem]:
        return {
            "every arrangement": EveryArrangement(self),
            "pruned by prefix": LetterByLetter(self),
            "word by word": self.for_verb("count"),
        }


class LetterByLetter(Unscramble):
    """The plain search, whatever the verb."""

    def __init__(self, puzzle: Unscramble) -> None:
        self.rack, self.words, self.max_words = puzzle.rack, puzzle.words, puzzle.max_words


class EveryArrangement(LetterByLetter):
    """Brute force: go on with letters that begin no word."""

    def allows(self, state: Spelling, choice: str | Word) -> bool:
        return isinstance(choice, str) or super().allows(state, choice)


class Rack(Grid):
    def text(self) -> str:
        """A finished anagram reads best as plain words."""
        return super().text() if self.rows > 1 else ""


def draw(rack: str, words: list[str], left: str) -> Grid:
    """The words so far, over the letters that are left."""
    line = " ".join(filter(None, words))
    labels = {(0, at): letter for at, letter in enumerate(line)}
    colors: dict[Cell, Color] = {
        cell: "visited" if letter in rack else "given"
        for cell, letter in labels.items()
        if letter != " "
    }
    labels |= {(1, at): letter for at, letter in enumerate(left)}
    return Rack(2 if left else 1, len(line) + len(left), labels, colors)


def rack_of(text: str, keep_accents: bool) -> str:
    """The letters of a text in order, with its blanks."""
    if len(text) > 10 * MAX_LETTERS:
        raise InputError(f"the text is over the limit of {MAX_LETTERS} letters")
    rack = "".join(sorted(letters_of(text, keep_accents))).strip() + BLANK * text.count(BLANK)
    if not 1 <= len(rack) <= MAX_LETTERS:
        raise InputError(f"there must be from 1 to {MAX_LETTERS} letters, not {len(rack)}")
    if stray := next((c for c in rack + text if c.isdigit() or c in "_*"), None):
        raise InputError(f"{stray} is not a letter; write ? for a blank")
    return rack
