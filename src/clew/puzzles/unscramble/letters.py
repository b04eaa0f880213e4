"""`Unscramble`, and its table of methods."""

import functools
from collections import Counter
from collections.abc import Iterable

from clew import Grid, InputError, Method, Portfolio
from clew.models.sets import settled
from clew.problem import Path
from clew.puzzles.unscramble.phrases import WordByWord, usable
from clew.puzzles.unscramble.plain import Anagrams, State
from clew.puzzles.unscramble.prefixes import EveryArrangement, LetterByLetter
from clew.puzzles.unscramble.rack import BLANK, MAX_LETTERS, draw, in_words, rack_of
from clew.puzzles.unscramble.words import lexicon

MOST_SHOWN = 300  # words, for which the explorer shows the plain search


class Unscramble(LetterByLetter, Portfolio):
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

    checkpoint_version = 1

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

    def methods(self) -> list[Method]:
        return [
            Method("plain", ShortPhrases, compared=False),
            Method("plain", NearMisses, (), shown=lambda p, _: is_short(p), compared=False),
            Method("every arrangement", lambda p: EveryArrangement(p.rack, p.words, p.max_words)),
            Method("pruned by prefix", lambda p: LetterByLetter(p.rack, p.words, p.max_words)),
            Method(
                "word by word",
                lambda p: WordByWord(p.rack, p.words, p.max_words),
                chosen=lambda p, verb: True,
            ),
        ]


class ShortPhrases(Anagrams):
    """The hooks of `plain.py`, with blanks, accents, pictures and a limit on the words."""

    def __init__(self, puzzle: Unscramble) -> None:
        self.rack, self.max_words = puzzle.rack, puzzle.max_words
        have, blanks = Counter(self.rack.replace(BLANK, "")), self.rack.count(BLANK)
        words = usable(puzzle.words, have, blanks, whole=self.max_words == 1)
        self.spellings = {word.text: word.letters for word in words}
        super().__init__(self.rack, [*self.spellings])

    def choices(self, state: State) -> list[str]:
        return super().choices(state) if len(state[0]) < self.max_words else []

    def spend(self, left: Counter[str], word: str) -> Counter[str]:
        """A blank pays for each letter that has run out."""
        letters = Counter(self.spellings[word])
        missing = letters - left
        return super().spend(left, "".join((letters & left).elements()) + BLANK * missing.total())

    def solution(self, path: Path) -> str:
        return " ".join(path)

    def picture(self, path: Path) -> Grid:
        words, left = [self.spellings[word] for word in path], self.left_after(path)
        grid = draw(self.rack, words)
        if min(left.values()) < 0:
            lacking = Counter(words[-1]) - self.left_after(path[:-1])
            grid = draw(self.rack, words[:-1], words[-1])
            grid.caption = f"It needs more letters than are left: {' '.join(lacking.elements())}."
        elif len(path) == self.max_words:
            grid.ending = "No more words are allowed, and letters are left over."
        return grid

    def state_label(self, path: Path) -> str:
        return in_words([*path], "".join(self.left_after(path).elements()))

    def left_after(self, path: Path) -> Counter[str]:
        return functools.reduce(self.spend, path, Counter(self.rack))


class NearMisses(ShortPhrases):
    """For the explorer: it also offers the words that need one of the letters too often."""

    def __init__(self, puzzle: Unscramble) -> None:
        super().__init__(puzzle)
        if self.max_words == 1 and not self.rack.count(BLANK):
            near = puzzle.words.matching(f"[{self.rack}]{{{len(self.rack)}}}")
            self.spellings = {word.text: word.letters for word in near}
            self.words = sorted(self.spellings)


def is_short(puzzle: Unscramble) -> bool:
    return len(NearMisses(puzzle).words) <= MOST_SHOWN
