"""Graphs in the formats that programs write, and their direction."""

import json
import sys
from itertools import pairwise

import networkx as nx
import numpy as np
import pytest
import scipy.io

import clew
from clew.formats.ducts import read_board
from clew.formats.graphs.reading import as_graph, read_graph
from clew.puzzles import Coloring, Cycles, Tour

WRITERS = {
    "graphml": nx.write_graphml_xml,
    "gexf": nx.write_gexf,
    "gml": nx.write_gml,
    "pajek": nx.write_pajek,
    "node-link": lambda g, file: file.write_text(json.dumps(nx.node_link_data(g, edges="edges"))),
    "graph6": lambda g, file: nx.write_graph6(g, file, header=False),
    "graph6 with its mark": nx.write_graph6,
    "sparse6": lambda g, file: nx.write_sparse6(g, file, header=False),
    "matrix market": lambda g, file: market(nx.to_scipy_sparse_array(g), file),
    "dense matrix market": lambda g, file: market(nx.to_numpy_array(g), file),
}
# A triangle 1 2 3, with a tail to 4, and 5 on its own
TEXTS = [
    "p tw 5 4\n1 2\n2 3\n3 1\n3 4\n",
    "NAME: x\nDIMENSION: 5\nEDGE_DATA_SECTION\n 1 2\n 2 3\n 3 1\n 3 4\n-1\nEOF\n",
    "DIMENSION : 5\nEDGE_DATA_FORMAT : ADJ_LIST\nEDGE_DATA_SECTION\n1 2 3 -1\n3 2\n4 -1\n-1\n",
    "%%MatrixMarket matrix coordinate real symmetric\n5 5 5\n2 1 .5\n3 1 1\n3 2 1\n4 3 2\n5 1 0",
    "% METIS\n5 4\n2 3\n1 3\n1 2 4\n3\n\n",
    "5 4 011\n9 2 7 3 7\n9 1 7 3 7\n9 1 7 2 7 4 7\n9 3 7\n9\n",
    "1\n2\n3\n4\n5\n#\n1 2 an edge\n2 3\n3 1\n3 4\n",
    "a 1\nb 2\nc 3\nd 4\ne 5\n#\na b\nb c\nc a\nc d\n",
    "% Pajek\n*Vertices 5\n*Edgeslist\n1 2 3\n3 2 4\n",
    '*vertices 5\n1 "twin"\n2 "twin"\n*Arcs\n*Edges\n1 2 1\n2 3 1\n3 1 1\n3 4 1\n',
    'Creator "x"\ngraph\n[\n'
    + "".join(f"node [ id {v} ]\n" for v in range(1, 6))
    + "".join(f"edge [ source {u} target {v} ]\n" for u, v in ["12", "21", "23", "31", "34"])
    + "]",
    '/* DOT */ strict graph "a { b" {\nrankdir=LR; node [label="]"]\n1 -- 2:n -- "3" // c\n'
    "subgraph s { 3 -- {1 4} [label=<<b>x</b>>] }\n5 }",
]


def market(matrix, file):
    with file.open("wb") as stream:
        scipy.io.mmwrite(stream, matrix)


@pytest.fixture
def saved(tmp_path):
    def saved(text, name="graph"):
        (file := tmp_path / name).write_bytes(text.encode())
        return file

    return saved


@pytest.mark.parametrize("windows", [False, True])
@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("writer", WRITERS)
def test_what_networkx_and_scipy_write(saved, writer, directed, windows):
    directed &= "6" not in writer
    graph, file = nx.gnp_random_graph(12, 0.2, seed=3, directed=directed), saved("")
    WRITERS[writer](graph, file)
    if windows:
        saved("\ufeff" + file.read_text().replace("\n", "\r\n"))
    for found in read_graph(file, default=not directed), read_board(file):
        assert found.neighbors == [sorted(graph[v]) for v in graph]
        assert (found.directed, found.labels[0]) == (directed, "market" in writer)


@pytest.mark.parametrize("text", TEXTS)
@pytest.mark.parametrize("reader", [read_graph, read_board])
def test_a_triangle_with_a_tail_and_a_lone_vertex(saved, text, reader):
    graph = reader(saved(text))
    assert graph.labels == [1, 2, 3, 4, 5]
    assert graph.edges() == [(0, 1), (0, 2), (1, 2), (2, 3)]


def test_a_format_with_a_mark_is_not_read_as_a_list(saved):
    assert len(read_graph(saved(TEXTS[1]), format="edges")) == 5
    assert len(read_graph(saved("Bw\n", "triangle.g6"), format="edges")) == 3


def test_sizes_above_the_edges(saved):
    assert read_graph(saved("3\n3\n0 1\n1 2\n2 0\n")).labels == [0, 1, 2]
    for sizes in "5\n", "5 3\n", "5\n3\n", "5 5 3\n", "My graph\n5 3\n":
        file = saved(sizes + "1 2\n2 3\n3 1\n")
        with pytest.raises(
            clew.InputError, match=r"sizes\? If so give --format sized; if not, move"
        ):
            read_graph(file)
        assert read_graph(file, format="sized").labels == [1, 2, 3, 4, 5]


def test_a_lone_hash_among_edges_is_a_comment(saved):
    assert len(read_graph(saved("1 2\n2 3\n3 1\n#\n1 4\n")).edges()) == 4
    assert len(read_graph(saved("# Edges\n#\n1 2\n")).edges()) == 1


def test_the_flag_that_is_advised_still_skips_a_title(saved):
    assert read_graph(saved("My roads\n1 2 3\n2 3 4\n"), format="edges").labels == [1, 2, 3]


@pytest.mark.parametrize(
    "text", ["<b>A</b> c\nc <i>B</i>", "c,<b>A</b>\n<i>B</i>,c", "<b>A</b> -> c\nc -> <i>B</i>"]
)
def test_markup_is_a_name_in_any_column(saved, text):
    assert {*read_graph(saved(text)).labels} == {"<b>A</b>", "c", "<i>B</i>"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Bw\nBo\n", "2 graphs in graph6"),
        ("&B?o\n", "digraph6 is not read"),
        (">>graph6<<Cww", "not valid graph6"),
        (":~~~~~~~~", "the limit for sparse6"),
        ("Dw{]", "in no format"),
        ("graph { a }\ngraph { b }", "line 2: .* keep one to a file"),
        ("graph {\na -> b\n}", "line 2: DOT has a name here, not '->'"),
        ("digraph { a -> b", "not 'the end'"),
        ("graph " + "{" * 500, "at most 100 deep"),
        ("*Vertices 1\n*Vertices 1\n", "line 2: a second Pajek network"),
        ("*Vertices 2\n*Edges\n1 3\n", "line 3: vertex 3 is not from 1 to 2"),
        ("*Vertices 99999999\n", "over the limit"),
        ("graph [ node [ id 1 ] ] graph [ ]", "more than one graph"),
        ("<graphml><graph/><graph/></graphml>", "2 graphs"),
        ('<graphml><graph><edge source="a" target="b"/></graph></graphml>', "each GraphML node"),
        ('<!DOCTYPE g [<!ENTITY x SYSTEM "secret">]><graphml>&x;</graphml>', "defines entities"),
        ("<?xml version='1.0'?><svg/>", "not <svg>"),
        ("TYPE: TSP\nDIMENSION: 2\nNODE_COORD_SECTION\n1 0 0\n2 0 1\n", "TSPLIB .* TSP has none"),
        ("DIMENSION: 3\nEDGE_DATA_SECTION\n1 2\n2 3\n", "line 4: .* one -1"),
        ("%%MatrixMarket matrix coordinate pattern general\n2 3 1\n1 2\n", "this is 2x3"),
        ("%%MatrixMarket matrix coordinate pattern general\n2 2 2\n1 2\n", "2 entries, but 1"),
        ("1 a\n2 b\n#\n1 2\n2 3\n", "line 5: in TGF"),
        ("1 0\n2 1\n3 2\n#\n1 2\n2 3\n", "line 4: does this # end the vertices of TGF"),
        ("1 First\n2 Second\n#\n", "line 3: does this # end the vertices of TGF"),
        ("LEDA.GRAPH\nstring\nint\n", "the LEDA format"),
        ("0 2\n1 {}\n2 {}\n1 0\n2 0\n", "multiline adjacency list"),
        ("Nodes: 5\n1 2\n2 3\n", "line 1: is 'Nodes: 5' a heading"),
        ("2\n3 2\n1 2\n2 3\n3 1\n1 2\n", "several graphs"),
        ("1: 2 3\n2: 3\n\n1: 2\n2: 3\n", "several graphs"),
        ("011\n101\n110\n\n010\n101\n010\n", "in no format"),
        ("0 1 1\n1 0 1\n1 1 0\n\n0 1 0\n1 0 1\n0 1 0\n", "is this a matrix"),
        (",a,b,c\na,0,2,0\nb,2,0,1\nc,0,1,0\n", "matrix of weights"),
        ("A to B\nB to C\n", "does 'to' join two names"),
        ("A: B\nB: C\nMade by Ann\n", "line 3: is 'Made by Ann' a heading"),
        ("3\nA\nB\nC\n2\nA B\nB C\n", "the graph's sizes"),
        ("1 2 1\n2 1 1\n", "line 1: is '1' a neighbor"),
        ("0 1 0 0\n1 0 0 1\n0 0 0 7\n", "is this a matrix"),
        ("[[0, 2, 0], [2, 0, 1], [0, 1, 0]]", "is 2, not 0 or 1"),
        ('[{"source": 1, "target": 2}]', "pairs, or the rows of a matrix"),
        ('{"nodes": [{"id": 1}], "links": [{"source": 1, "target": 2}]}', "each link two of those"),
    ],
    ids=lambda value: value[:30],
)
def test_the_message_names_the_cause(saved, text, message):
    with pytest.raises(clew.InputError, match=message):
        read_graph(saved(text))


def test_a_matrix_as_json_or_an_array(saved):
    rows = [[0, 1, 1], [1, 0, 1], [1, 1, 0]]
    for matrix in saved(json.dumps(rows)), rows, np.array(rows, bool), scipy.sparse.csr_array(rows):
        assert clew.count(Coloring(matrix, 3)) == 6
    assert as_graph(np.array([[5, 6], [6, 7]])).labels == [5, 6, 7]


@pytest.mark.parametrize(
    ("text", "cycles", "tours"),
    [
        ("1 2\n2 3\n1 3\n", 0, 1),  # no direction, so arcs for one and edges for the other
        ("1: 2 3\n2: 3\n", 0, 1),
        ("1 -> 2\n2 -> 3\n1 -> 3\n", 0, 0),
        ("1 -- 2\n2 -- 3\n1 -- 3\n", 1, 1),
        ("p edge 3 3\ne 1 2\ne 2 3\ne 1 3\n", 1, 1),
        ("p sp 3 3\na 1 2 1\na 2 3 1\na 1 3 1\n", 0, 0),
        ("# Undirected graph: SNAP\n1\t2\n2\t3\n1\t3\n", 1, 1),
        ("digraph { 1 -> 2 -> 3; 1 -> 3 }", 0, 0),
        ("digraph { edge [dir=none]; 1 -> 2 -> 3; 1 -> 3 }", 1, 1),
        ("graph { 1 -- 2 -- 3; 1 -- 3 }", 1, 1),
        ("Source,Target,Type\n1,2,Undirected\n2,3,Undirected\n1,3,Undirected\n", 1, 1),
        ("[[0, 1, 1], [0, 0, 1], [0, 0, 0]]", 0, 0),
    ],
)
def test_direction_belongs_to_the_graph(cli, saved, text, cycles, tours):
    file = saved(text)
    assert clew.count(Cycles(file)) == int(cli("count cycles", file).out) == cycles
    assert clew.count(Tour(file, closed=True)) == int(cli("count tour --closed", file).out) == tours
    assert cli("count color --colors 3", file).out == "6\n"
    for puzzle in "cycles", "tour --closed":
        assert cli(f"count {puzzle} --undirected", file).out == "1\n"
        assert cli(f"count {puzzle} --directed", file).out == "0\n"


@pytest.mark.parametrize(
    "text",
    [
        "*Vertices 3\n*Arcs\n1 2\n*Edges\n2 3\n",
        "p edge 3 2\na 1 2\ne 2 3\n",
        "Source,Target,Type\n1,2,Directed\n2,3,Undirected\n",
        'digraph G // a note\n{ 1 -> 2 [label="dir=none"]; 2 -> 3 [color=red, dir=both] }',
        "digraph { 1; 2; { edge [dir=none]; 2 -> 3 } 1 -> 2 }",
        'graph { 1; 2 -- 1 [dir="back"]; 2 -- 3 }',
    ],
)
def test_an_edge_among_arcs_goes_both_ways(saved, text):
    assert read_graph(saved(text)).edges() == [(0, 1), (1, 2), (2, 1)]


def test_gexf_with_the_short_namespace(saved):
    nx.write_gexf(nx.path_graph(2), file := saved(""))
    text = file.read_text().replace("www.gexf.net/1.2draft", "gexf.net/1.2")
    assert read_graph(saved(text)).edges() == [(0, 1)]


def test_labels_name_the_vertices(saved):
    path = nx.relabel_nodes(nx.path_graph(3), dict(enumerate(["New York", "Québec", "<b>"])))
    for writer in "graphml", "gexf", "gml", "pajek", "node-link":
        WRITERS[writer](path, file := saved(""))
        assert [*pairwise(clew.solve(Tour(file)))] == [*path.edges]


def test_a_star_of_small_numbers_is_no_board(saved):
    assert read_board(saved("0 1\n0 2\n0 3\n")).edges() == [(0, 1), (0, 2), (0, 3)]


def test_a_list_past_the_limit_is_refused_before_it_is_checked(saved, monkeypatch):
    monkeypatch.setattr("clew.formats.graphs.lists.MAX_VERTICES", 10)
    with pytest.raises(clew.InputError, match="over the limit of 10 vertices"):
        read_graph(saved("".join(f"{v} {v + 1}\n" for v in range(99))))


def test_networkx_is_loaded_only_for_its_formats(python, saved):
    code = "import sys; from clew.puzzles import Coloring; Coloring(sys.argv[1])\n"
    code += "print('networkx' in sys.modules)"
    assert python("-c", code, saved(TEXTS[0])).out == "False\n"
    assert python("-c", code, saved("Bw")).out == "True\n"


@pytest.mark.parametrize(
    ("text", "cause"),
    [("A --> B\nB --> C[Done]\nC --> A\n", "a label"), ("A -->|yes| B\nB --> A\n", "Mermaid")],
)
def test_mermaids_labels_are_not_taken_for_names(cli, tmp_path, text, cause):
    (file := tmp_path / "graph.txt").write_text(text)
    status, _, err = cli("solve color", file)
    assert (status, cause in err) == (2, True)


def test_a_format_that_needs_networkx_says_so(cli, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "networkx", None)
    (file := tmp_path / "triangle.g6").write_text("Bw\n")
    result = cli("count cycles", file)
    assert result.status == 2
    assert "pip install networkx" in result.err
