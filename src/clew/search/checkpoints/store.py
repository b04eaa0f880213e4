"""The SQLite file: one record, replaced whole at each save, and chunks of states."""

from __future__ import annotations

import hashlib
import json
import os
import sqlite3
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from clew.results import InputError
from clew.search.checkpoints.codec import dumps

Record = dict[str, Any]
APPLICATION_ID = b"clew"
VERSION = 2
SCHEMA = [
    "CREATE TABLE run (record TEXT NOT NULL, sha256 TEXT NOT NULL)",
    "CREATE TABLE chunks (number INTEGER PRIMARY KEY, data BLOB NOT NULL)",
]
BUSY_SECONDS = 120  # for a reader and the writer to wait for each other
MEANINGS = {
    sqlite3.SQLITE_FULL: "cannot be saved, because the disk is full. What it held is kept",
    sqlite3.SQLITE_IOERR: "cannot be read or saved: the disk may be full. What it held is kept",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened",
    sqlite3.SQLITE_READONLY: "cannot be written",
    sqlite3.SQLITE_BUSY: "is in use by another run",
}


class Store(ExitStack):
    """Reads and writes a checkpoint's file, which a writer keeps locked until it is closed."""

    def __init__(self, file: str | os.PathLike[str]) -> None:
        super().__init__()
        self.name, self.path = os.fspath(file), Path(os.path.realpath(file))

    def refusal(self, reason: str) -> InputError:
        return InputError(f"{self.name} {reason}")

    @contextmanager
    def explaining(self) -> Iterator[None]:
        """Turns the errors of SQLite and the system into an `InputError` about the file."""
        try:
            yield
        except sqlite3.Error as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            raise self.refusal(MEANINGS.get(code, f"is damaged ({error})")) from None
        except OSError as error:
            raise InputError(f"{self.name}: {error.strerror}") from None

    def open(self, writing: bool) -> Record | None:
        """The record, or None if nothing has been saved yet."""
        with self.explaining():
            if self.path.exists() or not writing:
                self.check_header()
            elif not self.path.parent.is_dir():
                raise self.refusal("is in a folder that does not exist")
            # A file that cannot be written can still give its answer.
            if writing and (os.access(self.path.parent, os.W_OK) or not self.path.exists()):
                self.lock()
            if not self.path.exists():
                self.callback(self.remove_if_empty)
            self.db = sqlite3.connect(
                self.path, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False
            )
            self.enter_context(closing(self.db))
            self.db.execute("PRAGMA trusted_schema = OFF")
            self.db.execute("PRAGMA secure_delete = OFF")
            return self.read()

    def check_header(self) -> None:
        """Before SQLite sees the file, since it would tidy up another program's database."""
        if self.path.exists() and not self.path.is_file():
            raise self.refusal("is not a file")
        with self.path.open("rb") as file:
            header = file.read(72)
        if header and not (header.startswith(b"SQLite format 3") and header[68:] == APPLICATION_ID):
            raise self.refusal("is not a clew checkpoint")

    def lock(self) -> None:
        """A lock on a second file leaves the first free for `clew status`. It dies with us."""
        path = self.path.with_name(f"{self.path.name}-lock")
        with self.explaining(), ExitStack() as held:
            if sys.platform == "win32":  # which removes only a file that nobody has open
                held.callback(remove, path)
            lock = sqlite3.connect(path, timeout=0, isolation_level=None, check_same_thread=False)
            held.enter_context(closing(lock))
            lock.execute("PRAGMA journal_mode = OFF")
            lock.execute("BEGIN EXCLUSIVE")
            self.push(held.pop_all())
        self.callback(remove, path)

    def remove_if_empty(self) -> None:
        with suppress(OSError):
            if not self.path.stat().st_size:
                self.path.unlink()

    def read(self) -> Record | None:
        """The record, once its format and checksum have passed; None if the file is empty."""
        self.db.execute("BEGIN")
        try:
            schema = [sql for (sql,) in self.db.execute("SELECT sql FROM sqlite_master")]
            if not self.db.execute("PRAGMA page_count").fetchone()[0]:
                return None
            [version] = self.db.execute("PRAGMA user_version").fetchone()
            if version > VERSION:
                raise self.refusal(f"has format {version}, which needs a newer clew")
            known = schema == SCHEMA and version > 0  # so there is no view or trigger
            query = "SELECT CAST(record AS BLOB), CAST(sha256 AS BLOB) FROM run"
            rows = self.db.execute(query).fetchall() if known else []
        finally:
            self.db.rollback()
        if len(rows) != 1 or hashlib.sha256(rows[0][0] or b"").hexdigest().encode() != rows[0][1]:
            raise self.refusal("is damaged")
        with self.distrusting():
            return dict(json.loads(rows[0][0]))

    @contextmanager
    def distrusting(self) -> Iterator[None]:
        """For reading a record that has the right checksum, but that clew may not have written."""
        try:
            yield
        except InputError:
            raise
        except (LookupError, TypeError, ValueError, AttributeError, RecursionError) as error:
            raise self.refusal(f"is damaged ({error!r})") from None

    def chunks(self, listed: list[list[int]]) -> Iterator[bytes]:
        for number, crc in listed:
            with self.explaining():
                query = "SELECT CAST(data AS BLOB) FROM chunks WHERE number = ?"
                row = self.db.execute(query, [number]).fetchone()
            if not row or zlib.crc32(row[0] or b"") != crc:
                raise self.refusal("is damaged")
            yield row[0]

    def add_chunk(self, data: bytes | memoryview) -> list[int]:
        cursor = self.db.execute("INSERT INTO chunks (data) VALUES (?)", [data])
        return [cursor.lastrowid or 0, zlib.crc32(data)]

    def write(self, make: Callable[[], Record], keep_chunks: bool) -> None:
        """Replace the record, all or nothing. `make` may add chunks."""
        with self.explaining():
            try:
                self.db.execute("BEGIN IMMEDIATE")
                if not self.db.execute("PRAGMA user_version").fetchone()[0]:
                    self.db.execute(f"PRAGMA application_id = {int.from_bytes(APPLICATION_ID)}")
                    for statement in SCHEMA:
                        self.db.execute(statement)
                self.db.execute(f"PRAGMA user_version = {VERSION}")
                self.db.execute("DELETE FROM run")
                if not keep_chunks:
                    self.db.execute("DELETE FROM chunks")
                text = dumps(make())
                row = text, hashlib.sha256(text.encode()).hexdigest()
                self.db.execute("INSERT INTO run VALUES (?, ?)", row)
                self.db.commit()
            finally:
                self.db.rollback()

    def shrink(self) -> None:
        with suppress(sqlite3.Error):
            if self.db.execute("PRAGMA freelist_count").fetchone()[0] > 16:
                self.db.execute("VACUUM")


def under_way(search: Record) -> Record:
    """The part of a search's record that has its latest totals."""
    return search["merging"] or search.get("visited") or search


def remove(path: Path) -> None:
    with suppress(OSError):  # Windows keeps a file that is open
        path.unlink()
