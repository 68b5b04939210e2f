"""The tables that belong to a whole run: `genes`, `alleles` and `ratings`.

No `part.json` lists them, so each file carries its own checksum in its Parquet metadata. That
keeps a table and its checksum in one atomic write.
"""

import hashlib
import io
import re
import zlib
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from ..common.errors import StoreError
from ..common.files import replace
from .checksums import verified_folder
from .manifest import damaged, read_file
from .tables import EMPTY

RUN_TABLES = ("genes", "alleles", "ratings")
_ADVICE = "Restore it from a copy. Or delete it and resume: the run will make it again."
_CHECKSUM = re.compile(rb"ludogen-crc32:([0-9a-f]{8})")
_BLANK = "0" * 8
"""What stands in the checksum's place while the checksum is computed."""


def encode_run_table(frame: pl.DataFrame) -> bytes:
    """The table as Parquet that carries its own checksum."""
    buffer = io.BytesIO()
    frame.write_parquet(
        buffer, compression_level=1, metadata={"checksum": f"ludogen-crc32:{_BLANK}"}
    )
    data = buffer.getvalue()
    before, _, after = data.rpartition(f"ludogen-crc32:{_BLANK}".encode())
    return before + f"ludogen-crc32:{zlib.crc32(data):08x}".encode() + after


def verified_run_table(path: Path) -> bytes:
    """The file's bytes. Raise StoreError if it is missing or damaged."""
    data = read_file(path, _ADVICE)
    if not (found := list(_CHECKSUM.finditer(data))):
        if not _is_plausible(path.stem, data):
            raise damaged(path, f"it is not a whole table of {path.stem}", _ADVICE)
        return data
    start, end = found[-1].span(1)
    if zlib.crc32(data[:start] + _BLANK.encode() + data[end:]) != int(data[start:end], 16):
        raise damaged(path, "its checksum is wrong", _ADVICE)
    return data


def _is_plausible(table: str, data: bytes) -> bool:
    """The best test of a file from before these tables had checksums.

    Decoding is slow, so the cache remembers the contents that have passed.
    """
    passed = verified_folder() / f"{table}-{hashlib.sha256(data).hexdigest()[:32]}"
    with suppress(OSError):
        if passed.exists():
            return True
    if not _decodes(table, data):
        return False
    with suppress(StoreError):
        replace(passed, b"")
    return True


def _decodes(table: str, data: bytes) -> bool:
    """Whether every reader gets the same rows, with the table's columns and genes from 1 up."""
    import duckdb  # these are slow to import, and most tables have passed before
    import pyarrow as pa
    import pyarrow.parquet as pq

    columns = list(EMPTY[table])
    with TemporaryDirectory() as scratch, duckdb.connect() as connection:
        (copy := Path(scratch) / "table.parquet").write_bytes(data)
        try:
            # PyArrow goes first, because Polars may abort the process over a damaged length.
            pq.ParquetFile(pa.BufferReader(data)).read(use_threads=False).validate(full=True)
            by_duckdb = connection.read_parquet(str(copy)).pl().select(columns)
            by_polars = pl.read_parquet(data).select(columns)
        except (Exception, pl.exceptions.PanicException):  # damage fails in any number of ways
            return False
    if not by_polars.equals(by_duckdb):
        return False
    return table != "genes" or by_polars["gene"].to_list() == list(range(1, len(by_polars) + 1))
