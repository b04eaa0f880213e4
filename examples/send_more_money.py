"""Constraints: SEND + MORE = MONEY, with a different digit for each letter."""

from collections import Counter

import clew

model = clew.Constraints({letter: range(10) for letter in "SENDMORY"})
model.all_different()
model.require(lambda S, M: S > 0 and M > 0)

worth = Counter()  # of one more in each letter, to SEND + MORE - MONEY
for word, sign in ("SEND", 1), ("MORE", 1), ("MONEY", -1):
    for place, letter in enumerate(reversed(word)):
        worth[letter] += sign * 10**place
model.linear(worth, "==", 0)

if __name__ == "__main__":
    for digits in clew.solutions(model):
        print("".join(str(digits.get(letter, letter)) for letter in "SEND + MORE = MONEY"))
