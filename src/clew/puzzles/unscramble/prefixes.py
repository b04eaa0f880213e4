"""Anagrams a letter at a time, pruned where no word begins that way."""

import functools
from collections.abc import Iterable

from clew import Grid, Problem
from clew.problem import Path
from clew.puzzles.unscramble.rack import BLANK, draw, in_words
from clew.puzzles.unscramble.words import Lexicon, Word

Spelling = tuple[tuple[Word, ...], str, str]  # the words so far, the one begun, the letters left


class LetterByLetter(Problem):
    """A choice is a letter, or the word that the latest letters have spelled."""

    def __init__(self, rack: str, words: Lexicon, max_words: int) -> None:
        self.rack, self.words, self.max_words = rack, words, max_words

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
        grid = draw(self.rack, [*(word.letters for word in done), begun])
        if begun and not self.words.has_prefix(begun):
            grid.caption = f'No word begins with "{begun}".'
        elif not begun and [*done] != sorted(done):
            grid.caption = "A phrase is found with its words in alphabetical order."
        elif not begun and left and len(done) == self.max_words:
            grid.caption = "That is the last word allowed, and letters are left over."
        return grid

    def state_label(self, path: Path) -> str:
        done, begun, left = functools.reduce(self.extend, path, self.start())
        return in_words([*(word.text for word in done), begun], left)


class EveryArrangement(LetterByLetter):
    """Brute force: go on with letters that begin no word."""

    def allows(self, state: Spelling, choice: str | Word) -> bool:
        return isinstance(choice, str) or super().allows(state, choice)
