"""What the translator knows of a value. Anything not defined here is a constant, as itself."""

from __future__ import annotations

import dataclasses
import functools
import inspect
from abc import ABCMeta
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable, Hashable
from enum import Enum, EnumType, Flag, auto
from fractions import Fraction
from types import CodeType, FunctionType
from typing import Any

from clew.compiler.ir import Block, Operand, Reg

Value = Any
Body = Callable[[Value], None]
SEQUENCES = list, tuple, bytearray  # that can be sliced, joined and repeated
SETS = set, frozenset
DICTS = dict, defaultdict, OrderedDict, Counter  # where they differ, code faults or is refused
CONTAINERS: dict[type, type] = {cls: cls for cls in (list, deque, bytearray, *SETS)}
CONTAINERS |= dict.fromkeys(DICTS, dict)  # Each has the type that it acts as.
STORED = CONTAINERS | {tuple: tuple}
HEAP_TYPE = 1 << 9  # the flag of a class that is not built in


class Refusal(Exception):
    """Python that the compiler does not take."""


class Unreachable(Exception):
    """No run gets past this point."""


class Kind(Flag):
    """What one word may hold. An atom is a known object, as a reserved number. A word that may
    be real holds the bits of a float, even while it stands for an int."""

    INT = auto()
    BOOL = auto()
    NONE = auto()
    TEXT = auto()
    LONG = auto()  # beside TEXT: the string may have other than one letter
    MEMBER = auto()  # of an enum
    OBJECT = auto()
    CUSTOM = auto()  # an object with its own `==`
    FLOAT = auto()
    INFINITE = auto()  # no float but `inf` or `-inf`, so whatever is finite is an int
    NUMPY = auto()  # beside a kind of number: it may be NumPy's, whose rules differ
    ADDRESS = auto()  # only in raw code
    WHOLE = INT | BOOL
    STRING = TEXT | LONG
    ATOM = NONE | STRING | MEMBER | OBJECT | CUSTOM
    REAL = FLOAT | INFINITE


NUMPY_KINDS = {
    "int64": Kind.INT | Kind.NUMPY,
    "float64": Kind.FLOAT | Kind.NUMPY,
    "bool": Kind.BOOL | Kind.NUMPY,
}


class Symbolic:
    """A value that is not a constant."""

    description = "this value"


class Word(Symbolic):
    """A number or atom in a register."""

    among: range | None = None  # a few numbers, if it is known to be one of those

    def __init__(self, reg: Reg, kind: Kind = Kind.INT) -> None:
        self.reg = reg
        self.kind = kind


DESCRIPTIONS = {
    Kind.NUMPY: "a NumPy number",
    Kind.FLOAT: "a float",
    Kind.OBJECT | Kind.CUSTOM: "an object",
    Kind.MEMBER: "an enum member",
    Kind.TEXT: "a string",
}


class Bag:
    """Stands for the type of a list whose items are in the unknown order of a set."""


class Perhaps:
    """The class of a `Row` that stands for a variable: whether it is set, and if so to what."""


class Ref(Symbolic):
    """A list, tuple, set, dict or object in the heap."""

    is_new = False  # whether the step that is being translated has surely made it

    def __init__(self, address: Operand, region: Any) -> None:
        self.address = address
        self.region = region
        region.rely_on()


class Row(Symbolic):
    """A tuple, named tuple or dataclass of known length, held in registers.

    With the class `str` it is a string that a hook builds, and its one item has the code points.
    A complex number has its two parts, a fraction its two terms, and a member of an `IntEnum` its
    number.
    """

    def __init__(self, items: tuple[Value, ...], cls: type = tuple) -> None:
        self.items = items
        self.cls = cls
        self.description = f"a {cls.__name__}"


class Span(Symbolic):
    """A range whose bounds may be in registers."""

    description = "a range"

    def __init__(self, start: Value, stop: Value, step: Value) -> None:
        self.bounds = start, stop, step


class Stream(Symbolic):
    """An iterator. `feed(body)` writes a loop that runs the body on each item."""

    description = "an iterator"
    mask: Value = None  # for `bits`
    used_in: Block | None = None
    any_order: Callable[[Body], None] | None = None  # to feed it where order does not matter

    def __init__(self, feed: Callable[[Body], None], loops: tuple[Block, ...]) -> None:
        self.feed = feed
        self.loops = loops  # around the place where it was made


class Either(Symbolic):
    """Values of different types that met where branches join. The tag says which it is."""

    description = "a value whose type depends on the branch taken"

    def __init__(self, tag: Reg, options: list[Value]) -> None:
        self.tag = tag
        self.options = options


class Maybe(Either):
    """None, or else a value that no atom can share a word with."""


class Union(Either):
    """An `Either` as it is read from memory, with the words that it was read from."""

    description = "a value that has several types"

    def __init__(self, options: list[Value], shape: Any, words: list[Reg]) -> None:
        super().__init__(words[0], options)
        self.shape, self.words = shape, words


class View(Symbolic):
    """A dict's keys, values or items."""

    description = "a view of a dict"

    def __init__(self, table: Value, part: str) -> None:
        self.table = table
        self.part = part  # "keys", "values" or "items"


class Cell(Symbolic):
    """Names a variable that an inner function shares."""

    def __init__(self, label: Hashable) -> None:
        self.label = label


class Closure(Symbolic):
    """A Python function, perhaps one that a hook defines."""

    description = "a function"

    def __init__(self, code: CodeType, globals: dict[str, Any]) -> None:
        self.code = code
        self.globals = globals
        self.defaults: Value = ()
        self.keyword_defaults: dict[str, Value] = {}
        self.cells: tuple[Any, ...] = ()


class Method(Symbolic):
    """A function with its first argument."""

    description = "a method"

    def __init__(self, function: Value, receiver: Value) -> None:
        self.function = function
        self.receiver = receiver


UNBOUND = Symbolic()
UNBOUND.description = "a variable that may be unset, or whose type changes in a loop"
ANYTHING = Symbolic()  # stands in for a value that is never looked at


def overrides(cls: type, special: str) -> bool:
    return isinstance(getattr(cls, special, None), FunctionType)


def declares(cls: type, *names: str) -> bool:
    """Whether a class, or a base of it other than `object`, has any of these."""
    return any(name in vars(base) for base in cls.__mro__[:-1] for name in names)


def is_in_python(cls: type) -> bool:
    return all(base.__flags__ & HEAP_TYPE for base in cls.__mro__[:-1])


def equals_only_itself(value: Value) -> bool:
    return not declares(type(value), "__eq__")


def is_atom(value: Value) -> bool:
    if isinstance(value, Enum):
        return equals_only_itself(value) and not isinstance(value, Flag) and bool(value)
    return value is None or type(value) is str


def atom_kind(atom: Value) -> Kind:
    if type(atom) is str:
        return Kind.TEXT if len(atom) == 1 else Kind.STRING
    if is_atom(atom):
        return Kind.NONE if atom is None else Kind.MEMBER
    return Kind.OBJECT if equals_only_itself(atom) else Kind.CUSTOM


def is_plain_object(value: Value) -> bool:
    """Whether it is an instance of a user's class that is always true and only holds fields."""
    cls = type(value)
    if isinstance(value, Symbolic) or callable(value) or cls is object:
        return False
    odd = any(hasattr(cls, name) for name in ("__bool__", "__len__", "__getattr__", "__index__"))
    return is_in_python(cls) and not odd and not overrides(cls, "__getattribute__")


@functools.lru_cache(512)
def is_plain_class(cls: Any) -> bool:
    """Whether its objects are made, read and assigned in the usual way."""
    hooks = ["__new__", "__del__", "__getattr__", "__getattribute__", "__index__"]
    is_sealed = getattr(getattr(cls, "__dataclass_params__", None), "frozen", False)
    if not is_sealed or record_fields(cls):  # which is a `Row`
        hooks.append("__setattr__")
    usual = type(cls) in (type, ABCMeta) and not inspect.isabstract(cls) and cls is not object
    return usual and is_in_python(cls) and not declares(cls, *hooks)


def is_number(value: Value) -> bool:
    return type(value) in (int, bool, float, Word)


def is_numpy(value: Value) -> bool:
    return type(value) is Word and Kind.NUMPY in value.kind


def is_real(value: Value) -> bool:
    return type(value) is float or (type(value) is Word and bool(value.kind & Kind.REAL))


def row_class(value: Value) -> type:
    """Its class, if it is a `Row` or a constant."""
    return value.cls if type(value) is Row else type(value)


def is_complex(value: Value) -> bool:
    return row_class(value) is complex


def is_fraction(value: Value) -> bool:
    return row_class(value) is Fraction


def is_int_member(value: Value) -> bool:
    return type(cls := row_class(value)) is EnumType and is_int_enum(cls)


@functools.lru_cache(512)
def is_int_enum(cls: Any) -> bool:
    """Whether it is an enum whose members act just as their numbers do, except as text."""
    if not issubclass(cls, int) or issubclass(cls, Flag):
        return False
    bases = [base for base in cls.__mro__ if base.__module__ not in ("enum", "builtins")]
    names = {name for base in bases for name, one in vars(base).items() if inspect.isroutine(one)}
    hooks = {name for name in names if name.startswith("__") or name == "_missing_"}
    harmless = "new new_member init str repr format reduce_ex annotate_func".split()  # noqa: SIM905
    is_plain = hooks <= {f"__{name}__" for name in harmless}
    return is_plain and all(type(one.value) is int and one.value == one for one in cls)


def unwrapped(value: Value) -> Value:
    """The number in a member of an `IntEnum`. Anything else is itself."""
    if not is_int_member(value):
        return value
    return value.items[0] if type(value) is Row else int(value)


def is_counter(value: Value) -> bool:
    return (value.region.type if type(value) is Ref else type(value)) is Counter


def is_built_text(value: Value) -> bool:
    return type(value) is Row and value.cls is str


def is_text(value: Value) -> bool:
    if type(value) is Word:
        return Kind.TEXT in value.kind and not value.kind & Kind.WHOLE
    return type(value) is str or is_built_text(value)


def may_be_text(value: Value) -> bool:
    """Also where a word may hold a number instead."""
    return is_text(value) or (type(value) is Word and Kind.TEXT in value.kind)


def code_points(text: Any) -> tuple[int, ...]:
    if type(text) is not str:
        raise Refusal(f"keeps {describe(text)} in one place with strings that it builds")
    return tuple(map(ord, text))


@functools.lru_cache(512)
def record_fields(cls: Any) -> tuple[str, ...] | None:
    """The fields of a named tuple or dataclass that is built and compared as usual."""
    if issubclass(cls, tuple):
        plain = cls.__bases__ == (tuple,) and not SPECIAL & vars(cls).keys()
        return getattr(cls, "_fields", None) if plain else None
    options = vars(cls).get("__dataclass_params__")
    if not options or (not options.frozen and overrides(cls, "__setattr__")):
        return None
    hooks = "__post_init__", "__new__", "__getattribute__"
    if any(overrides(cls, name) for name in hooks):
        return None
    for name in "__init__", "__eq__":
        if not overrides(cls, name) or getattr(cls, name).__code__.co_filename != "<string>":
            return None
    fields = dataclasses.fields(cls)
    if any(f.kw_only or not f.compare for f in fields):
        return None
    names = tuple(field.name for field in fields)
    return names if names == tuple(inspect.signature(cls).parameters) else None


SPECIAL = {
    f"__{name}__"
    for name in """eq ne lt le gt ge hash radd iadd rmul imul bool len iter reversed
    getitem contains getattr getattribute""".split()  # noqa: SIM905
}


def is_frozen(record: type) -> bool:
    return issubclass(record, tuple) or vars(record)["__dataclass_params__"].frozen


def as_row(value: Value, frozen_only: bool = True) -> Row | None:
    """A tuple or record, constant or not, as a Row. A dataclass that is not frozen counts as an
    object, except where it meets one that a hook makes."""
    cls: type = type(value)
    if cls is Row:
        return value  # type: ignore[no-any-return]
    if cls is tuple:
        return Row(value)
    if cls is complex:
        return Row((value.real, value.imag), cls)
    if cls is Fraction:
        return Row(value.as_integer_ratio(), cls)
    if is_int_member(value):
        return Row((int(value),), cls)
    names = None if isinstance(value, Symbolic) else record_fields(cls)
    if names is None or (frozen_only and not is_frozen(cls)):
        return None
    return Row(tuple(getattr(value, name) for name in names), cls)


def tuple_items(value: Value) -> tuple[Value, ...] | None:
    row = as_row(value)
    return row.items if row and issubclass(row.cls, tuple) else None


def make_tuple(items: Any) -> Value:
    items = tuple(items)
    return Row(items) if any(isinstance(item, Symbolic) for item in items) else items


def describe(value: Value) -> str:
    """A value, as a refusal names it."""
    if isinstance(value, Ref):
        shuffled = " that has the order of a set (sort it first)" * value.region.find().shuffled
        return f"a {value.region.type.__name__}{shuffled}"
    if isinstance(value, Word):
        return next((text for kind, text in DESCRIPTIONS.items() if kind & value.kind), "a number")
    if isinstance(value, Symbolic):
        return value.description
    if callable(value) and hasattr(value, "__name__"):
        return str(value.__name__)
    cls = type(value)
    if cls.__module__ == "numpy":
        return f"a NumPy {cls.__name__.removeprefix('nd')}"
    return f"{'an' if cls.__name__[0] in 'AEIOUaeiou' else 'a'} {cls.__name__}"


def bounds_of(span: Span | range) -> tuple[Value, Value, Value]:
    return span.bounds if isinstance(span, Span) else (span.start, span.stop, span.step)
