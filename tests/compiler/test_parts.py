"""The compiler's parts, each by itself."""

import ast
import importlib
import itertools
import math
import re
import typing
from pathlib import Path

import pytest
from differential import assert_calls_compile, function_of

import clew.compiler
from clew.compiler import raw
from clew.compiler.backend.lower_raw import RawLowering
from clew.compiler.frontend import registry
from clew.compiler.frontend.translator import Translator, translate_raw
from clew.compiler.ir import NOWHERE, Block, Function, Op, Reg
from clew.compiler.library.primitives import require
from clew.compiler.operations import OPERATIONS, Trait
from clew.compiler.raw import Cells
from clew.compiler.records import Runtime, record
from clew.compiler.shapes import REGION_FACTS, Region
from clew.compiler.typestate import TypeState
from clew.compiler.values import Kind, Refusal, Word
from clew.compiler.verify import flaws, verified
from clew.engine.native import Array, Kernel
from clew.engine.translation.lowering import StepLowering
from clew.engine.translation.module import Module

ROOT = Path(clew.compiler.__file__).parent
BELOW = "bytecode", "caches", "problem", "results", "set_tables"


def test_each_file_imports_only_from_those_listed_before_it():
    order = re.findall(r"(?m)^([a-z_.]+)  ", clew.compiler.__doc__)
    files = {name: ROOT / f"{name.replace('.', '/')}.py" for name in order}
    assert {*files.values()} == {*ROOT.rglob("*.py")} - {*ROOT.rglob("__init__.py")}
    for at, name in enumerate(order):
        earlier = [f"clew.compiler.{name}." for name in order[:at]]
        allowed = *(f"clew.{name}." for name in BELOW), *earlier
        for node in ast.walk(ast.parse(files[name].read_bytes())):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("clew"):
                for alias in node.names:
                    assert f"{node.module}.{alias.name}.".startswith(allowed), name


def test_the_table_and_the_back_end_have_the_same_operations():
    written = {name[3:] for name in dir(StepLowering) + dir(RawLowering) if name.startswith("op_")}
    assert written == {name for name, row in OPERATIONS.items() if Trait.FLOAT not in row.traits}


X, Y = Reg(), Reg()


def op(name, dest, *args):
    return Op(name, dest, args, NOWHERE)


@pytest.mark.parametrize(
    ("block", "flaw"),
    [
        (Block([op("plus", Y, X, 1)]), "b0: plus is not an operation"),
        (Block([op("add", Y, X)]), "b0: add takes 2 operands, not 1"),
        (Block([op("add", None, X, 1)]), "b0: add needs a register for its result"),
        (Block([op("check", Y, X)]), "b0: check has no result to assign"),
        (Block([op("add", Y, X, 0.5)]), "b0: add has an operand that is not a word"),
        (Block([op("add", Y, Y, 1)]), "b0: add reads a register that nothing has assigned"),
        (Block(condition=Y), "b0 tests a register that nothing has assigned"),
        (Block(condition=X), "b0 has 0 targets"),
        (Block(targets=(Block(),)), "b0 leads out of the function"),
    ],
)
def test_the_verifier_names_a_flaw(block, flaw):
    function = Function("f", {"x": [X]}, [block])
    assert next(flaws(function)) == flaw
    with pytest.raises(AssertionError, match=flaw):
        verified(function)


def test_the_compilers_own_error_is_a_refusal_only_outside_tests(monkeypatch):
    monkeypatch.setitem(registry.HANDLERS, math.erf, lambda b, n: {}[n])
    function = function_of("math.erf(3)", {"math": math})
    with pytest.raises(KeyError):
        Translator(TypeState(set())).call(function, 1, 2)
    monkeypatch.delenv("CLEW_VERIFY")
    with pytest.raises(Refusal, match="trips the compiler"):
        Translator(TypeState(set())).call(function, 1, 2)


def test_one_decorator_adds_a_builtin(monkeypatch):
    monkeypatch.setitem(registry.REPLACEMENTS, math.perm, None)  # so that it is taken out again

    @registry.replaces(math.perm)
    def perm(n, k, /):
        require(n >= 0 and k >= 0)
        return math.prod(range(n - k + 1, n + 1))

    assert_calls_compile([function_of("math.perm(a, b)", {"math": math})])


@pytest.mark.parametrize("fact", REGION_FACTS)
def test_a_merged_region_keeps_every_fact(fact):
    types, kept, gone = TypeState(set()), Region(list), Region(list)
    types.mark(gone, fact)
    types.merge(kept, gone)
    assert getattr(kept, fact) and gone.find() is kept


def test_a_fact_outdates_only_code_that_relied_on_it():
    types, region = TypeState(set()), Region(list)
    types.absorb(region, [Kind.INT])
    region.rely_on()
    types.absorb(region, [Kind.INT])
    assert not types.changed
    types.absorb(region, [Kind.NONE])
    assert types.changed


def test_a_listing_shows_branches_and_faults():
    b, x = Translator(TypeState(set())), Reg()
    b.effect("return", b.call(lambda x: 12 // x if x < 5 else x, Word(x)).reg)
    lines = [line.strip() for line in str(b.finish("f", {"x": [x]})).splitlines()]
    assert lines[0] == "f(x: r0)" and "r1 = lt r0 5" in lines
    assert any(re.fullmatch(r"if r1 goto b\d else b\d", line) for line in lines)
    assert "check r2 [Fault.RAISES]" in lines


@record
class Sums(Runtime):
    low: int
    high: int


def square_sum(length: int, sums: Sums, cells: Cells) -> int:
    vector = raw.read(cells, 0, raw.VECTOR)
    raw.write(cells, 1, raw.compress(vector, ~raw.zeros(vector)), raw.VECTOR)
    sums.low, sums.high = raw.multiply_add(raw.total(vector), raw.total(vector), sums.low, 0)
    return raw.moved(cells, 8 * length)[-1] << 63


def test_raw_code_has_records_vectors_and_words_that_wrap():
    cells, sums = Array.of([0, 1 << 32, 0, 0, 2, 0, 0, 1]), Sums(low=5)
    assert Kernel(Module(square_sum, 8))(sums, cells) == -1 << 63
    assert cells.cells[8:11].tolist() == [1 << 32, 2, 1]
    assert (sums.high << 64) + sums.low == ((1 << 32) + 3) ** 2 + 5


def test_raw_code_that_would_always_raise_is_refused():
    def misspelled(cells: Cells) -> int:
        return raw.QUARTER

    with pytest.raises(Refusal, match="raises an exception in raw code"):
        translate_raw(misspelled)


def layout_of(cls, cells, flags):
    """Its truth values take the two bits of `flags` in turn."""

    def sample(at, type):
        if type in (int, bool):
            return cells if type is int else bool(flags >> at % 2 & 1)
        return layout_of(type, cells, flags) if hasattr(type, "_fields") else ((3, cells),)

    return cls(*itertools.starmap(sample, enumerate(typing.get_type_hints(cls).values())))


@pytest.mark.parametrize("name", ["depth_first", "batched", "merged", "memo", "once"])
def test_a_kernel_translates_for_any_layout(name):
    """A constant decides which lines are translated at all, and bytecode differs by version."""
    kernel = getattr(importlib.import_module(f"clew.engine.kernels.{name}"), name)
    layout = next(iter(typing.get_type_hints(kernel).values()))
    for cells, flags in itertools.product([1, 64], range(4)):
        function = translate_raw(kernel, layout_of(layout, cells, flags))
        assert "return" in {op.name for op in function.ops()}
