"""A finished kingdom as a grid of text: spaced, aligned, a Markdown table, or a spreadsheet's.

A cell may be left blank, so the work is in finding each cell's column. Where the text allows two
answers, the row is refused.
"""

import re
import textwrap
import unicodedata
from itertools import pairwise
from string import ascii_lowercase

from ...common.errors import InputError, quoted
from .board import extent
from .pieces import TERRAINS, Side, Square, Terrain, beside
from .rules import check_size

Lines = dict[int, str]
"""Each line of text, by its number in the file."""
Rows = dict[int, list[str]]
"""Each line's cells, by its number in the file. A blank cell is an empty string."""

_TERRAIN_NAMES: dict[str, Terrain] = {terrain: terrain for terrain in TERRAINS}
_TERRAIN_NAMES |= {terrain[0]: terrain for terrain in TERRAINS}
_TERRAIN_NAMES |= {
    "field": "wheat",
    "water": "lake",
    "sea": "lake",
    "grass": "grassland",
    "mines": "mine",
}
_CASTLE_NAMES = ("c", "castle", "x", "@")
_GAP_MARKS = ".-_·"
_CELL = re.compile(r"([a-z]+):?([0-3]|\*{1,3})?")
"""A terrain, and then any crowns as a digit or as stars."""
_NOT_A_ROW = re.compile(r'[\s,;|"]*|"?sep=.*|\s*(```|~~~).*|(?=.*[|+])[\s|+:=-]*')
"""An empty row, Excel's note of its separator, a Markdown fence, or a table's horizontal rule."""
_LABEL = re.compile(r"-?\d+")
_WORD = re.compile(r"(?=[a-z]*[aeiouy])[a-z]{3}")
"""Three letters of a word with a vowel, which no run of initials has."""
_CELL_WIDTH = 2
"""The least room that a blank cell takes: one character and a space."""


def read_grid(text: str, size: int = 5) -> dict[Square, Side]:
    """Rows such as `W F1 M2 . C`: a terrain's initial with its crowns, a gap, the castle."""
    check_size(size)
    lines = _grid_lines(text)
    is_delimited = any(re.search(r"[,;|\t]", line) for line in lines.values())
    rows = _without_row_labels(_split(lines) if is_delimited else _align(lines))
    squares, castles = {}, []
    for row, (number, cells) in enumerate(rows.items()):
        for column, cell in enumerate(cells):
            if cell in _CASTLE_NAMES:
                castles.append((row, column))
            elif side := read_side(cell):
                squares[row, column] = side
            elif cell.strip(_GAP_MARKS):
                raise InputError(
                    f"Row {number} has {quoted(cell.upper())}, which is not a square. Write W, F, "
                    "L, G, S or M with any crowns (M2), C for the castle, and . for a gap."
                )
    if len(castles) != 1:
        raise InputError(f"A kingdom has one castle (C), and this has {len(castles)}.")
    castle_row, castle_column = castles[0]
    squares = {
        (row - castle_row, column - castle_column): side for (row, column), side in squares.items()
    }
    height, width = map(len, extent(squares))
    if max(height, width) > size:
        raise InputError(f"That kingdom is {height}×{width}, larger than {size}×{size}.")
    return squares


def read_side(cell: str) -> Side | None:
    if not (parts := _CELL.fullmatch(cell)) or parts[1] not in _TERRAIN_NAMES:
        return None
    marks = parts[2] or "0"
    return Side(_TERRAIN_NAMES[parts[1]], int(marks) if marks.isdigit() else len(marks))


def _words(line: str) -> list[str]:
    return re.findall(r'[^\s,;|"]+', line)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(" "))


def _unclear(number: int) -> InputError:
    return InputError(
        f"Row {number} does not line up with the others, so its columns are unclear. "
        "Write . for each gap, and start every row at the same place."
    )


def _grid_lines(text: str) -> Lines:
    """The lines that hold the kingdom, without comments, headings or their shared indent."""
    folded = unicodedata.normalize("NFKC", text).lower().splitlines()
    every = {number: line.partition("#")[0].rstrip(" ") for number, line in enumerate(folded, 1)}
    lines = {number: line for number, line in every.items() if not _NOT_A_ROW.fullmatch(line)}
    words = (word for line in lines.values() for word in _words(line))
    in_words = any(read_side(word) and _WORD.match(word) for word in words)
    for number, line in list(lines.items()):
        # Among terrains that are spelt out, an unknown word may be a misspelt one.
        stands_apart = number + 1 not in lines or line.endswith(":")
        if not (_labels_columns(line) or (_is_title(line) and (stands_apart or not in_words))):
            break
        del lines[number]
    return dict(zip(lines, textwrap.dedent("\n".join(lines.values())).splitlines(), strict=True))


def _is_title(line: str) -> bool:
    """Whether the line has words, and nothing that could be a square."""
    has_square = any(read_side(word) or word in _CASTLE_NAMES for word in _words(line))
    return bool(_WORD.search(line)) and not has_square


def _labels_columns(line: str) -> bool:
    """Whether the line is like `1 2 3` or `A B C`."""
    words = _words(line)
    is_labels = all(map(_LABEL.fullmatch, words)) or words == list(ascii_lowercase[: len(words)])
    return len(words) > 1 and is_labels


def _without_row_labels(rows: Rows) -> Rows:
    """The rows without their first cells, if every one starts with a number."""
    starts = {next(filter(None, cells), ""): cells for cells in rows.values()}
    if len(starts) < len(rows) or not all(map(_LABEL.fullmatch, starts)):
        return rows
    return {
        number: ["" if place == cells.index(label) else cell for place, cell in enumerate(cells)]
        for number, (label, cells) in zip(rows, starts.items(), strict=True)
    }


def _split(lines: Lines) -> Rows:
    """The cells of a table in which commas, semicolons, bars or tabs mark the columns."""
    fields = {
        number: [_words(field) for field in re.split(_separator(line), line)]
        for number, line in lines.items()
    }
    width = max(map(len, fields.values()))
    is_ragged = any(len(row) < width for row in fields.values())
    all_bordered = all(line.lstrip().startswith("|") for line in lines.values())
    also_spaced = any(len(words) > 1 for row in fields.values() for words in row)
    for number, line in lines.items():
        row = fields[number]
        spaces_for_cell = len(row) < width and row[0] and _indent(line) >= _CELL_WIDTH
        border_or_cell = line.startswith("|" if is_ragged else "| ") and not all_bordered
        tab_or_cell = also_spaced and re.search(r"^ *\t|\t *\t", line.rstrip())
        wide_gap = also_spaced and re.search(r"[^\s,;|] {3,}[^\s,;|]", line)
        if spaces_for_cell or border_or_cell or tab_or_cell or wide_gap:
            raise _unclear(number)
    return {
        number: [cell for words in row for cell in words or [""]] for number, row in fields.items()
    }


def _separator(line: str) -> str:
    """A pattern for what parts the line's cells. Beside another separator, a tab is only space."""
    return r"[,;|]" if re.search(r"[,;|]", line) else r"\t"


def _align(lines: Lines) -> Rows:
    """The cells of a grid that has only spaces between them."""
    counted = {number: [word.strip('"') for word in line.split()] for number, line in lines.items()}
    gaps = {
        number: [len(gap) for gap in re.findall(r"(?<=\S) +", line)]
        for number, line in lines.items()
    }
    widths = {gap for row in gaps.values() for gap in row}
    if len(widths) <= 1 and not any(map(_indent, lines.values())):
        return counted  # evenly spaced, so no cell is blank
    if aligned := _by_position(lines):
        moved = [number for number in lines if aligned[number] != counted[number]]
        if moved and not _is_connected(aligned):
            raise _unclear(moved[0])
        return aligned
    # Nothing lines up, so the cells are counted, unless a row has room for a blank one.
    longest = max(map(len, counted.values()))
    is_ragged = any(len(cells) < longest for cells in counted.values())
    for number, line in lines.items():
        is_indented = _indent(line) >= (1 if len(counted[number]) < longest else _CELL_WIDTH)
        has_hole = any(gap >= min(widths) + _CELL_WIDTH for gap in gaps[number])
        if is_indented or (is_ragged and has_hole):
            raise _unclear(number)
    return counted


def _by_position(lines: Lines) -> Rows | None:
    """The cells by the columns that they stand in, or None if a row has two in one column."""
    taken = {place for line in lines.values() for place, mark in enumerate(line) if mark != " "}
    starts = sorted(place for place in taken if place - 1 not in taken)
    rows = {}
    for number, line in lines.items():
        cells = [line[start:end].strip() for start, end in pairwise([*starts, None])]
        if any(" " in cell for cell in cells):
            return None
        while not cells[-1]:
            cells.pop()
        rows[number] = [cell.strip('"') for cell in cells]
    return rows


def _is_connected(rows: Rows) -> bool:
    """Whether the filled cells are all in one piece, as those of any kingdom are."""
    filled = {
        (row, column)
        for row, cells in enumerate(_without_row_labels(rows).values())
        for column, cell in enumerate(cells)
        if cell.strip(_GAP_MARKS)
    }
    reached = [filled.pop()] if filled else []
    for square in reached:  # it grows as the loop runs
        reached += filled.intersection(beside(square))
        filled.difference_update(beside(square))
    return not filled
