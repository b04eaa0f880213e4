"""The letters to rearrange: reading them from a text, and drawing them."""

from clew import Grid, InputError
from clew.puzzles.unscramble.words import letters_of
from clew.scene import Cell, Color

MAX_LETTERS = 100
BLANK = "?"


class Rack(Grid):
    """A picture of words and letters."""

    def text(self) -> str:
        """A finished anagram reads best as plain words."""
        return super().text() if self.rows > 1 else ""


def draw(rack: str, words: list[str], refused: str = "") -> Grid:
    """The words so far, and any that has been refused, over the letters that are left."""
    left = rack
    for letter in "".join(words):
        left = left.replace(letter if letter in left else BLANK, "", 1)
    line = " ".join(filter(None, [*words, refused]))
    labels = {(0, at): letter for at, letter in enumerate(line)}
    colors: dict[Cell, Color] = {
        cell: "visited" if letter in rack else "given"
        for cell, letter in labels.items()
        if letter != " "
    }
    for at, letter in enumerate(refused):
        if refused[: at + 1].count(letter) > left.count(letter):
            colors[0, len(line) - len(refused) + at] = "conflict"
    labels |= {(1, at): letter for at, letter in enumerate(left)}
    width = max(len(line), len(line) + len(left) - len(refused))
    return Rack(2 if left else 1, width, labels, colors)


def in_words(words: list[str], left: str) -> str:
    return f"{' '.join(words)} ({left or 'nothing'} left)".replace("  ", " ").strip()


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
