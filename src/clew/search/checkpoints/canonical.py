"""Numbers a graph of objects in the same way in every process, whatever the order of its sets.

The method is color refinement, with one node singled out wherever that leaves a tie. The digest
describes the whole graph in the order found, so two different graphs never share one.
"""

from __future__ import annotations

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

Colors = dict[int, str]
MOST_TRIALS = 30_000  # tied nodes to try, times the size of their component


class Node(NamedTuple):
    """One object as text, with the numbers of the nodes that it refers to."""

    text: str
    links: list[int]
    ordered: bool = True


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:24]


class Numbering:
    """Puts a graph's nodes in an order that depends only on its shape.

    `order` lists the nodes, from the root at 0. If `arbitrary`, another process may differ.
    """

    def __init__(self, nodes: list[Node]) -> None:
        self.nodes, self.arbitrary = nodes, False
        self.order, self.places = [0], {0: 0}
        for node in self.order:  # which grows, by all that is reached without passing a set
            for link in nodes[node].links if nodes[node].ordered else ():
                if link not in self.places:
                    self.places[link] = len(self.order)
                    self.order.append(link)
        if rest := {at: digest(n.text) for at, n in enumerate(nodes) if at not in self.places}:
            self.settled = {node: str(place) for node, place in self.places.items()}
            self.neighbors: dict[int, list[tuple[str, int]]] = defaultdict(list)
            for at, (_, links, ordered) in enumerate(nodes):
                for place, link in enumerate(links):
                    self.neighbors[at].append((f"to {place * ordered}", link))
                    self.neighbors[link].append((f"from {place * ordered}", at))
            self.order += self.arranged(self.refined(rest))
            self.places = {node: place for place, node in enumerate(self.order)}

    def lines(self) -> Iterator[str]:
        for text, links, ordered in map(self.nodes.__getitem__, self.order):
            places = [self.places[link] for link in links]
            yield f"{text}{places if ordered else sorted(places)}"

    def view(self, node: int, colors: Colors) -> str:
        near = [(how, colors.get(to) or self.settled[to]) for how, to in self.neighbors[node]]
        return digest(f"{colors[node]}{sorted(near)}")

    def refined(self, colors: Colors) -> Colors:
        """Tell nodes apart by their neighbors, until that tells no more."""
        while True:
            sizes = Counter(colors.values())
            colors = colors | {n: self.view(n, colors) for n in colors if sizes[colors[n]] > 1}
            if len({*colors.values()}) == len(sizes):
                return colors

    def arranged(self, colors: Colors) -> list[int]:
        """First the nodes that have a color to themselves, and then each component of the rest."""
        sizes = Counter(colors.values())
        alone = sorted((n for n in colors if sizes[colors[n]] == 1), key=colors.__getitem__)
        self.settled |= {node: colors[node] for node in alone}
        tied, groups = colors.keys() - alone, []
        while tied:
            component = [tied.pop()]
            for node in component:  # which grows
                near = {to for _, to in self.neighbors[node] if to in tied}
                tied -= near
                component += near
            group = self.arranged(self.untied({node: colors[node] for node in component}))
            places = {node: f"{colors[node]} {place}" for place, node in enumerate(group)}
            groups.append(([self.view(node, places) for node in group], group))
        return alone + [node for _, group in sorted(groups) for node in group]

    def untied(self, colors: Colors) -> Colors:
        """Single out the node, of the smallest tie, that leads to the least colors."""
        ties = [(size, color) for color, size in Counter(colors.values()).items() if size > 1]
        if not ties:
            return colors
        color = min(ties)[1]
        tie = [node for node in colors if colors[node] == color]
        if len(tie) * len(colors) > MOST_TRIALS:
            self.arbitrary = True
            return {node: str(node) for node in colors}
        trials = (self.refined(colors | {node: digest(f"{color} first")}) for node in tie)
        return min(trials, key=lambda trial: sorted(self.view(node, trial) for node in trial))
