"""An exact cover from a file, and its table of methods. The fast ones are the model's."""

import clew
from clew.formats.dlx import parse_cover
from clew.formats.files import File, read_text
from clew.models.formulation import Formulation
from clew.puzzles.cover.matrix import WithMatrix, is_small
from clew.puzzles.cover.plain import CoverItems


class ExactCover(clew.ExactCover, clew.Trusted):
    """The model with one more method. It keeps the model's name, which checkpoints record."""

    checkpoint_version = 1

    def methods(self) -> list[clew.Method]:
        return [clew.Method("plain", plainest, compared=False), *super().methods()]

    def for_view(self, goal: str | None) -> clew.Problem:
        is_plain = is_small(self) and self.incidence.is_plain()
        return WithMatrix(NamedOptions(self) if is_plain else super().for_view(goal), self)


class NamedOptions(Formulation, CoverItems):
    """The hooks of `plain.py`, presented by the model."""

    def __init__(self, cover: ExactCover) -> None:
        Formulation.__init__(self, cover)
        incidence = cover.incidence
        CoverItems.__init__(self, [*range(incidence.primaries)], [*map(set, incidence.entries)])


def plainest(cover: ExactCover) -> clew.Problem:
    """Colors and multiplicities need the model's own hooks, a more general Algorithm X."""
    return NamedOptions(cover) if cover.incidence.is_plain() else cover


def read_cover(file: File) -> clew.ExactCover:
    """The problem in a file. Each option is named by its text."""
    return parse_cover(read_text(file), file, ExactCover)
