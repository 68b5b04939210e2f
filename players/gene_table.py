"""A player read back from an export of its genes, which may have been through a spreadsheet."""

import re
import warnings
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from difflib import get_close_matches
from typing import Any, NamedTuple, cast

import numpy as np
import polars as pl

from ..common.errors import InputError, quoted, unknown
from ..common.numbers import decimal_marks, read_real
from ..common.text import plain
from ..evolution.problem import Problem
from ..games.abilities import Breeding, FeatureProblem
from ..games.catalog import PROBLEMS, load_problem
from ..games.game import AnyGame, AnyPlayer

COLUMNS = ("label", "value")
GENE_HEADINGS = ("gene", *COLUMNS, "choice")


class _Row(NamedTuple):
    line: int
    label: str
    value: str
    choice: str


def holds_genes(table: pl.DataFrame) -> bool:
    """Whether the table has the columns of an export of genes, or has lost just one of them."""
    return len(set(GENE_HEADINGS).intersection(table.columns)) > 1


def player_from_genes(game: AnyGame, table: pl.DataFrame, source: str) -> AnyPlayer:
    """The player with these genes, whose labels say which problem it is for."""
    breeding = Breeding.of(game)
    problem = breeding.problem() if breeding.has_problem else _problem_of(game, table, source)
    return cast(Any, problem).player(genome_from_genes(problem, table, source))


def genome_from_genes(problem: Problem, table: pl.DataFrame, source: str) -> np.ndarray:
    labels = problem.genes.labels
    key = _key_among(labels)
    defaults = problem.gene_defaults if isinstance(problem, FeatureProblem) else {}
    rows = {key(label): _Row(0, label, f"{value:g}", "") for label, value in defaults.items()}
    rows |= _rows_by_label(table, source, key)
    _check_labels(
        {key(each): each for each in labels}, rows, f"{source} holds genes of {problem.name}"
    )
    choices: dict[int, dict[str, int]] = defaultdict(dict)
    for gene, allele, name in problem.genes.allele_table().iter_rows():
        choices[gene].setdefault(name, allele)
    in_order = [
        _with_choice_as_value(rows[key(label)], choices[gene], source)
        for gene, label in enumerate(labels, 1)
    ]
    values = _read_values(in_order, source)
    try:
        return problem.genes.check([values])[0]
    except InputError as error:
        raise InputError(f"In {source}: {error}") from None


def _with_choice_as_value(row: _Row, choices: Mapping[str, int], source: str) -> _Row:
    """A choice may be given by its name. Where it has a number too, the two have to agree."""
    is_number = re.fullmatch(r"'?[\d.,]+", row.value)
    key = _key_among(choices)
    name = key(row.choice or ("" if is_number else row.value))
    choices = {key(each): allele for each, allele in choices.items()}
    if not (choices and name):
        return row
    where = f"In {source}, row {row.line}: the gene {row.label!r}"
    if name not in choices:
        raise InputError(f"{where} has no such choice. {unknown('choice', name, choices)}")
    if is_number and _read_values([row], source)[0] != choices[name]:
        raise InputError(
            f"{where} has the value {row.value}, but {name!r} is choice {choices[name]}. "
            "Empty the cell that you did not mean."
        )
    return row._replace(value=str(choices[name]))


def _key(label: str) -> str:
    return " ".join(plain(label).replace("’", "'").split())


def _key_among(labels: Iterable[str]) -> Callable[[str], str]:
    """As `_key`, except that labels which differ only in case or spacing have to match exactly."""
    counts = Counter(map(_key, labels))
    return lambda label: label.strip() if counts[_key(label)] > 1 else _key(label)


def _rows_by_label(
    table: pl.DataFrame, source: str, key_of: Callable[[str], str] = _key
) -> dict[str, _Row]:
    if "choice" in table.columns and "value" not in table.columns:
        table = table.with_columns(value=None)
    if "choice" not in table.columns:
        table = table.with_columns(choice=None)
    if missing := [name for name in COLUMNS if name not in table.columns]:
        raise InputError(f"{source} has no column {missing[0]}. It needs {', '.join(COLUMNS)}.")
    rows: dict[str, _Row] = {}
    cells = table.select(pl.col(*COLUMNS, "choice").cast(pl.String).fill_null("")).iter_rows()
    for line, (label, value, choice) in enumerate(cells, start=2):  # line 1 is the header
        key = key_of(label)
        if not key or (key, _key(value)) == COLUMNS:  # a printed page repeats the header
            continue
        if key in rows:
            raise InputError(
                f"In {source}, the gene {quoted(label)} is given twice, in rows {rows[key].line} "
                f"and {line}. Remove one of them."
            )
        rows[key] = _Row(line, label, value, choice)
    return rows


def _problem_of(game: AnyGame, table: pl.DataFrame, source: str) -> Problem:
    """The built-in game's problem whose labels differ least from the table's."""
    rows, differences = _rows_by_label(table, source), {}
    for name, builtin in PROBLEMS.items():
        if builtin.game != game.name or not builtin.breeds_players:
            continue
        problem = load_problem(name, game.rules)
        keys = set(map(_key, problem.genes.labels))
        if keys == rows.keys():
            return problem
        if keys & rows.keys():
            differences[problem] = len(keys ^ rows.keys())
    if not differences:
        raise InputError(f"{source} does not hold the genes of a {game.name} player.")
    return min(differences, key=differences.__getitem__)


def _check_labels(labels: Mapping[str, str], rows: Mapping[str, _Row], preamble: str) -> None:
    """Refuse a table that lacks a gene, and warn of any other row that is no gene."""
    missing = [label for key, label in labels.items() if key not in rows]
    extra = [row for key, row in rows.items() if key not in labels]
    stray = f"row {extra[0].line} has the unknown gene {quoted(extra[0].label)}" if extra else ""
    if missing and extra:
        meant = get_close_matches(extra[0].label, missing, n=1) or missing
        raise InputError(f"{preamble}, but {stray}, and {meant[0]!r} is missing.")
    if missing:
        others = f", with {len(missing) - 1} more" if missing[1:] else ""
        raise InputError(f"{preamble}, but the gene {missing[0]!r} is missing{others}.")
    if extra:
        warnings.warn(f"{preamble}, but {stray}, which is ignored.", stacklevel=2)


def _read_values(rows: Sequence[_Row], source: str) -> np.ndarray:
    """The values. The column's other numbers settle what the mark in `1,250` or `1.250` means."""
    texts = [row.value.lstrip("'") for row in rows]
    marks = decimal_marks(texts)
    # Among decimal commas, 1.250 may be a spreadsheet's thousands or typed by hand, so is refused.
    decimal, grouping = {".": (".", ","), ",": (",", "")}.get(marks, (".", ""))
    values = []
    for row, text in zip(rows, texts, strict=True):
        try:
            values.append(read_real(text, decimal=decimal, grouping=grouping))
        except InputError as error:
            raise InputError(
                f"In {source}, row {row.line}: the gene {row.label!r} cannot be "
                f"{quoted(row.value)}: {error}."
            ) from None
    return np.array(values)
