"""The public name of the reader of word lists."""

from clew.formats.word_lists import read_words

__all__ = ["read_words"]
