"""The command line of `unscramble`: the letters and a word list."""

import click

from clew.formats.word_lists import read_words
from clew.puzzles.unscramble import Unscramble


@click.command()
@click.argument("letters", nargs=-1)
@click.option("--max-words", default=1, metavar="N", help="Allow phrases of up to N words.")
@click.option("--min-length", default=1, metavar="N", help="Leave out shorter words.")
@click.option("--words", metavar="FILE", help="A word list, in any language. [default: English]")
@click.option("--keep-accents", is_flag=True, help="Take an accented letter as another letter.")
def puzzle(
    letters: tuple[str, ...], max_words: int, min_length: int, words: str | None, keep_accents: bool
) -> Unscramble:
    """Rearrange LETTERS into a word or a phrase.

    A ? stands for any letter. LETTERS are ptos unless given.
    """
    return Unscramble(
        " ".join(letters) if letters else "ptos",
        words=None if words is None else read_words(words),
        max_words=max_words,
        min_length=min_length,
        keep_accents=keep_accents,
    )
