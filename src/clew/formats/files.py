"""What every file reader shares."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from clew.results import InputError

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

File = str | PathLike[str]
MAX_BYTES = 1 << 28
SPREADSHEET_NUMBER = re.compile(r"[-+]?[0-9]{1,9}(\.0*|(\.[0-9]{1,18})?[eE]\+0?[0-8])")
WRAPPING = re.compile(r'^(?:[ \t]*```.*|"?sep=."?)$', re.MULTILINE)  # from Markdown and from Excel
# Spaces pasted from a page, and digits, letters and separators from an East Asian keyboard
WIDE = re.compile("[\xa0\u3000\uff0c\uff10-\uff1b\uff21-\uff3a\uff41-\uff5a]")


def read_bytes(file: File, limit: int = MAX_BYTES) -> bytes:
    try:
        with Path(file).open("rb") as stream:
            data = stream.read(limit + 1)
    except OSError as error:
        raise InputError(f"{file}: {error.strerror}") from None
    if len(data) > limit:
        raise InputError(f"{file} is over the limit of {limit:,} bytes")
    return data


def decode(file: File, data: bytes) -> str:
    """The text, without what only tells how it was saved. Its lines keep their numbers."""
    try:
        text, flaw = data.decode("utf-8-sig"), data.find(0)
    except UnicodeDecodeError as error:
        flaw = error.start
    if flaw >= 0:
        line = data.count(b"\n", 0, flaw) + 1
        raise line_error(file, line, "this is not UTF-8 text; save it as that")
    text = text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\x1a")
    if not text.isascii():
        text = WIDE.sub(lambda wide: unicodedata.normalize("NFKC", wide[0]), text)
    if "```" in text or "sep=" in text:
        text = WRAPPING.sub("", text)
    return unicodedata.normalize("NFC", text)


def read_text(file: File, limit: int = MAX_BYTES) -> str:
    return decode(file, read_bytes(file, limit))


def parse_xml(file: File, text: str) -> "Element":
    """The root element. Nothing is fetched, and entities, which could blow up, are refused."""
    from xml.etree import ElementTree

    if "<!ENTITY" in text:
        raise InputError(f"{file}: XML that defines entities is not read")
    try:
        return ElementTree.fromstring(text.lstrip())
    except ElementTree.ParseError as error:
        raise InputError(f"{file}: this is not valid XML: {error}") from None


def plain_number(field: str) -> str:
    """A whole number that a program wrote as 16.0, 16. or 1.6E+01 is 16."""
    if SPREADSHEET_NUMBER.fullmatch(field) and (number := float(field)).is_integer():
        return str(int(number))
    return field


def folded(name: str) -> str:
    """Without case or accents."""
    if name.isascii():
        return name.lower()
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", name.casefold()))


def is_mostly(text: str, marks: Iterable[str]) -> bool:
    return 2 * sum(map(text.count, marks)) > len(text)


def line_error(file: File, line: int, cause: str) -> InputError:
    return InputError(f"{file}, line {line}: {cause}")


@contextmanager
def blaming(file: File, line: int | None = None) -> Iterator[None]:
    """Say where the input is that some check, which knows nothing of files, refuses."""
    try:
        yield
    except InputError as error:
        place = file if line is None else f"{file}, line {line}"
        raise InputError(f"{place}: {error}") from None
