"""Graph files as people save them."""

import json
import random
from contextlib import suppress

import pytest

import clew
from clew.formats.ducts import read_board
from clew.formats.graphs.reading import read_graph
from clew.puzzles import Coloring

NUMBERED = [
    "1 2\n2 3\n3 1\n3 4\n",
    "\ufeff# edges\r\n1\t2\r\n\r\n2\t3\r\n3\t1\r\n3\t4  # a tail",
    "My small graph\nsource;target\n1;2\n2;3\n3;1\n3;4\n;\n",
    "A graph with 4 vertices\n1, 2\n2, 3\n3, 1\n3, 4\n2, 1\n",
    "left right\n1 2\n2 3\n3 1\n3 4\n",
    "1 2 0.5\n2 3 1.5\n3 1 2\n3 4 1\n",
    "1 2 7\n2 3 8\n3 1 9\n3 4 1\n",
    "1 2 {}\n2 3 {'weight': 3}\n3 1 {}\n3 4 {}\n",
    "1|2\n2|3\n3|1\n3|4\n",
    "1.0,2\n2E+00,3\n3,1\n3.0,4.0\n",
    "id,source,target\n7,1,2\n8,2,3\n9,3,1\n10,3,4\n",
    ",source,target,weight\n0,1,2,5\n1,2,3,5\n2,3,1,5\n3,3,4,5\n",
    "Vertex adjacent vertices\n3 1 2 4\n1 2\n",
    ",u,v,length\n0,1,2,.5\n1,2,3,.5\n2,3,1,.5\n3,3,4,.5\n",
    '"","V1","V2"\n"1",1,2\n"2",2,3\n"3",3,1\n"4",3,4\n',
    "edge_id,node1,node2\n10,1,2\n20,2,3\n30,3,1\n40,3,4\n",
    ":START_ID,:END_ID,:TYPE\n1,2,K\n2,3,K\n3,1,K\n3,4,K\n",
    'from,to,note\n1,2,"see # 4"\n2,3,"two\n\n# lines, 5"\n3,1,\n3,4,\n',
    "from,to,when\n1,2,Mon: x\n2,3,a - b\n3,1,Mon: z\n3,4,Wed: k\n",
    'node,neighbors,color\n1,"2,3",red\n2,3,red\n3,4,blue\n',
    "node,neighbor1,neighbor2,neighbor3\n3,1,2,4\n1,2,,\n",
    "  source target weight\n0 1 2 5\n1 2 3 5\n2 3 1 5\n3 3 4 5\n",
    "Edge list of roads\n1 2\n2 3\n3 1\n3 4\n",
    "[[1 2]\n [2 3]\n [3 1]\n [3 4]]",
    "[(1, 2), (2, 3), (3, 1), (3, 4)]\n",
    "{(1, 2), (2, 3), (3, 1), (3, 4)}",
    "1-2\n2-3\n3-1\n3-4\n",
    "1 -> 2\n2 -> 3\n3 -> 1, 4\n",
    "1: 2 3\n2: 1 3\n3: 1 2 4\n4: 3\n",
    "1:2,3\n2:3\n3:4\n4:\n",
    "1: [2, 3]\n2: [3]\n3: [4]\n4: []\n",
    "(1, 2)\n(2, 3)\n(3, 1)\n(3, 4)\n",
    "1 2 3\n2 3\n3 4\n4\n",
    'node,neighbors\n1,"2,3"\n2,3\n3,2;4\n4,\n',
    "```\n1 2\n2 3\n3 1\n3 4\n```\n",
    "```json\n[[1, 2], [2, 3], [3, 1], [3, 4]]\n```",
    "| from | to |\n|---|---|\n| 1 | 2 |\n| 2 | 3 |\n| 3 | 1 |\n| 3 | 4 |\n",
    "sep=,\n\uff11\uff0c2\n2,3\n3,1\n3,4\n",
    json.dumps(
        {
            "nodes": [{"id": v} for v in (1, 2, 3, 4)],
            "links": [{"source": u, "target": v} for u, v in [(1, 2), (2, 3), (3, 1), (3, 4)]],
        }
    ),
    "c a comment\np edge 4 4\ne 1 2\ne 2 3\ne 3 1\ne 3 4\n",
    "A title\r\nP COL 4 8\r\nn 1 5\r\nE\t1\t2\r\nE 2 3\r\nE 3 1\r\nE 3 4\r\n",
]
NAMED = [
    "New York,Québec\nQuébec,Guinea-Bissau\nGuinea-Bissau,New York\nGuinea-Bissau,p\n",
    'from,to,note\n"New York",Que\u0301bec,x\nQuébec,Guinea-Bissau,y\n'
    "Guinea-Bissau,New York,z\nGuinea-Bissau,p,x\n",
    '"New York" Québec 3\nQuébec Guinea-Bissau 4\nGuinea-Bissau "New York" 1\nGuinea-Bissau p 2\n',
    '"from" "to"\n"1" "New York" Québec\n"2" Québec Guinea-Bissau\n'
    '"5" Guinea-Bissau "New York"\n"7" Guinea-Bissau p\n',
    "New York: Québec, Guinea-Bissau\nQuébec: Guinea-Bissau\np: Guinea-Bissau\n",
    "New York - Québec\nQuébec - Guinea-Bissau\nGuinea-Bissau - New York\nGuinea-Bissau - p\n",
    "New York -> Québec, 3\nQuébec -> Guinea-Bissau, 4\nGuinea-Bissau -> New York, 1\n"
    "Guinea-Bissau -> p, 2\n",
    '{"New York": ["Québec"], "Guinea-Bissau": ["New York", "Québec", "p"]}',
]


@pytest.fixture
def read(tmp_path):
    def read(text, reader=read_graph, **options):
        (file := tmp_path / "graph").write_bytes(text.encode())
        return reader(file, **options)

    return read


def edges(graph):
    return {frozenset(graph.labels[v] for v in edge) for edge in graph.edges()}


@pytest.mark.parametrize("text", NUMBERED + NAMED)
@pytest.mark.parametrize("reader", [read_graph, read_board])
def test_a_triangle_with_a_tail(read, text, reader):
    a, b, c, d = (1, 2, 3, 4) if text in NUMBERED else ("New York", "Québec", "Guinea-Bissau", "p")
    graph = read(text, reader)
    assert len(graph) == 4
    assert edges(graph) == set(map(frozenset, [(a, b), (b, c), (c, a), (c, d)]))


def test_isolated_vertices_and_matrices(read):
    assert len(read("p edge 5 1\ne 1 2\n")) == 5
    assert read("a b\nc\n").labels == ["a", "b", "c"]
    assert read("0 1 0\n0 0 1\n0 0 0\n", directed=True).edges() == [(0, 1), (1, 2)]
    assert edges(read("a,b,c\n0,1,0\n1,0,0\n0,0,0\n")) == {frozenset("ab")}
    assert edges(read(",a,b,c\na,0,1.0,0\nb,1,0,0\nc,0,0,0.0\n")) == {frozenset("ab")}


def test_a_matrix_with_its_columns_in_another_order_and_one_from_numpy(read):
    assert read(",B,A,C\na,1,0,0\nb,0,0,1\nc,0,0,0\n").edges() == [(0, 1), (1, 2)]
    assert read("[[0. 1. 0.]\n [0. 0. 1.]\n [0. 0. 0.]]").edges() == [(0, 1), (1, 2)]


def test_quotation_marks_keep_a_name_whole(read):
    assert read('"Gate # 1","New\nYork"\n').labels == ["Gate # 1", "New York"]
    assert read("(\"O'Hare\", 'b')\n('b', 'c')\n").labels == ["O'Hare", "b", "c"]


def test_plain_files_that_resemble_others(read):
    assert read("0 1 2 3\n1\n2\n3\n").edges() == [(0, 1), (0, 2), (0, 3)]
    assert read("3\n0 1 1\n1 0 0\n1 0 0\n").edges() == [(0, 1), (0, 2)]
    assert len(read("node1,node2\nnode3,node4\n")) == 4
    assert read("00 01\n01 11\n").labels == ["00", "01", "11"]
    assert len(read("0 00\n0 01\n1 10\n", format="edges")) == 5
    assert read("Ohio -> New York\nOhio -> Iowa\n").labels == ["Ohio", "New York", "Iowa"]
    assert len(read("Ohio,Iowa,5\nUtah,Idaho,7\nUtah,Nevada,2\n")) == 5
    assert len(read("A: 1 2\nB: 2 3\n").edges()) == 4
    assert len(read("1: 2 3\n2: 4 5\n").edges()) == 4


def test_a_header_gives_the_direction_and_bits_need_no_spaces(read):
    assert read("target,source\n0,1\n1,2\n", directed=True).edges() == [(1, 0), (2, 1)]
    assert read("010\n001\n000\n", directed=True).edges() == [(0, 1), (1, 2)]


def test_a_format_settles_a_doubt(read):
    text = "1 2 3\n2 3 4\n"
    assert len(read(text, format="edges").edges()) == 2
    assert len(read(text, format="adjacency").edges()) == 4
    assert len(read("a A\n", format="edges")) == 2
    assert len(read("0\n", format="matrix")) == 1


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no vertices"),
        ("from,to\n", "no vertices"),
        ("u,v\na,b\nb,c\n", "line 1: is 'u v' a heading"),
        ("A-B,5\nB-C,7\n", "line 1: is '5' the weight"),
        ("a: b\nb: none\n", "line 2: does 'none' mean"),
        ("a b\nb c\nEOF\n", "line 3: does 'EOF' mark the end"),
        ("Québec,a\nQuebec,b\na,b\n", "line 2: .* differ only in case, accents"),
        ("from,to,km\nOhio,Utah,5\nOHIO,Iowa,7\n", "line 3: 'OHIO' and 'Ohio'"),
        ("from,to,km\nOhio,Utah,5\nIowa,,7\n", "line 3: an end of this edge is missing"),
        ("from,to\n1,2\n#N/A,3\n", "line 3: is '#N/A' a note"),
        ("Australia\nWA: NT\nNT: SA\nT:\n", "line 1: is 'Australia' a heading"),
        ("Homework 3: maps\nWA: NT\nNT: SA\n", "line 1: is 'Homework 3 maps' a heading"),
        ("Map of Oz\nWA: NT SA\nNT: SA\n", "line 1: is 'Map of Oz' a heading"),
        ("Australia\nWA: NT\nNT: SA\nT\n", "line 1: is 'Australia' a heading"),
        ("1 2 #x\n2 3\n", "line 1: is '1 2 #x' a heading"),
        ("1 2\n2 3\n3 l\n", "line 3: is 'l', among numbers"),
        ("a b\nb c\nThat is all\n", "line 3: is 'That is all' a note"),
        ("WA,OR ID\nOR,WA ID\nID,WA OR\n", "line 1: is 'OR ID' several names"),
        ("a: b(3), c(4)\nb: c(1)\n", "line 1: is the number in 'b.3.' a weight"),
        ("a: b 3 c 4\nb: c 1\n", "line 1: is '3' a neighbor"),
        ("a -> b [w=3]\nb -> c [w=1]\n", "line 1: is '.w=3.' a note"),
        ("a: (b,3), (c,4)\n", "line 1: .* in quotation marks"),
        ("01 2\n1 3\n", "line 2: '1' and '01' differ only"),
        ("WA: NT and SA\nNT: SA\n", "line 1: is 'and' a note"),
        ("A-B B-C\nC-D D-A\n", "line 1: is 'A-B' an edge"),
        ("1 2\n2 3\n0 0\n", "line 3: does '0 0' mark the end"),
        ("1\0 \0002\0", "line 1: this is not UTF-8"),
        ("1 2 3\n2 3 4\n", "line 1: is '3' a neighbor"),
        ("4 3\n1 2\n2 3\n3 4\n", "line 1: are these the graph's sizes"),
        ("US borders\nAL FL\nAL GA\n", "line 1: is 'US borders' a heading"),
        ("Graph 1\n1 2\n2 3\n", "line 1: is 'Graph 1' a heading"),
        ("AL FL\nal GA\n", "line 2: 'al' and 'AL'"),
        ('"a\nb",c\n"d,e\n', "line 3: a quotation mark"),
        ("a <-> b\nb <-> c\n", "line 1: does '<->' join two names"),
        ("a<->b 1\nb<->c 2\n", "line 1: write ->, - or : instead of <-"),
        ("A=B,C\nB=C\n", "line 1: does = follow the first name"),
        ("0,5,0\n5,0,2\n0,2,0\n", "line 1: is this a matrix of weights"),
        ("id,name,parent\n1,x,y\n2,y,z\n", "line 1: which columns have the ends"),
        ('id,name,neighbors\n1,x,"2,3"\n2,y,1\n', "line 1: which columns have the ends"),
        ("src | dst\na | b\nb | c\n(2 rows)\n", "line 4: does '2 rows' mark the end"),
        ("a:\n  - b\n  - c\nb:\n  - c\n", "bullets are not read"),
        ("a,b,c,\n0,1,0,a\n1,0,1,b\n0,1,0,c\n", "line 2: is this a matrix"),
        ("inf 3 4\n3 inf 5\n4 5 inf\n", "matrix of weights"),
        ("[[1 2]\n ...\n [3 4]]", "line 2: this is no whole list"),
        ("% bip unweighted\n1 1\n1 2\n", "bipartite KONECT"),
        ("p edge 4\ne 1 2\n", "line 1: expected the numbers"),
        ('{"source": ["a"], "target": ["b"]}', "'source' is no vertex"),
        ("Id,Label\n1,a\n2,b\n", "line 1: this is a table of vertices"),
        ("1 0.5 0.2\n0.5 1 0.3\n0.2 0.3 1\n", "matrix of weights"),
        ("source,target\n0,1,5\n1,2,7\n", "line 2: is '5' a neighbor"),
        ("Vertex adjacent vertices\n1 2 3\n2 3 1\n3 1 2\n", "line 1: are all columns neighbors"),
        ("a -> b -> c\n", "line 1: write one edge"),
        ("p edge 3 2\ne 1 2\ne 2 4\n", "line 3: vertex 4"),
        ("p edge 3 3\ne 1 2\n", "ends after 1 of the 3"),
        ("p edge 3 1\ne 1\n", "line 2: expected"),
        ("e 1 2\ne 2 3\ne 3 1\n", "line 1: an edge comes before"),
        ("p band 3 1\ne 1 2 5\n", "bandwidth"),
        ("p edge 99999999999 0\n", "the limit"),
        ('{"a": ["b"],\n', "line 2: this is not valid JSON"),
        ('{"type": "Topology"}', "FeatureCollection"),
        pytest.param("[" * 100_000, "nested too deeply", id="deep"),
    ],
)
def test_the_message_names_the_cause(read, text, message):
    if "Topology" in text:
        pytest.importorskip("shapely")
    with pytest.raises(clew.InputError, match=message):
        read(text)


def geojson(**regions):
    features = [
        {
            "type": "Feature",
            "properties": {"NAME": name},
            "geometry": {"type": "Polygon", "coordinates": [[*ring, ring[0]]]},
        }
        for name, ring in regions.items()
    ]
    return json.dumps({"type": "FeatureCollection", "features": features})


def square(x, y):
    return [[x, y], [x + 1, y], [x + 1, y + 1], [x, y + 1]]


def test_regions_that_touch_at_a_point_are_not_neighbors(read):
    pytest.importorskip("shapely")
    graph = read(geojson(a=square(0, 0), b=square(1, 0), c=square(1, 1), d=square(0, 1)))
    assert edges(graph) == set(map(frozenset, ["ab", "bc", "cd", "da"]))
    _, picture = clew.Search(Coloring(graph, 2)).solve(pictures=True)
    assert len(picture.shapes) == len(picture.colors) == 4


def test_a_border_need_not_have_the_same_corners_on_both_sides(read):
    pytest.importorskip("shapely")
    on_the_slope = [1, 0.3333333334]
    text = geojson(
        a=[[0, 0], [3, 0], [3, 1]],
        b=[[0, 0], on_the_slope, [1, 2]],
        c=[on_the_slope, [3, 1], [1, 2]],
    )
    assert edges(read(text)) == set(map(frozenset, ["ab", "bc", "ca"]))


def test_the_states(corpus):
    pytest.importorskip("shapely")
    assert len(read_graph(corpus / "graphs/ne_110m_us_states.geojson").edges()) == 109


def test_damaged_files_raise_only_input_errors(read):
    chance = random.Random(0)
    samples = [*NUMBERED, *NAMED, "3 2\n2 0 0\n1 0 3\n", "S.#\n..F\n", "0 1 0\n1 0 1\n0 1 0\n"]
    samples += [geojson(a=square(0, 0), b=square(1, 0))] * 3
    scraps = [*'\n\r\t ,;:"#-[]{}0123.xe²\0', "null", "NaN", "1e999", "9" * 5000, ""]
    outcomes = set()
    for _ in range(400):
        text = chance.choice(samples)
        for _ in range(chance.randint(1, 4)):
            at = chance.randrange(len(text) + 1)
            text = text[:at] + chance.choice(scraps) + text[at + chance.choice([0, 1, 1, 9]) :]
        outcome = "refused"
        with suppress(clew.InputError):
            outcome = type(read(text, read_board)).__name__
        outcomes.add(outcome)
    assert outcomes == {"refused", "Graph", "Board"}


def test_a_feature_with_no_geometry_has_no_neighbors(read):
    pytest.importorskip("shapely")
    data = json.loads(geojson(a=square(0, 0), b=square(1, 0), c=square(2, 0)))
    data["features"][2]["geometry"] = None
    graph = read(json.dumps(data))
    assert (len(graph), edges(graph)) == (3, {frozenset("ab")})
    assert "<svg" in clew.Search(Coloring(graph, 2)).solve(pictures=True)[1].svg()
    assert len(read(json.dumps(data["features"][0]))) == 1


def test_regions_meet_across_the_antimeridian(read):
    pytest.importorskip("shapely")
    graph = read(geojson(a=square(179, 0), b=square(-180, 0), c=square(-180, 1)))
    assert edges(graph) == {frozenset("ab"), frozenset("bc")}


def test_a_dict_as_python_prints_it(tmp_path):
    (file := tmp_path / "graph.txt").write_text("{'a': {'c', 'b'},\n 'b': ('c',), 'd': [],}\n")
    assert clew.solve(Coloring(file)).keys() == {*"abcd"} and clew.count(Coloring(file, 3)) == 18
