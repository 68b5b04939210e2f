"""The saved questions.

Each file's opening comment is its help. It also declares which runs the question asks about, as in
`-- Asks about one evolution run.`; its options, as in `-- depth: how many generations back`; and
any warnings, as in `-- Warns where CONDITION: why`.
"""

import re
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import duckdb
import polars as pl

from ..common.errors import InputError, quoted, unknown
from ..common.text import as_name
from ..store.run import Run
from .names import literal
from .runner import RunNames, connect, fetch, in_scope, newest_run

QUESTIONS = Path(__file__).parent / "questions"
COMPARISON = "compare-runs"
_WARNING = re.compile(r"(?m)^-- Warns where (.+?): (.+(?:\n--  .+)*)")
_DECLARATION = re.compile(
    r"(?m)^-- Asks about (?P<count>one|many) (?P<kind>evolution|training|playtest) runs?"
    r"(?P<pedigree>'s pedigree)?(?P<genome>, and needs the player's genome)?\.$"
)


@dataclass(frozen=True)
class Question:
    name: str
    text: str

    @property
    def summary(self) -> str:
        return self.text.splitlines()[0].removeprefix("-- ")

    @property
    def options(self) -> list[str]:
        return re.findall(r"(?m)^-- (\w+): ", self.text)

    @property
    def kind(self) -> str:
        """The kind of run that it asks about: evolution, training or playtest."""
        return self._declared["kind"]

    @property
    def of_one_run(self) -> bool:
        return self._declared["count"] == "one"

    @property
    def needs_genome(self) -> bool:
        """Whether it can be answered only for a player whose genome was kept."""
        return bool(self._declared["genome"])

    @property
    def follows_parents(self) -> bool:
        return bool(self._declared["pedigree"])

    def warn_about(self, answer: pl.DataFrame) -> None:
        """Give each of the question's warnings whose condition holds for some row."""
        for condition, words in _WARNING.findall(self.text):
            if rows := len(answer.filter(pl.sql_expr(condition))):
                reason = " ".join(words.replace("--", " ").split())
                warnings.warn(
                    f"{rows} of {len(answer)} rows have {condition}: {reason}", stacklevel=3
                )

    @property
    def _declared(self) -> re.Match[str]:
        declaration = _DECLARATION.search(self.text)
        assert declaration, f"{self.name}.sql does not say which runs it asks about"
        return declaration


def questions() -> dict[str, Question]:
    paths = sorted(QUESTIONS.glob("[!.]*.sql"))
    return {path.stem: Question(path.stem, path.read_text("utf-8")) for path in paths}


def question_named(name: str) -> Question:
    saved = questions()
    if (key := as_name(name).removesuffix(".sql")) not in saved:
        raise unknown("question", name, saved)
    return saved[key]


def ask(connection: duckdb.DuckDBPyConnection, name: str, **variables: Any) -> pl.DataFrame:
    """Run a saved question on an open connection, with its options as SQL variables."""
    for key, value in variables.items():
        connection.sql(f"SET VARIABLE {key} = $value", params={"value": value})
    try:
        return fetch(connection, question_named(name).text)
    finally:
        for key in variables:
            connection.sql(f"RESET VARIABLE {key}")


def script(name: str, **variables: str | int) -> str:
    """A saved question as SQL that stands alone, as it sets its own options."""
    settings = [
        f"SET VARIABLE {key} = {literal(value) if isinstance(value, str) else int(value)};\n"
        for key, value in variables.items()
    ]
    return "".join(settings) + question_named(name).text


def scope_of(question: Question, run: RunNames, runs: str | Path | None) -> list[Run]:
    """The runs to ask about. A question about one run takes the newest if none is named."""
    if question.of_one_run and not run:
        return [newest_run(runs, question.kind)]
    scope = in_scope(run, runs, question.kind)
    if question.of_one_run and len(scope) > 1:
        raise InputError(f"{question.name} is about one run. For several, ask compare-runs.")
    return scope


def query(
    name: str,
    *,
    run: RunNames = None,
    player: int | None = None,
    other: int | None = None,
    gene: str | None = None,
    depth: int | None = None,
    every: int | None = None,
    runs: str | Path | None = None,
    since: int | None = None,
) -> pl.DataFrame:
    """Ask a saved question, by default about the newest run and its champion."""
    question = question_named(name)
    given = {"player": player, "other": other, "gene": gene, "depth": depth, "every": every}
    given = {key: value for key, value in (given | {"since": since}).items() if value is not None}
    for key, value in given.items():
        if key not in question.options:
            takes = ", ".join(question.options) or "only run"
            raise InputError(f"{question.name} has no option {key}. It takes {takes}.")
        if key in ("depth", "every") and not 1 <= int(value) < 2**31:
            raise InputError(f"{key} must be a number of generations from 1 up, not {value}.")
    scope = scope_of(question, run, runs)
    if question.of_one_run:
        chosen = scope[0].player_id(player)
        scope[0].player_id(other)
        scope[0].generation(since)
        if question.follows_parents and not scope[0].has_pedigree():
            warnings.warn(
                f"The players of run {scope[0].name} have no parents: its search draws each "
                "generation afresh from what it has learnt. trait-drift shows how that moved.",
                stacklevel=2,
            )
        if question.needs_genome:
            scope[0].genome(chosen)  # raises InputError if the genome was not kept
    with connect(scope) as connection:
        if gene is not None:
            given["gene"] = text = " ".join(gene.split())
            labelled = "FROM genes WHERE contains(lower(label), lower($text))"
            if fetch(connection, labelled, {"text": text}).is_empty():
                example = fetch(connection, "SELECT label FROM genes LIMIT 1").item()
                raise InputError(f"No gene's label holds {quoted(gene)}. One is {example!r}.")
        answer = ask(connection, question.name, **given)
    question.warn_about(answer)
    return answer
