"""Formats that give the number of vertices and count them from 1: DIMACS, TSPLIB, Matrix Market
and METIS."""

import re
from itertools import groupby
from typing import Any

from clew.formats.files import File, blaming, line_error
from clew.models.graph import EdgeList, check_size
from clew.results import InputError

NO_PAIR = re.compile(r"^[ \t]*+\d++(?![ \t]++\d++[ \t]*+$)", re.MULTILINE)
COMMENTS = "%", "#"
Pair = tuple[Any, Any]
Words = list[tuple[int, list[str]]]  # for each line, with its number


def words_of(text: str, comments: tuple[str, ...] = COMMENTS) -> Words:
    return [line for line in with_blanks(text, comments) if line[1]]


def with_blanks(text: str, comments: tuple[str, ...] = COMMENTS) -> Words:
    """In METIS, an empty line is a vertex with no neighbors."""
    lines = enumerate(text.split("\n"), 1)
    return [(at, line.split()) for at, line in lines if not line.lstrip().startswith(comments)]


def is_count(word: str) -> bool:
    return word.isdecimal() and len(word) < 19


def counts(file: File, at: int, words: list[str], form: str) -> list[int]:
    """The numbers that a line begins with, one for each word of `form`. The first is a size."""
    found = words[: (wanted := len(form.split()))]
    if len(found) < wanted or not all(map(is_count, found)):
        raise line_error(file, at, f"expected the numbers {form}, not {' '.join(words)[:40]!r}")
    with blaming(file, at):
        check_size(int(found[0]))
    return [*map(int, found)]


def vertex(file: File, at: int, word: str, size: int) -> int:
    if not (is_count(word) and 1 <= (number := int(word)) <= size):
        raise line_error(file, at, f"vertex {word[:40]} is not from 1 to {size}")
    return number


def edge(file: File, at: int, words: list[str], size: int) -> tuple[int, int]:
    """Any further words are weights."""
    if len(words) < 2:
        raise line_error(file, at, "expected the two vertices of an edge")
    return vertex(file, at, words[0], size), vertex(file, at, words[1], size)


def mixed(arcs: list[Pair], edges: list[Pair]) -> list[Pair]:
    """An edge among arcs goes both ways."""
    return [*arcs, *edges, *((v, u) for u, v in edges)] if arcs else edges


def dimacs(file: File, text: str) -> EdgeList:
    """`p edge VERTICES EDGES`, and then `e U V` for each edge or `a U V` for each arc."""
    bare = text.lower().replace(",", " ").replace(";", " ")
    lines = words_of(bare, ("c", "#", "%", "//"))
    size, promised, edges = None, 0, []
    arcs: list[tuple[int, int]] = []
    for at, (kind, *words) in lines:
        if kind in ("e", "a") and size is not None:
            (arcs if kind == "a" else edges).append(edge(file, at, words, size))
        elif kind == "p" and size is None and words:
            if words[0] not in ("edge", "edges", "col", "sp", "tw", "td", "ds"):
                name = "a bandwidth problem" if words[0] == "band" else "another kind of problem"
                raise line_error(file, at, f"`p {words[0]}` is {name}, not a graph (`p edge`)")
            size, promised = counts(file, at, words[1:], "VERTICES EDGES")
        elif size is None:  # a title
            if kind in ("e", "a") and all(map(is_count, words)):
                raise line_error(file, at, "an edge comes before the line `p edge VERTICES EDGES`")
        elif is_count(kind):  # as in the PACE challenges
            edges.append(edge(file, at, [kind, *words], size))
        elif kind != "n":  # which gives a vertex's weight
            raise line_error(file, at, f"expected `e U V`, not {' '.join([kind, *words])[:40]!r}")
    # Some headers count each edge in both directions.
    if (found := len(edges) + len(arcs)) < promised != 2 * found:
        cause = f"the file ends after {found} of the {promised} edges in its `p` line"
        raise line_error(file, lines[-1][0], cause)
    return EdgeList(range(1, (size or 0) + 1), mixed(arcs, edges), bool(arcs))


def tsplib(file: File, text: str) -> EdgeList:
    """A Hamiltonian cycle problem: `KEY : VALUE` lines, and then edges up to a -1."""
    lines = words_of(text.upper().replace(":", " "))
    top = next((n for n, (_, words) in enumerate(lines) if "_SECTION" in words[0]), len(lines))
    header = {words[0]: (at, words[1:]) for at, words in lines[:top]}
    if top == len(lines) or lines[top][1] != ["EDGE_DATA_SECTION"] or "DIMENSION" not in header:
        kind = " ".join(header.get("TYPE", (0, ["this"]))[1])[:40]
        cause = "needs a DIMENSION and an EDGE_DATA_SECTION, as in type HCP"
        raise InputError(f"{file}: a TSPLIB file {cause}; {kind} has none")
    [size] = counts(file, *header["DIMENSION"], "VERTICES")
    words = [(at, word) for at, words in lines[top + 1 :] for word in words if word != "EOF"]
    for at, word in words:
        if word.startswith("FIXED_EDGES"):
            raise line_error(file, at, "TSPLIB's fixed edges are not read: take that section out")
    runs = [
        [vertex(file, at, word, size) for at, word in run]
        for ends, run in groupby(words, lambda pair: pair[1] == "-1")
        if not ends
    ]
    if header.get("EDGE_DATA_FORMAT", (0, []))[1] == ["ADJ_LIST"]:
        return EdgeList(range(1, size + 1), [(u, v) for u, *near in runs for v in near], False)
    ends = runs[0] if runs else []
    if len(runs) > 1 or len(ends) % 2 or not {"-1", "EOF"} & {*lines[-1][1]}:
        raise line_error(file, lines[-1][0], "expected pairs of vertices, and then one -1")
    return EdgeList(range(1, size + 1), zip(ends[::2], ends[1::2], strict=True), False)


def matrix_market(file: File, text: str) -> EdgeList:
    """A square matrix, in which each entry that is not 0 is an edge."""
    banner = text.lower().partition("%matrixmarket")[2].partition("\n")[0].split()
    (top, sizes), *lines = words_of(text) or [(1, [])]
    dense, general = "array" in banner, "general" in banner
    size, width, *stated = counts(file, top, sizes, "ROWS COLUMNS" + " ENTRIES" * (not dense))
    if size != width:
        raise line_error(file, top, f"an adjacency matrix is square, and this is {size}x{width}")
    skew = "skew-symmetric" in banner
    entries = stated[0] if stated else size**2 if general else size * (size + 1 - 2 * skew) // 2
    if len(lines) != entries:
        raise line_error(file, top, f"expected {entries} entries, but {len(lines)} follow")
    vertices, edges = range(1, size + 1), []
    # A dense matrix goes by columns, and has only its lower triangle unless it is general.
    places = ((u, v) for v in vertices for u in range(1 if general else v + skew, size + 1))
    for at, words in lines:
        place, values = (next(places), words) if dense else (edge(file, at, words, size), words[2:])
        try:
            edges += [place] if not values or any(map(float, values)) else []
        except ValueError:
            raise line_error(file, at, f"{' '.join(values)[:40]!r} is not a number") from None
    mirrored = [] if general else [(v, u) for u, v in edges]
    return EdgeList(vertices, edges + mirrored, general)


def metis(file: File, text: str) -> EdgeList:
    """`VERTICES EDGES [FORMAT [WEIGHTS]]`, and then line v lists the neighbors of vertex v."""
    lines = with_blanks(text)
    first = next((n for n, line in enumerate(lines) if line[1]), 0)
    (top, header), *lines = lines[first:] or [(1, [])]
    size, promised, code, weights = counts(
        file, top, header + ["0", "1"][len(header) - 2 :], "VERTICES EDGES FORMAT WEIGHTS"
    )
    # The digits of the format tell of vertex sizes, vertex weights and edge weights.
    skipped, step = code // 100 % 10 + code // 10 % 10 * weights, 1 + code % 10
    arcs = [
        (u, vertex(file, at, word, size))
        for u, (at, words) in enumerate(lines, 1)
        for word in words[skipped::step]
    ]
    if len(arcs) != 2 * promised or {*arcs} != {(v, u) for u, v in arcs if u != v}:
        cause = f"a METIS file lists each of its {promised} edges from both ends, and this does not"
        raise line_error(file, top, cause)
    return EdgeList(range(1, size + 1), arcs, False)


def is_metis(text: str, suffix: str) -> bool:
    """METIS has no mark, but other lists pass its checks only if they are all pairs."""
    top = next((words for _, words in words_of(text[:10_000])), [])
    if not (2 <= len(top) <= 4 and all(map(is_count, top))) or int(top[0]) > text.count("\n"):
        return False
    if suffix != "graph" and not NO_PAIR.search(text):
        return False
    try:
        metis("", text)
    except InputError:  # so it is something else, unless its name and length say METIS
        return suffix == "graph" and len(with_blanks(text.strip())) == int(top[0]) + 1
    return True
