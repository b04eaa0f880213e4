"""The rules for which edges may touch, and how to tell the rule from the labels."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Sequence
from typing import Literal

from clew import InputError
from clew.formats.files import folded
from clew.formats.tiles import INTEGER

Match = Literal["opposite", "halves", "case", "equal"]
Edge = tuple[Hashable, Hashable]  # what an edge shows, and what the edge beside it must show
Edges = dict[str, Edge]  # by label
Halves = dict[str, tuple[str, str]]  # each label's figure and half

HALF_NAMES = {"head", "tail", "top", "bottom", "front", "back", "left", "right", "h", "t", "+", "-"}
HALF_WORD = re.compile("((?:head|tail|top|bottom)$|^(?:head|tail|top|bottom))", re.IGNORECASE)
SHADES = {"light", "dark"}
CHOOSE = "say which edges match with --match opposite, halves, case or equal"


class LabelError(InputError):
    """A reader can name the first line that has this `label`."""

    label = ""


def refusal(label: str, cause: str) -> LabelError:
    error = LabelError(cause)
    error.label = label
    return error


def opposite(labels: Collection[str]) -> Edges:
    for label in labels:
        if not INTEGER.fullmatch(label):
            raise refusal(label, f"--match opposite needs whole numbers, and {label!r} is not one")
    return {label: (int(label), -int(label)) for label in labels}


def case(labels: Collection[str]) -> Edges:
    for label in labels:
        if label.islower() == label.isupper() and label != "0":
            raise refusal(label, f"--match case needs small or capital letters, unlike {label!r}")
    return {label: (label, label.swapcase()) for label in labels}


def equal(labels: Collection[str]) -> Edges:
    """Case and accents tell single letters apart, but not words."""

    def color(label: str) -> Hashable:
        return int(label) if INTEGER.fullmatch(label) else folded(label) if label[1:] else label

    return {label: (color(label), color(label)) for label in labels}


def halves(labels: Collection[str]) -> Edges:
    named = [label for label in labels if label != "0"]
    ways = [way for way in splittings(named) if all(len(h) <= 2 for h in figures(way).values())]
    if len(ways) > 1 and len(named) > 2:
        ways = [way for way in ways if {half for _, half in way.values()} <= HALF_NAMES] or ways
    if not ways:
        label, oddity = odd_one(named)
        raise refusal(label, f"the edges are not halves of figures, as `ant head` is{oddity}")
    if len({frozenset(map(frozenset, mates(way).items())) for way in ways}) > 1:
        raise refusal(named[0], f"which part of {named[0]!r} is the half? Name them head and tail")
    mate = mates(ways[0])
    return {label: (half, mate[half]) for label, half in ways[0].items()} | equal(["0"])


RULES: dict[str, Callable[[Collection[str]], Edges]] = {
    rule.__name__: rule for rule in (opposite, halves, case, equal)
}


def parts(label: str) -> list[str]:
    """The words of a label, however they are joined, or else its characters."""
    for text in (
        label,
        re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", label),
        HALF_WORD.sub(r" \1 ", label),
    ):
        if len(words := re.findall(r"[^\s/:_.+-]+|^[-+]|[-+]$", text)) > 1:
            return [*map(folded, words)]
    return [*folded(label)]


def splittings(labels: Collection[str]) -> list[Halves]:
    """The labels as a figure and then a half, and the other way round."""
    if any(label.endswith("'") for label in labels):  # as in A and A'
        return [{x: (x.rstrip("'"), "a prime" if x[-1] == "'" else "no prime") for x in labels}]
    split = {label: parts(label) for label in labels}
    if any(len(words) < 2 for words in split.values()):
        return []
    return [
        {label: (" ".join(words[:-1]), words[-1]) for label, words in split.items()},
        {label: (" ".join(words[1:]), words[0]) for label, words in split.items()},
    ]


def figures(way: Halves) -> dict[str, set[str]]:
    found: dict[str, set[str]] = {}
    for figure, half in way.values():
        found.setdefault(figure, set()).add(half)
    return found


def mates(way: Halves) -> dict[tuple[str, str], tuple[str, str]]:
    return {
        (figure, half): (figure, next(iter(both - {half}), ""))
        for figure, both in figures(way).items()
        for half in both
    }


def odd_one(labels: Sequence[str]) -> tuple[str, str]:
    """The label that keeps these from being halves, by the reading that comes nearest, and why."""
    if not (ways := splittings(labels)):
        label = next(label for label in labels if len(parts(label)) < 2)
        return label, f": {label!r} has one part"
    way, odd = min(
        ((way, [pair for pair in figures(way).items() if len(pair[1]) != 2]) for way in ways),
        key=lambda reading: len(reading[1]),
    )
    if not odd:
        return labels[0], ""
    (figure, its_halves), uses = odd[0], Counter(half for _, half in way.values())
    label = min((x for x in labels if way[x][0] == figure), key=lambda x: uses[way[x][1]])
    return label, f": {figure!r} comes with {', '.join(sorted(its_halves))}"


def pairs_up(rule: str, labels: Collection[str]) -> bool:
    try:
        edges = RULES[rule](labels).values()
    except InputError:
        return False
    return {shown for shown, _ in edges} == {wanted for _, wanted in edges}


def infer(labels: Collection[str]) -> str:
    """The one rule that the labels suggest."""
    named = [label for label in labels if label != "0"]
    stray = next(iter(named), "")
    if all(INTEGER.fullmatch(label) for label in named):
        if any(int(label) < 0 for label in named):
            return "opposite"
        doubt = "" if len(named) < 3 or not pairs_up("halves", named) else "they could be halves"
    elif any(INTEGER.fullmatch(label) and int(label) < 0 for label in named):
        stray = next(label for label in named if not INTEGER.fullmatch(label))
        doubt = f"some are negative numbers, but {stray!r} is no whole number"
    elif any(SHADES.intersection(parts(label)) for label in named):
        doubt = "light and dark could be colors or halves"
    elif len(rules := [rule for rule in ("halves", "case") if pairs_up(rule, named)]) == 1:
        if rules == ["halves"] or all(len(label) == 1 for label in named):
            return rules[0]
        doubt = "they come in small and capital letters"
    elif rules:
        doubt = "they pair up both as halves and by letter case"
    elif any(map(looks_halved, named)):
        stray, oddity = odd_one(named)
        doubt = f"they look like halves but do not pair up{oddity}"
    elif stray := mixed_case(named):
        doubt = f"letter case seems to matter, but {stray!r} has no partner"
    else:
        doubt = ""
    if doubt:
        raise refusal(stray, f"the rule for these edges is unclear, as {doubt}; {CHOOSE}")
    return "equal"


def looks_halved(label: str) -> bool:
    if len(label) == 1 or INTEGER.fullmatch(label):
        return False
    return len(label) == 2 or not label.isalpha() or bool(HALF_WORD.search(label))


def mixed_case(labels: Collection[str]) -> str:
    """A single letter with no partner in the other case, if both cases occur."""
    letters = {label for label in labels if len(label) == 1 and label != label.swapcase()}
    if len({letter.islower() for letter in letters}) < 2:
        return ""
    return min(
        (letter for letter in letters if letter.swapcase() not in letters), default=min(letters)
    )
