"""Tables in from files, as a spreadsheet may have saved them."""

import csv
import io
import re
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

import polars as pl

from .errors import InputError
from .text import as_key, read_bytes, read_text

TABLE_FILES = (".csv", ".tsv", ".txt", ".parquet", ".xlsx")
MAX_TABLE_BYTES = 16 * 2**20
MAX_TITLE_ROWS = 50
MAX_HEADER_LENGTH = 2000
DELIMITERS = [",", ";", "\t", "|"]
FORMULA = r"'*(?:[=+@\t\r]|-\D|-.*[^\d.eE])"
"""A spreadsheet would run text that starts so. It is saved behind one more apostrophe."""

Rows = list[list[str]]


def read_table(path: Path, headings: Collection[str]) -> pl.DataFrame:
    """The table under the row that holds the most of these `headings`.

    Except from Parquet, every cell is a string. Empty rows stay, and each row of a title above
    the header leaves an empty row, so that errors can count rows as a spreadsheet does.
    """
    if path.suffix.lower() == ".parquet":
        try:
            return pl.read_parquet(read_bytes(path, MAX_TABLE_BYTES))
        except (pl.exceptions.PolarsError, OSError):
            raise InputError(f"{path} is not a whole Parquet file.") from None
    read = _read_workbook if path.suffix.lower() == ".xlsx" else _read_delimited
    title_rows, rows = read(path, headings)
    if not rows:
        raise InputError(f"{path} is not a table: it needs a line of headings, then rows.")
    return _as_table(rows[0], [[]] * title_rows + rows[1:], path)


def _count_headings(cells: Iterable[str], headings: Collection[str]) -> int:
    return len({as_key(cell) for cell in cells}.intersection(headings))


def _header_place(rows: Sequence[Sequence[str]], headings: Collection[str]) -> int:
    """The index of the first row with the most headings."""
    counts = [_count_headings(row, headings) for row in rows[: MAX_TITLE_ROWS + 1]]
    return counts.index(max(counts))


def _read_delimited(path: Path, headings: Collection[str]) -> tuple[int, Rows]:
    """The number of rows above the header, and the rows from the header on."""
    text = re.sub(r'\A\s*("?sep=."?\n)?', "", read_text(path, MAX_TABLE_BYTES), flags=re.IGNORECASE)
    lines = text.split("\n", MAX_TITLE_ROWS + 1)
    words = [re.findall(r"[\w -]+", line[:MAX_HEADER_LENGTH]) for line in lines]
    place = _header_place(words, headings)
    # The header alone decides, since decimal commas in the rows would mislead.
    delimiter = max(DELIMITERS, key=re.sub(r'"[^"]*"', "", lines[place]).count)
    body = io.StringIO("\n".join(lines[place:]))
    try:
        return place, list(csv.reader(body, delimiter=delimiter, skipinitialspace=True))
    except csv.Error as error:
        raise InputError(f"{path} is not a table: {error}. Is a quote left open?") from None


def _read_workbook(path: Path, headings: Collection[str]) -> tuple[int, Rows]:
    """As `_read_delimited`, from the one sheet that holds the table."""
    found = {}
    for name, rows in _read_sheets(path).items():
        place = _header_place(rows, headings) if rows else 0
        if rows and _count_headings(rows[place], headings) > 1:
            found[name] = place, rows[place:]
    if len(found) > 1:
        raise InputError(f"{path} has a table on several sheets: {', '.join(found)}. Keep one.")
    return next(iter(found.values()), (0, []))


def _read_sheets(path: Path) -> dict[str, Rows]:
    """Each sheet's cells as text."""
    from fastexcel import FastExcelError

    raw = read_bytes(path, MAX_TABLE_BYTES)

    def sheets(dtype: str) -> dict[str, pl.DataFrame]:
        return pl.read_excel(
            raw,
            sheet_id=0,
            has_header=False,
            read_options={"dtypes": dtype, "skip_rows": 0},
            drop_empty_rows=False,
            drop_empty_cols=False,
            raise_if_empty=False,
        )

    try:
        # A number that is read as text keeps only nine decimal places, so both are read.
        texts, numbers = sheets("string"), sheets("float")
    except (FastExcelError, pl.exceptions.PolarsError):
        raise InputError(f"{path} is not a whole Excel workbook. Save it again.") from None
    return {
        name: [
            list(map(_cell_text, row, numbers[name].row(place)))
            for place, row in enumerate(sheet.iter_rows())
        ]
        for name, sheet in texts.items()
    }


def _cell_text(text: str | None, number: float | None) -> str:
    was_rounded = text and number and re.fullmatch(r"-?[\d.]+", text) and float(text) != number
    return repr(number) if was_rounded else text or ""


def _unescaped(cell: str) -> str:
    return re.sub(f"^'(?={FORMULA})", "", cell.strip(" ")).strip()


def _as_table(header: Sequence[str], rows: Rows, path: Path) -> pl.DataFrame:
    for line, row in enumerate(rows, 2):
        if any(map(str.strip, row[len(header) :])):
            raise InputError(
                f"In {path}, row {line} has more cells than there are headings. "
                "A number with a comma in it needs quotes."
            )
    names = [as_key(name) for name in header]
    if twice := [name for name in names if name and names.count(name) > 1]:
        raise InputError(f"{path} has two columns named {twice[0]}.")
    columns = {
        name: [_unescaped(row[place]) if place < len(row) else "" for row in rows]
        for place, name in enumerate(names)
        if name
    }
    return pl.DataFrame(columns, dict.fromkeys(columns, pl.String))
