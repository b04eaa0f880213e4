"""The problem of the samples whose data format 1 could not see. Its rules must never change."""

import clew

NAMES = {"b": [1, 2], "a": [3]}


class Codes(clew.Problem):
    """Strings of digits in which a pattern is found."""

    def __init__(self, pattern, length=4):
        self.pattern, self.length = pattern, length

    def start(self):
        return ""

    def choices(self, code):
        return "0123456789" if len(code) < self.length else ""

    def extend(self, code, digit):
        return code + digit

    def is_solution(self, code):
        return len(code) == self.length and code not in NAMES and bool(self.pattern.search(code))
