"""`ExactCover`, against the definition."""

import itertools
import pickle
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import clew
from clew.models.cover.bitsets import Bitsets
from clew.models.cover.links import Links


def brute_force(options, primary):
    """Every subset that obeys the rules. An option with no primary item is never chosen."""
    usable = [at for at, option in enumerate(options) if set(option) & set(primary)]
    for size in range(len(usable) + 1):
        for subset in itertools.combinations(usable, size):
            entries = [entry for at in subset for entry in options[at].items()]
            uses = Counter(item for item, _ in entries)
            if all(least <= uses[item] <= most for item, (least, most) in primary.items()) and all(
                color is not None and color == other
                for (item, color), (same, other) in itertools.combinations(entries, 2)
                if item == same and item not in primary
            ):
                yield subset


@st.composite
def covers(draw):
    once = st.just((1, 1))
    times = st.tuples(st.integers(0, 2), st.integers(0, 3)).map(lambda pair: tuple(sorted(pair)))
    primary = draw(st.dictionaries(st.sampled_from("abcd"), draw(st.sampled_from([once, times]))))
    color = st.sampled_from(draw(st.sampled_from([[None], [None, 0, "red"]])))
    entries = {**dict.fromkeys(primary, st.none()), "x": color, "y": color}
    return draw(st.lists(st.fixed_dictionaries({}, optional=entries), max_size=8)), primary


@settings(max_examples=100)
@given(covers())
def test_every_formulation_finds_the_covers_of_the_definition(cover):
    model = clew.ExactCover(*cover, secondary="xy")
    expected = sorted(brute_force(*cover))
    assert sorted(clew.solutions(model)) == expected
    assert clew.count(model) == len(expected)
    for name, rung in model.ladder().items():
        assert sorted(clew.solutions(rung)) == expected, name
    plain = type("Plain", (clew.ExactCover,), {"for_verb": clew.Problem.for_verb})
    assert sorted(clew.solutions(plain(*cover, secondary="xy"))) == expected


def queens(n):
    squares = itertools.product(range(n), repeat=2)
    options = [[("row", r), ("column", c), ("/", r + c), ("\\", r - c)] for r, c in squares]
    return clew.ExactCover(options, secondary={item for option in options for item in option[2:]})


def rings(length, colors):
    """Proper colorings of a cycle. Each edge is an item, and its ends are colored items."""
    options = [
        {("edge", at): None, at: one, (at + 1) % length: other}
        for at in range(length)
        for one, other in itertools.permutations(range(colors), 2)
    ]
    return clew.ExactCover(options, secondary=range(length))


def regular_graphs(vertices, degrees):
    edges = itertools.combinations(range(vertices), 2)
    return clew.ExactCover(edges, dict.fromkeys(range(vertices), degrees))


@pytest.mark.parametrize(
    ("formulation", "model", "count"),
    [
        (Bitsets, queens(12), 14200),
        (Bitsets, rings(6, 9), 8**6 + 8),
        (Links, rings(5, 6), 5**5 - 5),
        (Links, regular_graphs(8, 3), 19355),  # OEIS A002829
        (Links, regular_graphs(8, (0, 1)), 764),  # the involutions
    ],
)
def test_compiled_and_in_several_threads(formulation, model, count):
    search = clew.Search(formulation(model), engine="compiled", workers=3)
    assert (search.count(), search.stats.walker) == (count, "compiled")


@pytest.mark.parametrize("formulation", [Bitsets, Links])
def test_the_walkers_agree_node_for_node(formulation):
    assert "compiled" in clew.check(formulation(rings(4, 9)), max_nodes=600).walkers


def test_a_large_sparse_cover_is_solved():
    cells = list(itertools.product(range(60), repeat=2))
    dominoes = [((r, c), (r + d, c + 1 - d)) for r, c in cells for d in (0, 1)]
    dominoes = [pair for pair in dominoes if max(pair[1]) < 60]
    model = clew.ExactCover(dominoes)
    assert isinstance(model.for_verb("solve"), Links)
    assert sorted(cell for at in clew.solve(model) for cell in dominoes[at]) == cells


@pytest.mark.parametrize("rows", list(itertools.permutations([{3}, {0, 1}, {2, 4}])))
def test_no_row_drops_out_of_a_solution(rows):
    assert list(clew.solutions(clew.ExactCover(rows))) == [(0, 1, 2)]


MATRIX = np.array([[0, 0, 0, 1, 0], [1, 1, 0, 0, 0], [0, 1, 1, 0, 0], [0, 0, 1, 0, 1]])


@pytest.mark.parametrize(
    "matrix",
    [
        MATRIX,
        np.asfortranarray(MATRIX),
        MATRIX.repeat(2, axis=1)[:, ::2],
        *map(MATRIX.astype, [bool, np.int8, float]),
    ],
)
def test_any_layout_of_a_matrix(matrix):
    assert list(clew.solutions(clew.ExactCover(matrix))) == [(0, 1, 3)]
    assert clew.solve(clew.ExactCover.from_matrix(matrix.tolist())) == (0, 1, 3)


@pytest.mark.parametrize(
    ("matrix", "message"),
    [
        ([], "two dimensions"),
        ([1, 0], "two dimensions"),
        (["10", "01"], "two dimensions"),
        ([[1, 0], [1]], "the same length"),
        ([MATRIX[0], MATRIX[1, :2]], "the same length"),
        ([[1, 0], [0, 2]], "row 1, column 1 of the matrix is 2"),
    ],
)
def test_bad_nested_lists_are_named(matrix, message):
    with pytest.raises(clew.InputError, match=message):
        clew.ExactCover.from_matrix(matrix)


def test_a_sparse_matrix_with_a_stored_zero():
    from scipy import sparse

    for form in sparse.csr_array, sparse.csc_matrix, sparse.dok_array, sparse.lil_matrix:
        assert clew.solve(clew.ExactCover(form(MATRIX))) == (0, 1, 3)
    assert clew.solve(clew.ExactCover(sparse.coo_array(([0, 1], ([0, 1], [0, 0]))))) == (1,)


def test_an_empty_column_cannot_be_covered_unless_it_is_secondary():
    assert clew.count(clew.ExactCover(np.array([[1, 0]]))) == 0
    assert clew.count(clew.ExactCover(np.array([[1, 0]]), secondary=[1])) == 1


def test_names_come_back_as_the_same_objects():
    name = object()
    assert clew.solve(clew.ExactCover({name: [object()]}), engine="compiled") == (name,)


def test_no_items_is_one_empty_cover():
    assert list(clew.solutions(clew.ExactCover([]))) == [()]


def test_sample_and_estimate():
    assert set(clew.sample(queens(6), 60, seed=1)) == set(clew.solutions(queens(6)))
    assert clew.estimate(queens(6), seed=1).solutions.value == pytest.approx(4, rel=0.5)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (({"p": "ab"}, "a"), "option 'p': the item 'b' is unknown"),
        ((["aba"],), "option 0: the item 'a' is repeated"),
        (([[0, 1, 1]],), "use from_matrix"),
        (([{"a": "red"}],), "not secondary"),
        ((["a"], "a", "a"), "'a' is declared twice"),
        ((["a"], {"a": (2, 1)}), "cannot be covered"),
        ((["a"], {"a": 1.5}), "cannot be covered"),
        (([[[1]]],), "hashable"),
        (([3],), "not a collection"),
        (("cover.txt",), "must be a list, a dict or a matrix"),
        (([[0]], 1), "primary must be a collection"),
        ((np.eye(2), None, 1), "secondary must be a collection"),
        ((np.array([[2]]),), "row 0, column 0 of the matrix is 2"),
        ((np.array([1]),), "two dimensions"),
    ],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(clew.InputError, match=message) as caught:
        clew.ExactCover(*arguments)
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("| a comment\na b | x\n| another\na x:1\nb x:1\nb x:2\nb x\n", 1),
        ("\ufeff// note\r\n\r\na \\\r\n b\\\r\n c // more\r\na\tb\r\nc\r\na b \\\r\nc", 2),
        ("2:3|C\nC\nC\nC\n", 4),
        ("C[2:3]\nC\nC\nC\n", 4),
        ("2|C D[0:1]\nC\nC\nC D\n", 3),
        ("a b\n", 0),
    ],
)
def test_files_in_each_dialect(cli, tmp_path, text, count):
    (file := tmp_path / "problem.dlx").write_bytes(text.encode())
    assert cli("count cover", file) == (0, f"{count}\n", "")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a b\n\na c\n", "line 3: the item 'c' is unknown"),
        ("a b\na \\\n a\n", "line 2: the item 'a' is repeated"),
        ("a | x\na x:1 x:2\n", "line 2: the item 'x' is repeated"),
        ("// note\na a\n", "line 2: the item 'a' is declared twice"),
        ("a | a\n", "line 1: the item 'a' is declared twice"),
        ("a\na:red\n", "line 2: the item 'a' has a color"),
        ("a | x\na x:\n", "line 2: 'x:' has no color"),
        ("a | b | c\n", "line 1: '|' cannot name an item"),
        ("a | 2:3|x\n", "line 1: '2:3|x' cannot name an item"),
        ("3:2|a\n", "line 1: the item 'a' cannot be covered"),
        ("", "no line of items"),
    ],
)
def test_a_bad_file_is_refused_with_its_line(cli, tmp_path, text, message):
    (file := tmp_path / "problem.dlx").write_text(text)
    status, out, err = cli("count cover", file)
    assert (status, out) == (2, "")
    assert message in err


def test_the_example(cli):
    assert cli("solve cover").out == "('c e', 'a d f', 'b g')\n"


def test_one_model_answers_every_question_in_turn(corpus):
    from clew.puzzles import read_cover

    assert clew.solve(read_cover(corpus / "cover/langford_6.xc")) is None
    model = read_cover(corpus / "cover/langford_7.xc")
    first, found = clew.solve(model), list(clew.solutions(model))
    assert (first, clew.count(model), len(set(found))) == (found[0], 26, 26)


def test_one_item_needs_no_list():
    options = [["first"], ["first", "spare"]]
    assert clew.count(clew.ExactCover(options, secondary="spare")) == 2
    assert clew.count(clew.ExactCover(options, "first", "spare")) == 2


def test_a_narrow_cover_is_counted_by_merging():
    dominoes = [[cell, cell + 8] for cell in range(56)]
    dominoes += [[cell, cell + 1] for cell in range(64) if cell % 8 < 7]
    board = clew.ExactCover(dominoes, primary=range(64))
    assert clew.count(board, max_nodes=100_000) == 12_988_816
    [tiling] = clew.sample(board, seed=1, max_nodes=100_000)
    assert sorted(cell for option in tiling for cell in dominoes[option]) == [*range(64)]


@pytest.mark.parametrize("collect", [list, set, dict.fromkeys])
@pytest.mark.parametrize("primary", [None, "ab"])
def test_a_color_after_a_colon(collect, primary):
    options = [["a", "spot:red"], ["b", "spot:blue"], ["b", "spot:red"], ["b", "spot"]]
    options = [*map(collect, options), {"b": None, "spot": "red"}]
    for secondary in ["spot"], "spot":
        model = clew.ExactCover(options, primary, secondary)
        assert sorted(clew.solutions(model)) == [(0, 2), (0, 4)]
        assert clew.count(clew.ExactCover(options[:2], primary, secondary)) == 0


def test_a_colon_may_be_part_of_a_name():
    options = [["row:1", "x:1"], ["row:2", "x:2"]]
    assert clew.count(clew.ExactCover(options, secondary=["y"])) == 1
    assert clew.count(clew.ExactCover(options, secondary=["x", "x:1", "x:2"])) == 1
    assert clew.count(clew.ExactCover(options, ["row:1", "row:2", "x:1", "x:2"], ["x"])) == 1
    assert clew.count(clew.ExactCover([["a", "x:1:red"], ["b", "x:1:tan"]], None, ["x:1"])) == 0


@pytest.mark.parametrize(
    ("option", "message"),
    [
        (["a", "x:"], "no color after its colon"),
        (["a", "x:red", "x"], "'x' is repeated"),
        ({"a": None, "x:red": "blue"}, "two colors"),
        (["a", "x:y:red"], "two ways"),
        (["a", "7:red"], "two ways"),
        (["a", "x:1"], "two ways"),
    ],
)
def test_an_unclear_colon_is_refused(option, message):
    with pytest.raises(clew.InputError, match=f"option 1: .*{message}"):
        clew.ExactCover([{"a": None, "x": 1}, option], secondary=["x", "x:y", 7])


def test_options_in_a_set_are_named_by_their_positions_in_it():
    options = {frozenset(pair) for pair in itertools.combinations("abcdef", 2)}
    listed, model = list(options), clew.ExactCover(options)
    options.clear()
    found = list(clew.solutions(pickle.loads(pickle.dumps(model))))
    assert len(set(found)) == 15
    for cover in found:
        assert sorted(item for at in cover for item in listed[at]) == list("abcdef")
        assert list(cover) == sorted(cover)


@pytest.mark.parametrize(
    ("model", "verb", "method"),
    [
        (clew.ExactCover([(0, 1), (1, 2), (2, 3)]), "count", "first open item"),
        (queens(6), "solve", "bitsets"),
        (regular_graphs(6, 3), "count", "dancing links"),
    ],
)
def test_the_statistics_name_the_method(model, verb, method):
    search = clew.Search(model)
    getattr(search, verb)()
    assert search.stats.method == method


def test_each_method_can_be_asked_for():
    model = clew.ExactCover(itertools.combinations(range(6), 2))
    for name in model.ladder():
        search = clew.Search(model, method=name)
        assert (search.count(), search.stats.method) == (15, name)
    for name in "dancing links", "bitsets":
        assert [*clew.solutions(model, method=name)] == [
            *clew.solutions(model, method="as written")
        ]
