"""Formats that list the vertices with their labels, and then the edges: Pajek and TGF."""

import re
from collections.abc import Collection, Iterable
from typing import Any

from clew.formats.files import File, line_error, plain_number
from clew.formats.graphs.numbered import counts, edge, vertex, words_of
from clew.formats.rows import SPACE, split
from clew.models.graph import EdgeList

INTEGER = re.compile(r"[-+]?(?:0|[1-9][0-9]{0,17})")


def typed(names: Collection[Any]) -> dict[Any, Any]:
    """The vertex for each name: an integer, if all are integers with no leading zeros."""
    vertices = {}
    for name in names:
        if not INTEGER.fullmatch(number := plain_number(str(name))):
            return {name: name for name in names}
        vertices[name] = int(number)
    return vertices


def relabeled(
    labels: dict[Any, Any], edges: Iterable[tuple[Any, Any]], directed: bool | None
) -> EdgeList:
    """Vertices go by their labels if each has its own, and otherwise by their ids."""
    for names in [*labels.values()], [*labels]:
        if all(isinstance(name, str | int) and name != "" for name in names):
            vertices = [*map(typed(names).get, names)]
            if len({*vertices}) == len(labels):
                break
    else:
        vertices = [*labels]
    named = dict(zip(labels, vertices, strict=True))
    return EdgeList(vertices, [(named[u], named[v]) for u, v in edges], directed)


def pajek(file: File, text: str) -> EdgeList:
    """NetworkX's reader would merge equal labels, and misread all sections but the first."""
    labels: dict[int, str] = {}
    section, row = "*network", 0
    arcs: list[tuple[int, int]] = []
    edges: list[tuple[int, int]] = []
    for at, words in words_of(text):
        size = len(labels)
        if words[0].startswith("*"):
            section, row = words[0].lower(), 0
            if section == "*vertices" and labels:
                raise line_error(file, at, "a second Pajek network begins: keep one to a file")
            if section == "*vertices":
                labels = dict.fromkeys(range(1, counts(file, at, words[1:], "VERTICES")[0] + 1), "")
        elif section == "*vertices":
            label = split(file, at, " ".join(words[1:]), SPACE)
            labels[vertex(file, at, words[0], size)] = label[0] if label else ""
        elif section in ("*arcs", "*edges"):
            (arcs if section == "*arcs" else edges).append(edge(file, at, words, size))
        elif section in ("*arcslist", "*edgeslist"):
            near = [edge(file, at, [words[0], word], size) for word in words[1:]]
            (arcs if section == "*arcslist" else edges).extend(near)
        elif section == "*matrix" and len(words) == size > row:
            row += 1
            arcs += [(row, v) for v, word in enumerate(words, 1) if word.strip("0.")]
        else:
            raise line_error(file, at, f"this line does not fit Pajek's section {section[:40]}")
    return relabeled(labels, [*arcs, *edges, *((v, u) for u, v in edges)], bool(arcs))


def tgf(file: File, text: str) -> EdgeList:
    """Trivial Graph Format: `ID LABEL` lines, a `#`, and `ID ID` lines. It gives no direction."""
    labels: dict[str, str] = {}
    edges, in_edges = [], False
    for at, words in words_of(text, ()):
        if words == ["#"]:
            in_edges = True
        elif words[0].startswith("#"):
            continue
        elif not in_edges and words[0] not in labels:
            labels[words[0]] = " ".join(words[1:])
        elif in_edges and len(words) > 1 and words[0] in labels and words[1] in labels:
            edges.append((words[0], words[1]))
        else:
            cause = "in TGF, each vertex comes once above the #, and each edge below joins two"
            raise line_error(file, at, cause)
    return relabeled(labels, edges, None)


def is_tgf(file: File, text: str) -> bool:
    """Whether a lone # parts vertices from edges, as opposed to being a comment among edges."""
    if "#" not in text:
        return False
    above, *below = re.split(r"^[ \t]*#[ \t]*$", text, maxsplit=1, flags=re.MULTILINE)
    if not below:
        return False
    vertices, edges = ([words for _, words in words_of(part)] for part in (above, *below))
    ids = {words[0] for words in vertices}
    if not vertices or len(ids) < len(vertices):
        return False
    labels = [" ".join(words[1:]) for words in vertices if words[1:] != words[:1]]
    named = sum(len(words) > 1 and {*words[:2]} <= ids for words in edges)
    if not edges and not all(map(str.isdecimal, ids)):
        return False
    if 2 * named >= len(edges) and (not edges or ids.intersection(labels)):
        cause = "does this # end the vertices of TGF? If so give --format tgf; if not, take it out"
        raise line_error(file, above.count("\n") + 1, cause)
    return 2 * named >= len(edges)
