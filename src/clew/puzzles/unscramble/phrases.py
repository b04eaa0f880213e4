"""Anagrams a word at a time, always spending the rarest letter that is left."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable
from itertools import chain

from clew import Grid, Trusted
from clew.problem import Path, Shared
from clew.puzzles.unscramble.rack import BLANK, draw
from clew.puzzles.unscramble.words import Lexicon, Word

# The letters left, the first word to try, and how many more words and letters there may be.
State = tuple[int, int, int, int]


class WordByWord(Trusted, Shared):
    """A bag of letters is one number, with a field that counts each letter, the rarest lowest. The
    top bit of each field is a guard: a subtraction clears it if that letter runs out.

    Words are sorted by their rarest letter and then longest first, and a phrase takes them in that
    order. So the next word lies in a short range, among those for the rarest letter left.
    """

    merge = True

    def __init__(self, rack: str, lexicon: Lexicon, max_words: int) -> None:
        self.rack, self.max_words, self.blanks = rack, max_words, rack.count(BLANK)
        have = Counter(rack.replace(BLANK, ""))
        words = usable(lexicon, have, self.blanks, whole=max_words == 1)
        uses = Counter(chain.from_iterable(set(word.letters) for word in words))
        letters = sorted(have, key=uses.__getitem__)
        self.width = max(have.values(), default=0).bit_length() + 1
        ones = {letter: 1 << self.width * rank for rank, letter in enumerate(letters)}
        self.ones = sum(ones.values())
        self.guards = self.ones << self.width - 1
        self.full = sum(have[letter] * one for letter, one in ones.items())

        def bag(word: Word) -> int:
            if not self.blanks:
                return sum(map(ones.__getitem__, word.letters))
            return sum(min(word.letters.count(c), have[c]) * one for c, one in ones.items())

        rows = sorted((self.rarest(b := bag(w)), -len(w.letters), w, b) for w in words)
        self.letters = [word.letters for _, _, word, _ in rows]
        self.texts = [word.text for _, _, word, _ in rows]
        self.bags = [b for _, _, _, b in rows]
        self.lengths = [*map(len, self.letters)]
        # By a letter's rank and a length, where its words of at most that length start.
        self.starts = [
            [bisect_left(rows, (rank, -length)) for length in range(len(rack) + 1)]
            for rank in range(len(letters) + 1)
        ]

    def rarest(self, bag: int) -> int:
        """The rank of the rarest letter in a bag; for an empty bag, one past the last."""
        bag |= 1 << self.guards.bit_length()
        return ((bag & -bag).bit_length() - 1) // self.width

    def start(self) -> State:
        return self.full, 0, self.max_words, len(self.rack)

    def choices(self, state: State) -> Iterable[int]:
        left, first, words, length = state
        too_short = length - 1 if words == 1 and length else 0
        return range(first, self.starts[self.rarest(left)][too_short])

    def allows(self, state: State, word: int) -> bool:
        left, _, words, length = state
        if self.blanks:
            length -= self.lengths[word]
            return self.size(self.less(left, word)) <= length and (words > 1 or length == 0)
        return (left | self.guards) - self.bags[word] & self.guards == self.guards

    def extend(self, state: State, word: int) -> State:
        left, _, words, length = state
        left = self.less(left, word) if self.blanks else left - self.bags[word]
        # A blank can stand for a rarer letter than any that is left.
        rank, length = (
            self.rarest(self.bags[word] if self.blanks else left),
            length - self.lengths[word],
        )
        return left, max(word, self.starts[rank][length]), words - 1, length

    def is_solution(self, state: State) -> bool:
        return state[3] == 0

    def less(self, left: int, word: int) -> int:
        """What a word leaves, with blanks for the letters that run out."""
        difference = (left | self.guards) - self.bags[word]
        lasting = difference & self.guards
        return difference & lasting - (lasting >> self.width - 1)

    def size(self, bag: int) -> int:
        return sum((bag >> at & self.ones).bit_count() << at for at in range(self.width - 1))

    def solution(self, path: Path) -> str:
        words = []
        for word in path:  # quicker than a comprehension, and most of a listing's time is here
            words.append(self.texts[word])
        words.sort()
        return " ".join(words)

    def label(self, path: Path) -> str:
        return self.texts[path[-1]]

    def picture(self, path: Path) -> Grid:
        return draw(self.rack, sorted(self.letters[word] for word in path))


def usable(lexicon: Lexicon, have: Counter[str], blanks: int, whole: bool) -> list[Word]:
    """The words that the letters can make, or with `whole` those that take them all."""
    length = have.total() + blanks
    letter = r"\S" if blanks else f"[{''.join(have)}]"
    words = lexicon.matching(f"{letter}{{{length if whole else 1},{length}}}+")
    return [word for word in words if lacks(word.letters, have) <= blanks]


def lacks(letters: str, have: Counter[str]) -> int:
    """How many blanks a word needs."""
    return sum(excess for c in set(letters) if (excess := letters.count(c) - have[c]) > 0)
