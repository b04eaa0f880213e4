"""Word search II: find the words that can be traced on a letter grid."""

import random
from typing import List


class Solution:
    def findWords(self, board: List[List[str]], words: List[str]) -> List[str]:
        trie = {}
        for word in words:
            node = trie
            for letter in word:
                node = node.setdefault(letter, {})
            node["$"] = word
        self.board = board
        self.rows = len(board)
        self.cols = len(board[0])
        self.found = set()
        for r in range(self.rows):
            for c in range(self.cols):
                self.dfs(r, c, trie)
        return sorted(self.found)

    def dfs(self, r, c, parent):
        letter = self.board[r][c]
        if letter not in parent:
            return
        node = parent[letter]
        if "$" in node:
            self.found.add(node["$"])
        self.board[r][c] = "#"
        for nr, nc in ((r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1)):
            if 0 <= nr < self.rows and 0 <= nc < self.cols:
                self.dfs(nr, nc, node)
        self.board[r][c] = letter


if __name__ == "__main__":
    random.seed(212)
    grid = [random.choices("ab", k=10) for _ in range(10)]
    wanted = ["".join(random.choices("ab", k=random.randint(8, 15))) for _ in range(3000)]
    answer = Solution().findWords(grid, wanted)
    print(answer[:5])
    print(len(answer), "words found")
