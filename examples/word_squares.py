"""Strings and a table made beforehand: words that read the same across and down."""

from collections import defaultdict

import clew


class WordSquare(clew.Problem):
    def __init__(self, words):
        self.size, self.starting = len(words[0]), defaultdict(list)
        for word in words:
            for length in range(self.size):
                self.starting[word[:length]].append(word)

    def start(self):
        return ()

    def choices(self, rows):
        return self.starting["".join(row[len(rows)] for row in rows)]

    def extend(self, rows, word):
        return (*rows, word)

    def is_solution(self, rows):
        return len(rows) == self.size


WORDS = ["area", "ball", "dear", "lady", "lead", "wall", "yard"]

if __name__ == "__main__":
    for square in clew.solutions(WordSquare(WORDS)):
        print(*square)
