"""What has been learned of a problem's values: their shapes, which only widen."""

from __future__ import annotations

import math
from collections import OrderedDict, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import reduce
from itertools import chain, compress, repeat
from numbers import Number
from operator import is_
from typing import Any, NamedTuple

from clew import set_tables
from clew.compiler.ir import Line, Operand, Pointer
from clew.compiler.layouts import LARGE_SIDES, SMALL_SIDES, points, usual_box
from clew.compiler.shapes import (
    ATOMS,
    FIRST_ATOM,
    LONGEST_ROW,
    REGION_FACTS,
    Fixed,
    Region,
    RowShape,
    Shape,
    alternatives,
    branch_of,
    describe_shape,
    float_bits,
    go_together,
    is_maybe,
    is_union,
    nesting,
)
from clew.compiler.values import (
    ANYTHING,
    DICTS,
    NUMPY_KINDS,
    SETS,
    Either,
    Kind,
    Maybe,
    Ref,
    Refusal,
    Symbolic,
    Union,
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
DEFAULTLESS = {dict: None, defaultdict: NotImplemented, OrderedDict: NotImplemented}
LONGEST_RECORD = 40  # keys
DEEPEST_ROW = 2  # of tags inside tags
Place = Callable[[Sequence[Any], Region], Any]  # gives the addresses of constant containers


def pointers(containers: Sequence[Any], region: Region) -> list[Pointer]:
    return [Pointer(container, region) for container in containers]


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
            if type(part) is not complex and (row := as_row(part)):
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
            self.add_atoms([value])
        return self.atom_words[key]

    def add_atoms(self, values: Iterable[Any]) -> None:
        new = {value if type(value) is str else id(value): value for value in values}
        for key in new:
            if key not in self.atom_words:
                self.atom_words[key] = FIRST_ATOM + len(self.atoms)
                self.atoms.append(new[key])
        if len(self.atoms) > ATOMS:
            raise Refusal("uses too many strings and objects")
        for table in list(self.tables.values()):
            self.complete(table)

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
        if added and table.function is not code_points:  # whose layout is known
            self.absorb(region, [self.cover(added, region)])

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

    def region_of(self, container: Any) -> Region:
        """Where a constant list, tuple, set or dict belongs."""
        self.inspect(container)
        if id(container) in self.constants:
            return self.constants[id(container)][1].find()
        return self.region_for([container])

    def region_for(self, containers: list[Any]) -> Region:
        """One region for constant containers of one type."""
        own, known = type(containers[0]), self.constants
        cls = dict if own in (defaultdict, OrderedDict) else own
        for container in containers if own is defaultdict else ():
            self.inspect(container)
        new = {id(one): one for one in containers if id(one) not in known}
        older = [known[id(one)][1] for one in containers if id(one) not in new]
        try:  # A tuple that a hook computes is a new object in each pass.
            region = self.region(tuple(containers), cls)
        except TypeError:
            borrowed = cls is not tuple and not self.owned.issuperset(new)
            region = Region(cls, lasting=True, borrowed=borrowed, several=len(new) > 1)
        known.update((key, (one, region)) for key, one in new.items())
        keys = [*chain.from_iterable(new.values())]
        item = self.cover(keys, region)
        if keys and issubclass(cls, dict):
            values = [*chain.from_iterable(map(own.values, new.values()))]
            item = RowShape((item, self.cover(values, (region, 1))), tuple)
            self.sort_by_key(region, keys, values, item.items[1])
        for one in new.values() if own is defaultdict else containers[:1] * (cls is dict):
            self.add_factory(region, getattr(one, "default_factory", None) or DEFAULTLESS[own])
        self.absorb(region, [item])
        if cls in SETS:
            self.measure(keys, region.find())
        for other in dict.fromkeys(older):
            self.merge(other.find(), region.find())
        return region.find()

    def sort_by_key(self, region: Region, keys: list[Any], values: list[Any], shape: Shape) -> None:
        """Dicts that serve as records have values of one type under each of a few strings."""
        names = set(keys)
        if len(names) > LONGEST_RECORD or set(map(type, names)) != {str}:
            return self.put_under(region, None, shape)
        columns = defaultdict(list)
        for key, value in zip(keys, values, strict=True):
            columns[key].append(value)
        for key, column in columns.items():
            self.put_under(region, key, self.cover(column, (region, 1)))
        return None

    def put_under(self, region: Region, key: str | None, shape: Shape) -> None:
        """Note what a dict may have under a string, or for None under any key."""
        shape = self.unify(region.find().by_key.get(key), shape, (region, key))
        self.learn(region.find().by_key, key, shape, region.find().narrowed)

    def add_factory(self, region: Region, factory: Any) -> None:
        self.learn(region.find().factories, factory, True, region.find().relied_on)

    def cover(self, constants: Sequence[Any], site: Hashable) -> Shape:
        """The least shape that covers some constants. Tables may be large, so those of one type
        are taken together."""
        shape = None
        classes = dict.fromkeys(map(type, constants))
        for cls in classes:
            alike = (
                [one for one in constants if type(one) is cls] if len(classes) > 1 else constants
            )
            for part in self.shapes_of(cls, alike, site):
                shape = self.unify(shape, part, site)
        return shape

    def shapes_of(self, cls: type, alike: Any, site: Hashable) -> Iterable[Shape]:
        if cls in PLAIN_KINDS:
            return [PLAIN_KINDS[cls]]
        if cls is str:
            self.add_atoms(alike)
            return [Kind.TEXT]
        if cls in (list, *SETS, *DICTS):
            return [self.region_for([*alike])]
        lengths = set(map(len, alike)) if cls is tuple else {0}
        if len(lengths) > 1 or max(lengths) > LONGEST_ROW:
            region = self.region(site, tuple)
            self.absorb(region, [self.cover([*chain.from_iterable(alike)], region)])
            return [region]
        if cls is tuple:
            columns = enumerate(zip(*alike, strict=True))
            return [RowShape(tuple(self.cover(one, (site, at)) for at, one in columns), tuple)]
        return map(self.shape, alike)

    def measure(self, keys: Any, region: Region) -> None:
        """Note which bit sets have no room for a constant set's keys."""
        small, large = (usual_box(region.item, sides) for sides in (SMALL_SIDES, LARGE_SIDES))
        if large and not region.hashed:
            rows = points(self.columns(keys, region.item), region.item)
            self.mark(region, "outsized", not (small and all(map(small.holds, rows))))
            self.mark(region, "hashed", not all(map(large.holds, rows)))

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
        if isinstance(value, Either):
            if cls is Union:
                return value.shape  # type: ignore[attr-defined, no-any-return]
            shapes = map(self.shape, value.options)
            return reduce(lambda old, new: self.unify(old, new, Either), shapes)
        if isinstance(value, Symbolic):
            raise Refusal(f"stores {describe(value)}")
        return Fixed(value)

    def absorb(self, region: Region, shapes: Iterable[Shape]) -> None:
        """Widen a region's items to cover some shapes."""
        try:
            for shape in shapes:
                old: Any = ANYTHING
                while old is not (old := region.find().item):  # It may hold itself.
                    shape = self.unify(old, shape, region.find())
                self.learn(vars(region.find()), "item", shape, region.find().relied_on)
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
        if isinstance(old, Kind) and isinstance(new, Kind) and go_together(old, new):
            return old | new
        if Kind.NONE in (old, new) or is_maybe(old) or is_maybe(new):
            return self.unify_maybe(old, new, site)
        if is_union(old) or is_union(new) or not go_together(old, new):
            return self.unite(old, new, site)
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
        inner = self.shallow(inner, site)
        self.optional.append(inner)
        return RowShape((Kind.BOOL, inner), Maybe)

    def unite(self, old: Shape, new: Shape, site: Hashable) -> Shape:
        """`unify`, where a tag must tell the types apart."""
        options = [*alternatives(old)]
        for shape in alternatives(new):
            at = next((at for at, one in enumerate(options) if go_together(one, shape)), None)
            if at is None:
                options.append(self.shallow(shape, site))
            else:
                options[at] = self.shallow(self.unify(options[at], shape, (site, at)), site)
        if len(options) == len(alternatives(old)) and all(map(is_, options, alternatives(old))):
            return old
        self.optional += options
        return RowShape((Kind.INT, *options), Union)

    def shallow(self, shape: Shape, site: Hashable) -> Shape:
        """A tuple that may nest without end, as a linked list does, moves to the heap."""
        if nesting(shape) < DEEPEST_ROW or not isinstance(shape, RowShape) or is_union(shape):
            return shape
        if shape.cls is not tuple:
            raise Refusal(f"nests {describe_shape(shape)} in itself without end")
        self.absorb(region := self.region(site, tuple), shape.items)
        return region

    def merge(self, kept: Region, gone: Region) -> None:
        """Make two regions one."""
        if kept is not gone:
            self.mark(kept, "several", kept.lasting and gone.lasting)
            for fact in REGION_FACTS:
                self.mark(kept, fact, getattr(gone, fact))
            self.learn(vars(gone), "parent", kept, kept.relied_on)
            self.absorb(kept, [gone.item])
            self.inherit_keys(kept, gone)
            for factory in gone.factories:
                self.add_factory(kept, factory)

    def inherit_keys(self, region: Region, source: Region) -> None:
        """Note that a dict may have all that another has, under the same keys."""
        for key, shape in [*source.by_key.items()]:
            self.put_under(region, key, shape)

    def words(self, value: Any, shape: Shape) -> list[Operand]:
        """A constant, laid out in a shape that covers it."""
        if shape is Kind.INT and type(value) is int:
            return [value]
        return [column[0] for column in self.columns([value], shape)]

    def columns(self, values: Sequence[Any], shape: Shape, place: Place = pointers) -> list[Any]:
        """For each word of a shape, what it is in each of some constants."""
        blanks = {id(ANYTHING), id(self.placeholder)}
        if not blanks.isdisjoint(map(id, values)):
            return self.some_columns(
                values, [id(one) not in blanks for one in values], shape, place
            )
        if isinstance(shape, Region):
            return [place(values, shape)]
        if is_maybe(shape):
            present = [value is not None for value in values]
            inner = self.some_columns(values, present, shape.items[1], place)  # type: ignore[union-attr]
            return [[*map(int, present)], *inner]
        if isinstance(shape, RowShape) and is_union(shape):
            tags = [branch_of(shape, self.shape(value)) for value in values]
            found = [tags]
            for at, one in enumerate(alternatives(shape)):
                found += self.some_columns(values, [tag == at for tag in tags], one, place)
            return found
        if isinstance(shape, RowShape):
            rows = values if shape.cls is tuple else [self.parts(one, shape) for one in values]
            pairs = zip(zip(*rows, strict=True) if rows else repeat(()), shape.items, strict=False)
            return [column for part, inner in pairs for column in self.columns(part, inner, place)]
        if shape is Kind.INT or shape is Kind.BOOL:
            return [[*map(int, values)]]
        if shape is Kind.TEXT:
            return [[*map(self.atom, values)]]
        return [[self.word(value, shape) for value in values]] if isinstance(shape, Kind) else []

    def some_columns(
        self, values: Sequence[Any], wanted: list[bool], shape: Shape, place: Place
    ) -> list[Any]:
        """`columns`, with zeros for the values that are not wanted."""
        columns = map(iter, self.columns([*compress(values, wanted)], shape, place))
        return [[next(column) if one else 0 for one in wanted] for column in columns]

    def parts(self, value: Any, shape: RowShape) -> tuple[Any, ...]:
        if shape.cls is str:
            return (code_points(value),)
        return as_row(self.snapshot(value)).items  # type: ignore[union-attr]

    def word(self, value: Any, kind: Kind) -> int:
        if type(value).__module__ == "numpy":
            value = value.item()
        if kind & Kind.REAL:
            return float_bits(value)
        if type(value) not in PLAIN_KINDS:
            return self.atom(value)
        if kind & Kind.ATOM and 0 <= value - FIRST_ATOM < ATOMS:
            raise Refusal(f"mixes {value} with None or strings")
        return int(value)
