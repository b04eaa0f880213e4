"""What every file reader shares."""

import re
from os import PathLike
from pathlib import Path

from clew.results import InputError

File = str | PathLike[str]
MAX_BYTES = 1 << 28
SPREADSHEET_NUMBER = re.compile(r"[-+]?[0-9]{1,9}(\.0+|(\.[0-9]{1,18})?[eE]\+0?[0-8])")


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
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise line_error(file, line, "this is not UTF-8 text; save it as that") from None


def read_text(file: File, limit: int = MAX_BYTES) -> str:
    return decode(file, read_bytes(file, limit))


def plain_number(field: str) -> str:
    """A whole number that a spreadsheet wrote as 16.0 or 1.6E+01 is 16. All else stays as it is."""
    if SPREADSHEET_NUMBER.fullmatch(field) and (number := float(field)).is_integer():
        return str(int(number))
    return field


def line_error(file: File, line: int, cause: str) -> InputError:
    return InputError(f"{file}, line {line}: {cause}")
