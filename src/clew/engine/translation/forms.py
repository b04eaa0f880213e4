"""Picks the steps that suit what a problem's `choices` returns."""

from typing import NamedTuple

from clew.compiler.frontend.builder import Builder
from clew.compiler.frontend.constants import is_constant, is_written
from clew.compiler.values import Ref, Span, Stream, Value, bounds_of

LONGEST_MENU = 62  # choices, each a bit of one word


class Form(NamedTuple):
    """How untried choices are held.

    bits    the mask behind `clew.bits`
    range   the bounds of a range
    table   a place in a sequence that does not change
    list    anything else, copied out
    """

    name: str = "list"
    constant: Value = None  # the choices, where every node has the same few
    step: int = 1


def form_of(offers: list[Value], b: Builder) -> Form:
    """The quickest form that suits all that `choices` may return."""

    def is_empty(offer: Value) -> bool:
        if isinstance(offer, Ref):
            return offer.region.find().item is None
        return type(offer) in (tuple, list, range) and not offer and not is_written(b, offer)

    offers = [offer for offer in offers if not is_empty(offer)]
    if offers and all(isinstance(offer, Stream) and offer.mask is not None for offer in offers):
        return Form("bits")
    if any(type(offer) in (tuple, list, range) and offer[LONGEST_MENU:] for offer in offers):
        return Form()
    if offers and all(type(offer) in (range, Span) for offer in offers):
        step, *others = (bounds_of(offer)[2] for offer in offers)
        if isinstance(step, int) and all(other == step for other in others):
            return Form(
                "range", offers[0] if type(offers[0]) is range and not others else None, step
            )
    if len(offers) == 1 and isinstance(offers[0], Ref):
        region = offers[0].region.find()
        return Form() if region.type not in (list, tuple) or region.written else Form("table")
    if len(offers) == 1 and type(offers[0]) in (tuple, list) and is_constant(b, offers[0]):
        return Form("table", offers[0])
    return Form()


def lane_form_of(offers: list[Value], form: Form, filters: bool) -> tuple[str, Form]:
    """Lanes fault on a kind of choices that they were not built for, and the depth-first walker
    takes those nodes. So a problem may open with a few choices of another kind."""
    if any(isinstance(offer, Stream) and offer.mask is not None for offer in offers):
        return "bits", form
    steps = [offer.bounds[2] for offer in offers if isinstance(offer, Span)]
    if steps and isinstance(steps[0], int):
        return "range", Form("range", None, steps[0])
    menu = form.constant is not None and len(offers) == 1 and len(form.constant) > 2
    return "menu" if menu and filters else "all", form
