"""What has been learned of a problem's values: their shapes, which only widen."""

from __future__ import annotations

import math
from collections import OrderedDict, defaultdict
from collections.abc import Callable, Hashable, Iterable
from numbers import Number
from typing import Any, NamedTuple

from clew import set_tables
from clew.compiler.ir import Line, Operand, Pointer
from clew.compiler.layouts import LARGE_SIDES, SMALL_SIDES, usual_box
from clew.compiler.shapes import (
    ATOMS,
    FIRST_ATOM,
    LONGEST_ROW,
    REGION_FACTS,
    Fixed,
    Region,
    RowShape,
    Shape,
    describe_shape,
    float_bits,
    is_maybe,
    items_of,
    size,
)
from clew.compiler.values import (
    ANYTHING,
    DICTS,
    NUMPY_KINDS,
    SETS,
    Kind,
    Maybe,
    Ref,
    Refusal,
    Symbolic,
    Value,
    Word,
    as_row,
    atom_kind,
    code_points,
    describe,
    is_atom,
    is_plain_object,
)

PLAIN_KINDS = {int: Kind.INT, bool: Kind.BOOL}


class Table(NamedTuple):
    """What a function gives for each atom, and whether it gives anything."""

    function: Callable[[Any], Any]
    defined: list[bool]
    values: list[Any]


class TypeState:
    """Code is translated again and again, until one pass leaves these unchanged."""

    def __init__(self, owned: set[int], placeholder: Any = ANYTHING) -> None:
        self.owned = owned  # ids of the objects that the problem's fields lead to
        self.placeholder = placeholder  # a constant that is never read, and so has no type
        self.changed = False  # whether code that is already written is out of date
        self.shuffled = False  # whether items may be yielded in another order than Python's
        self.keeps_set_order = False  # whether all sets that are looped over are as in CPython
        self.uses_salted_hashes = False  # whether an order may differ in another process
        self.outgrown: set[Line] = set()  # where a key has proved larger than code had bet on
        self.has_numpy = False  # whose ints wrap at 64 bits, so that no wider word will do
        self.sites: dict[Hashable, Region] = {}
        self.constants: dict[int, tuple[Any, Region]] = {}
        self.fields: dict[tuple[int, str], list[Any]] = {}  # assigned attributes, boxed
        self.atoms: list[Any] = []
        self.atom_words: dict[str | int, int] = {}  # by the string, or by the id of anything else
        self.tables: dict[Hashable, Table] = {}
        self.memos: dict[tuple[int, str], tuple[Any, Any]] = {}
        self.optional: list[Shape] = []  # the shapes whose words may all be zeros
        self.named: dict[str, Shape] = {}
        self.long_loops: set[Hashable] = set()  # that proved too long to unroll
        self.plain_dicts: dict[int, dict[Any, Any]] = {}  # see `containers.subscripted`
        self.inspected: dict[int, bool] = {}  # by id, the defaultdicts whose keys code can see
        self.snapshots: set[int] = set()  # ids of the dataclasses that are taken not to change
        self.varying: set[Hashable] = set()  # loop variables, remembered to save a trial

        self.atom(None)
        self.atom("")

    def learn(self, facts: dict[Any, Any], key: Hashable, value: Any, assumed: bool = True) -> None:
        """The one way to change a fact. `assumed` says that code may rest on what was known."""
        if key not in facts or facts[key] is not value:
            facts[key] = value
            self.changed |= assumed

    def mark(self, region: Region, fact: str, value: Any = True) -> None:
        """Learn one of the `REGION_FACTS`, unless it is known already."""
        region = region.find()
        if value and not getattr(region, fact):
            self.learn(vars(region), fact, value, region.depends_on(fact))

    def keep_set_order(self) -> None:
        """Give up showing that the order of sets cannot matter."""
        if not set_tables.EXACT:
            raise Refusal("depends on the order of a set that a hook builds (sort it first)")
        if not self.keeps_set_order:
            self.keeps_set_order, self.changed, self.shuffled = True, True, False
            for region in self.sites.values():
                vars(region)["shuffled"] = False

    def keep_order_of(self, region: Region) -> None:
        """Lay a region's sets out as CPython does."""
        self.keep_set_order()
        self.mark(region, "ordered")
        self.mark(region, "resized")

    def hash(self, key: Any, region: Region) -> int:
        """What `library.hashing` gives for a constant. Python's own differs between runs."""

        def numbered(part: Any) -> Any:
            if type(part) is str and region.spelled:
                return code_points(part)
            if row := as_row(part):
                return tuple(map(numbered, row.items))
            if type(part) is frozenset:
                return frozenset(map(numbered, part))
            return part if isinstance(part, Number) and not is_atom(part) else self.atom(part)

        return hash(key if type(key) is int else numbered(key))

    def memo(self, constant: Any, name: str, make: Callable[[], Any]) -> Any:
        """Something derived from a constant, as the same object in every pass."""
        if (id(constant), name) not in self.memos:
            self.memos[id(constant), name] = constant, make()
        return self.memos[id(constant), name][1]

    def atom(self, value: Any) -> int:
        """The reserved number that stands for a string or object."""
        key = value if type(value) is str else id(value)
        if key not in self.atom_words:
            if len(self.atoms) == ATOMS:
                raise Refusal("uses too many strings and objects")
            self.atom_words[key] = FIRST_ATOM + len(self.atoms)
            self.atoms.append(value)
            for table in list(self.tables.values()):
                self.complete(table)
        return self.atom_words[key]

    def table(self, key: Hashable, function: Callable[[Any], Any], item: Shape = None) -> Table:
        """A function's answers for all atoms, which is kept complete as more are met."""
        if key not in self.tables:
            table = self.tables[key] = Table(function, [], [])
            self.absorb(self.region_of(table.defined), [Kind.BOOL])
            self.absorb(self.region_of(table.values), [item])
            self.complete(table)
        return self.tables[key]

    def complete(self, table: Table) -> None:
        """Add the answers for the newest atoms."""
        first = len(table.values)
        for atom in self.atoms[first:]:
            try:
                table.values.append(table.function(atom))
            except Exception:
                table.values.append(ANYTHING)
            table.defined.append(table.values[-1] is not ANYTHING)
        region, added = self.region_of(table.values), table.values[first:]
        if table.function is not code_points:  # whose layout is known
            self.absorb(region, map(self.shape, added))

    def spellings(self) -> Region:
        """Where the code points of the strings that are atoms lie."""
        self.absorb(self.region("spellings", tuple), [Kind.INT])
        return self.region("spellings", tuple)

    def region(self, site: Hashable, type: type) -> Region:
        """The region of the sequences that are made at a site."""
        if (site, type) not in self.sites:
            self.sites[site, type] = Region(type)
        return self.sites[site, type].find()

    def inspect(self, container: Any) -> None:
        """Note that code can see a defaultdict's keys."""
        if type(container) is defaultdict:
            self.learn(self.inspected, id(container), True, id(container) in self.plain_dicts)

    def region_of(self, sequence: Any) -> Region:
        """Where a constant list, tuple, set or dict belongs."""
        self.inspect(sequence)
        if id(sequence) in self.constants:
            return self.constants[id(sequence)][1].find()
        cls = dict if type(sequence) in (defaultdict, OrderedDict) else type(sequence)
        try:  # A tuple that a hook computes is a new object in each pass.
            region = self.region(sequence, cls)
        except TypeError:
            borrowed = cls is not tuple and id(sequence) not in self.owned
            region = Region(cls, lasting=True, borrowed=borrowed)
        self.constants[id(sequence)] = sequence, region
        self.mark(region, "subclassed", cls is not type(sequence))
        types = set(map(type, items_of(sequence)))
        if types <= PLAIN_KINDS.keys():
            self.absorb(region, [PLAIN_KINDS[cls] for cls in types])
        else:
            self.absorb(region, map(self.shape, items_of(sequence)))
        if cls in SETS:
            self.measure(sequence, region.find())
        return region.find()

    def measure(self, keys: Any, region: Region) -> None:
        """Note which bit sets have no room for a constant set's keys."""
        small, large = (usual_box(region.item, sides) for sides in (SMALL_SIDES, LARGE_SIDES))
        for key in keys if large and not region.hashed else ():
            words = self.words(key, region.item)
            self.mark(region, "outsized", not (small and small.holds(words)))
            if large and not large.holds(words):
                return self.mark(region, "hashed")
        return None

    def shape(self, value: Value) -> Shape:
        """The least shape that covers a value."""
        cls = type(value)
        if cls in PLAIN_KINDS:
            return PLAIN_KINDS[cls]
        if isinstance(value, Word):
            return value.kind
        if isinstance(value, Ref):
            return value.region  # type: ignore[no-any-return]
        if cls is str:
            self.atom(value)
            return Kind.TEXT
        if value is ANYTHING or value is self.placeholder:
            return None
        if cls is float and not math.isnan(value):
            return Kind.INFINITE if math.isinf(value) else Kind.FLOAT
        if cls.__module__ == "numpy" and cls.__name__ in NUMPY_KINDS and value == value:
            self.has_numpy = True
            return NUMPY_KINDS[cls.__name__]
        if is_atom(value):
            self.atom(value)
            return atom_kind(value)
        if cls in (list, *SETS, *DICTS) or (cls is tuple and len(value) > LONGEST_ROW):
            return self.region_of(value)
        if row := as_row(value):
            return RowShape(tuple(map(self.shape, row.items)), row.cls)
        if cls is Maybe:
            return RowShape((Kind.BOOL, self.shape(value.options[1])), Maybe)
        if isinstance(value, Symbolic):
            raise Refusal(f"stores {describe(value)}")
        return Fixed(value)

    def absorb(self, region: Region, shapes: Iterable[Shape]) -> None:
        """Widen a region's items to cover some shapes."""
        try:
            for shape in shapes:
                item = self.unify(region.find().item, shape, region.find())
                self.learn(vars(region.find()), "item", item, region.find().relied_on)
        except Refusal as refusal:  # A caller may carry on, but never with this region.
            self.mark(region, "flaw", str(refusal))
            raise

    def widen(self, name: str, value: Value) -> Shape:
        """Make the shape of that name cover a value."""
        old = self.named.get(name)
        new = self.unify(old, self.shape(value), name)
        self.learn(self.named, name, new, old is not None)
        return new

    def unify(self, old: Shape, new: Shape, site: Hashable) -> Shape:
        """The least shape that covers both, which is `old` itself if that will do."""
        if old is None or new is None or old is new:
            return new if old is None else old
        if isinstance(old, Fixed) and isinstance(new, Fixed) and old.value is new.value:
            return old
        old, new = self.variable(old, new), self.variable(new, old)
        if isinstance(old, Kind) and isinstance(new, Kind):
            both = old | new
            if not (both & Kind.REAL and both & Kind.ATOM):
                return both
        if Kind.NONE in (old, new) or is_maybe(old) or is_maybe(new):
            return self.unify_maybe(old, new, site)
        if Kind.TEXT in (old, new) and str in (getattr(old, "cls", 0), getattr(new, "cls", 0)):
            spelled = RowShape((self.spellings(),), str)
            old, new = (spelled if shape is Kind.TEXT else shape for shape in (old, new))
        if isinstance(old, Region) and isinstance(new, Region) and old.type is new.type:
            self.merge(old.find(), new.find())
            return old
        if isinstance(old, RowShape) and isinstance(new, RowShape):
            if old.cls is new.cls and len(old.items) == len(new.items):
                pairs = enumerate(zip(old.items, new.items, strict=True))
                items = tuple(self.unify(a, b, (site, i)) for i, (a, b) in pairs)
                same = all(a is b for a, b in zip(items, old.items, strict=True))
                return old if same else RowShape(items, old.cls)
            if old.cls is new.cls is tuple:
                region = self.region(site, tuple)
                self.absorb(region, old.items + new.items)
                return region
        for one, other in (old, new), (new, old):
            mixed = isinstance(one, Region) and isinstance(other, RowShape)
            if mixed and one.type is other.cls is tuple:  # type: ignore[union-attr]
                self.absorb(one, other.items)  # type: ignore[arg-type, union-attr]
                return one
        raise Refusal(
            f"keeps {describe_shape(old)} and {describe_shape(new)} in one container or variable"
        )

    def variable(self, shape: Shape, other: Shape) -> Shape:
        """An object needs words once others may be in its place."""
        if not isinstance(shape, Fixed):
            return shape
        if isinstance(other, RowShape) and other.cls is type(shape.value):
            return self.shape(self.snapshot(shape.value))
        if not is_plain_object(shape.value):
            raise Refusal(f"needs {describe(shape.value)} as a variable")
        self.atom(shape.value)
        return atom_kind(shape.value)

    def snapshot(self, record: Value) -> Value:
        """A dataclass that is not frozen as a Row, which holds only while no hook assigns to it."""
        if as_row(record) or not (row := as_row(record, frozen_only=False)):
            return record
        if extra := getattr(record, "__dict__", {}).keys() - record.__dataclass_fields__.keys():
            raise Refusal(f"uses {describe(record)} as a value, but .{min(extra)} is not a field")
        self.snapshots.add(id(record))
        return row

    def unify_maybe(self, old: Any, new: Any, site: Hashable) -> Shape:
        """`unify`, where either may be None."""
        one, other = (
            s.items[1] if is_maybe(s) else None if s is Kind.NONE else s for s in (old, new)
        )
        inner = self.unify(one, other, (site, 1))
        if is_maybe(old) and inner is one:
            return old  # type: ignore[no-any-return]
        if size(inner) > 2 * LONGEST_ROW:
            raise Refusal("nests tuples without end")
        self.optional.append(inner)
        return RowShape((Kind.BOOL, inner), Maybe)

    def merge(self, kept: Region, gone: Region) -> None:
        """Make two regions one."""
        if kept is not gone:
            self.mark(kept, "several", kept.lasting and gone.lasting)
            for fact in REGION_FACTS:
                self.mark(kept, fact, getattr(gone, fact))
            self.learn(vars(gone), "parent", kept, kept.relied_on)
            self.absorb(kept, [gone.item])

    def words(self, value: Any, shape: Shape) -> list[Operand]:
        """A constant, laid out in a shape that covers it."""
        if value is ANYTHING or value is self.placeholder or (value is None and is_maybe(shape)):
            return [0] * size(shape)
        if isinstance(shape, Region):
            return [Pointer(value, shape)]
        if isinstance(shape, RowShape):
            if shape.cls in (Maybe, str):
                items = (True, value) if shape.cls is Maybe else (code_points(value),)
            else:
                items = as_row(self.snapshot(value)).items  # type: ignore[union-attr]
            pairs = zip(items, shape.items, strict=True)
            return [word for item, inner in pairs for word in self.words(item, inner)]
        if not isinstance(shape, Kind):
            return []
        if shape is Kind.INT or shape is Kind.BOOL:
            return [int(value)]
        if type(value).__module__ == "numpy":
            value = value.item()
        if shape & Kind.REAL:
            return [float_bits(value)]
        if type(value) not in PLAIN_KINDS:
            return [self.atom(value)]
        if shape & Kind.ATOM and 0 <= value - FIRST_ATOM < ATOMS:
            raise Refusal(f"mixes {value} with None or strings")
        return [int(value)]
