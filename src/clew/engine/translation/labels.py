"""Matches the containers in the heap with the labels that a survey has given them."""

from collections.abc import Iterator
from typing import Any

from clew.compiler.shapes import Region, regions
from clew.compiler.typestate import TypeState
from clew.engine.data.survey import Survey


def labeled(types: TypeState, survey: Survey) -> Iterator[tuple[str, Any, Any, Region]]:
    """For each container that is changed, or leads to one that is: its label, its object, its
    stand-in and its region. The label is empty if the survey has not seen it."""
    changing = {r for r in types.constant_regions() if any(p.written for p in regions(r.find()))}
    sources = {id(made): source for source, made in types.memos.values()}
    fields = {
        id(box): survey.prefix(survey.objects[owner][0]) + name
        for (owner, name), box in types.fields.items()
        if owner in survey.objects  # and is not a wrapper
    }
    pairs = types.constants.values() if changing else ()
    for value, region in [pair for pair in pairs if pair[1] in changing]:
        source = sources.get(id(value), value)
        _, label = survey.objects.get(id(source), (None, fields.get(id(source), "")))
        yield label, source, value, region.find()
