"""A problem with a `checkpoint_version` is known by that, and not by its code."""

import pytest

import clew
import clew.puzzles

SOURCE = """
import clew

class Board:
    def __init__(self, size): self.size = size

class Words(clew.Problem):
    checkpoint_version = 1
    def __init__(self, size): self.board = Board(size)
    def start(self): return ""
    def choices(self, word): return "abc"
    def extend(self, word, letter): return word + letter
    def is_solution(self, word): return len(word) == self.board.size

class Child(Words):
    pass
"""


@pytest.fixture
def resume(tmp_path):
    """Stops a count of one class in the source, and then resumes it after an edit."""

    def count(source, name, size=6, **options):
        exec(source, scope := {"__name__": "words"})
        return clew.count(scope[name](size), checkpoint=tmp_path / "run", **options)

    def run(old, new, name="Words", size=6):
        assert old in SOURCE
        with pytest.raises(clew.Incomplete):
            count(SOURCE, name, max_nodes=100)
        return count(SOURCE.replace(old, new), name, size)

    return run


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("word + letter", "f'{word}{letter}'"),
        ("self.size = size", "self.size, self.spare = size, []"),
        ("self.board = Board(size)", "self.board = self.same = Board(size)"),
    ],
)
def test_code_may_change_while_the_tree_stays(old, new, resume):
    assert resume(old, new) == 3**6


@pytest.mark.parametrize(
    ("old", "new", "more", "part"),
    [
        ("version = 1", "version = 2", {}, "`checkpoint_version`"),
        ("checkpoint_version = 1", "", {}, "`checkpoint_version`"),
        ('"abc"', '"abd"', {}, "tree of choices"),
        ("", "", {"size": 7}, "`board.size`"),
        ("word + letter", "f'{word}{letter}'", {"name": "Child"}, "`extend`"),
    ],
)
def test_what_is_still_refused(old, new, more, part, resume):
    with pytest.raises(clew.InputError, match=f"its {part} differs"):
        resume(old, new, **more)
