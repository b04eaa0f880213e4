"""A problem with a `checkpoint_version` is known by that, its fields and its paths.

Its code is not compared, nor that of its formulations or of the other classes in its package.
"""

from clew.engine.shielding import unshielded

VERSION = "checkpoint_version"


def version_of(problem: object) -> object:
    """None unless its own class has one, since a subclass may have other rules."""
    return vars(type(unshielded(problem))).get(VERSION)


def is_versioned(problem: object) -> bool:
    return version_of(problem) is not None
