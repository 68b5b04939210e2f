"""A rule on rows: columns, literals, comparisons, AND, OR and NOT. Nothing else runs.

Polars parses the rule as SQL. It is given only comparisons that are written out again from
allowed columns, literals and operators, and the words and brackets that join them.
"""

import re
from collections.abc import Callable
from functools import lru_cache
from itertools import accumulate, groupby
from typing import Annotated, NamedTuple

import polars as pl
from pydantic import AfterValidator

from ..common.errors import InputError, quoted, unknown
from ..common.text import as_key, plain

SPLIT_COLUMNS = ("parent_a", "parent_b", "rank_a", "rank_b", "fitness_a", "fitness_b", "offspring")
"""The columns that `split_rule` may read."""
MAX_LENGTH = 500
MAX_BRACKETS = 50

_NUMBER = r"-?\d+(?:\.\d+)?"
_TEXT = r"'[\w -]*'|" + r'"[\w -]*"'
_TOKEN = re.compile(rf"\$?[a-z_]\w*\$?|{_NUMBER}|{_TEXT}|<>|!=|==|<=|>=|\S")
_OPERATORS = ("=", "==", "<>", "!=", "<", "<=", ">", ">=")
_LOGIC = ("and", "or", "not", "true", "false", "(", ")")


@lru_cache(maxsize=64)
def parse_rule(rule: str, columns: tuple[str, ...] | None = SPLIT_COLUMNS) -> pl.Expr:
    """The rule as a Polars filter on these columns, or on any if they are None.

    KNIME's `$column$` and closing `=> TRUE` are read too.
    """
    if len(rule) > MAX_LENGTH or rule.count("(") > MAX_BRACKETS:
        raise InputError(f"a rule has at most {MAX_LENGTH} characters and {MAX_BRACKETS} brackets")
    tokens = _TOKEN.findall(re.sub(r"=>\s*true$", "", plain(rule)))
    sql = [
        " ".join(group) if is_logic else _comparison(list(group), columns)
        for is_logic, group in groupby(tokens, key=lambda token: token in _LOGIC)
    ]
    if not tokens or tokens[-1] in ("and", "or", "not"):
        raise InputError("expected a comparison, but found the end of the rule")
    depths = list(accumulate((token == "(") - (token == ")") for token in tokens))
    if depths[-1] or min(depths) < 0:
        raise InputError("each opening bracket needs a closing bracket after it")
    try:
        # In brackets, no trailing word can be taken for an alias.
        return pl.sql_expr(f"({' '.join(sql)})")
    except pl.exceptions.PolarsError:
        raise InputError("expected one AND or OR between each comparison and the next") from None


def _comparison(tokens: list[str], columns: tuple[str, ...] | None) -> str:
    """The SQL for tokens that must be an operand, an operator and an operand."""
    first, operator, second, after = [*tokens, "", "", ""][:4]
    left = _operand(first, columns)
    if operator not in _OPERATORS:
        raise _expected(f"a comparison such as = or <> after {first}", operator)
    right = _operand(second, columns)
    if after:
        raise _expected("AND, OR or the end of the rule", after)
    if any(re.fullmatch(_TEXT, each) for each in (first, second)):
        if columns == SPLIT_COLUMNS:
            raise InputError("the columns of parentage hold numbers, so leave out the quotes")
        return f"(LOWER({left}) {operator} LOWER({right}))"  # the rule has lost its capitals
    return f"({left} {operator} {right})"


def _operand(token: str, columns: tuple[str, ...] | None) -> str:
    word = token.strip("$")
    if re.fullmatch(_NUMBER, word):
        return f"CAST('{word}' AS DOUBLE)"
    if re.fullmatch(_TEXT, word):
        return f"'{word[1:-1]}'"
    if not word.isidentifier():
        raise _expected("a column or a number", token)
    return f'"{word if columns is None else column_named(word, columns)}"'


def column_named(name: str, columns: tuple[str, ...]) -> str:
    """The column whose name this is, in any case."""
    found = {as_key(column): column for column in columns}
    if as_key(name) not in found:
        raise unknown("column", name, columns)
    return found[as_key(name)]


def _expected(wanted: str, token: str) -> InputError:
    return InputError(f"expected {wanted}" + (f", but found {quoted(token)}" if token else ""))


class NamesColumns(NamedTuple):
    """Marks a setting whose value names columns, which its node's input then has to have."""

    of: Callable[[str], list[str]]


def _checked(rule: str, columns: tuple[str, ...] | None) -> str:
    parse_rule(rule, columns)
    return " ".join(rule.split())


_COLUMNS_OF_RULE = NamesColumns(lambda rule: parse_rule(rule, None).meta.root_names())
Rule = Annotated[str, AfterValidator(lambda rule: _checked(rule, None)), _COLUMNS_OF_RULE]
"""The type of a node's setting that is a rule over its input's columns."""
SplitRule = Annotated[
    str, AfterValidator(lambda rule: _checked(rule, SPLIT_COLUMNS)), _COLUMNS_OF_RULE
]
ColumnName = Annotated[str, NamesColumns(lambda name: [as_key(name)])]
"""The type of a node's setting that names one of its input's columns."""
