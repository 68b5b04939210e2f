"""The splitter's rule: columns, literals, comparisons, AND, OR and NOT. Nothing else runs.

Polars parses the rule as SQL. It is given only comparisons that are written out again from
allowed columns, numbers and operators, and the words and brackets that join them.
"""

import re
from functools import lru_cache
from itertools import accumulate, groupby

import polars as pl

from ..common.errors import InputError, quoted, unknown
from ..common.text import plain

SPLIT_COLUMNS = ("parent_a", "parent_b", "rank_a", "rank_b", "fitness_a", "fitness_b", "offspring")
MAX_LENGTH = 500
MAX_BRACKETS = 50

_NUMBER = r"-?\d+(?:\.\d+)?"
_TOKEN = re.compile(rf"\$?[a-z_]\w*\$?|{_NUMBER}|<>|!=|==|<=|>=|\S")
_OPERATORS = ("=", "==", "<>", "!=", "<", "<=", ">", ">=")
_LOGIC = ("and", "or", "not", "true", "false", "(", ")")


@lru_cache(maxsize=64)
def parse_rule(rule: str) -> pl.Expr:
    """The rule as a Polars filter. KNIME's `$column$` and closing `=> TRUE` are read too."""
    if len(rule) > MAX_LENGTH or rule.count("(") > MAX_BRACKETS:
        raise InputError(f"a rule has at most {MAX_LENGTH} characters and {MAX_BRACKETS} brackets")
    tokens = _TOKEN.findall(re.sub(r"=>\s*true$", "", plain(rule)))
    sql = [
        " ".join(group) if is_logic else _comparison(list(group))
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


def _comparison(tokens: list[str]) -> str:
    """The SQL for tokens that must be an operand, an operator and an operand."""
    first, operator, second, after = [*tokens, "", "", ""][:4]
    left = _operand(first)
    if operator not in _OPERATORS:
        raise _expected(f"a comparison such as = or <> after {first}", operator)
    right = _operand(second)
    if after:
        raise _expected("AND, OR or the end of the rule", after)
    return f"({left} {operator} {right})"


def _operand(token: str) -> str:
    word = token.strip("$")
    if re.fullmatch(_NUMBER, word):
        return f"CAST('{word}' AS DOUBLE)"
    if word in SPLIT_COLUMNS:
        return f'"{word}"'
    if word.isidentifier():
        raise unknown("column", word, SPLIT_COLUMNS)
    raise _expected("a column or a number", token)


def _expected(wanted: str, token: str) -> InputError:
    return InputError(f"expected {wanted}" + (f", but found {quoted(token)}" if token else ""))
