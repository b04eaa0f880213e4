"""Anagrams, as in a textbook. Copy this file and run it."""

from collections import Counter

import clew

State = tuple[tuple[str, ...], Counter[str]]  # the words so far, and the letters left


class Anagrams(clew.Problem):
    """Use up the letters a word at a time. Words come in order, so each phrase comes once."""

    def __init__(self, letters: str, words: list[str]) -> None:
        self.letters, self.words = letters, sorted(words)

    def start(self) -> State:
        return (), Counter(self.letters)

    def choices(self, state: State) -> list[str]:
        phrase, _ = state
        return [word for word in self.words if not phrase or word >= phrase[-1]]

    def allows(self, state: State, word: str) -> bool:
        _, left = state
        return min(self.spend(left, word).values()) >= 0

    def extend(self, state: State, word: str) -> State:
        phrase, left = state
        return (*phrase, word), self.spend(left, word)

    def is_solution(self, state: State) -> bool:
        _, left = state
        return left.total() == 0

    def spend(self, left: Counter[str], word: str) -> Counter[str]:
        """How many of each letter a word leaves: below zero where it needs too many."""
        rest = left.copy()
        rest.subtract(word)
        return rest


if __name__ == "__main__":
    anagrams = Anagrams("dormitory", ["dirty", "dormitory", "dry", "moor", "riot", "room"])
    print(list(clew.solutions(anagrams)))
