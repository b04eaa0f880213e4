"""LeetCode 282: list the ways to put +, - and * between digits, so that they make a target."""

import clew

SMALL, LARGE = 6, 13  # digits
DIGITS, TARGET = "12345067891234", 45


class Operators(clew.Problem):
    def __init__(self, digits):
        self.digits = digits

    def start(self):
        return 0, 0, 0  # the digits used, the value so far, and its last term

    def choices(self, state):
        i = state[0]
        for j in range(i + 1, len(self.digits) + 1):
            number = self.digits[i:j]
            if len(number) > 1 and number.startswith("0"):
                break
            for sign in ("+", "-", "*") if i else ("",):
                yield sign, number

    def extend(self, state, choice):
        i, value, term = state
        sign, number = choice
        i, n = i + len(number), int(number)
        if sign == "*":
            return i, value - term + term * n, term * n
        if sign == "-":
            return i, value - n, -n
        return i, value + n, n

    def is_solution(self, state):
        return state[0] == len(self.digits) and state[1] == TARGET

    def solution(self, path):
        return "".join(sign + number for sign, number in path)


def with_clew(size, **options):
    return list(clew.solutions(Operators(DIGITS[:size]), **options))


def plain(size):
    digits, found = DIGITS[:size], []

    def backtrack(i, value, term, text):
        if i == len(digits) and value == TARGET:
            found.append(text)
        for j in range(i + 1, len(digits) + 1):
            number = digits[i:j]
            if len(number) > 1 and number.startswith("0"):
                break
            n = int(number)
            if i == 0:
                backtrack(j, n, n, number)
            else:
                backtrack(j, value + n, n, text + "+" + number)
                backtrack(j, value - n, -n, text + "-" + number)
                backtrack(j, value - term + term * n, term * n, text + "*" + number)

    backtrack(0, 0, 0, "")
    return found
