import json
from pathlib import Path

import polars as pl
import pytest
from support import Coins, launch, quick


def test_an_empty_store_lists_views_and_questions_and_says_that_it_is_empty(cli):
    assert {"runs", "generations", "traits"} < {row["view"] for row in cli("sql", "--json").json}
    assert "gene-origin" in cli("query").out
    for words in (["sql", "FROM runs"], ["query", "ancestry"], ["report"]):
        assert "There are no runs" in cli(*words).refusal


@pytest.mark.slow
def test_a_query_comes_from_a_file_or_a_pipe_and_saves_in_any_format(cli):
    quick(Coins, run="a", generations=2)
    text = "-- how many\r\nSELECT count(*) AS n FROM players;\r\n"
    Path("my query.SQL").write_text(text, "utf-16")
    assert (
        cli("sql", "my query.SQL", "--json").json == cli("sql", text, "--json").json == [{"n": 80}]
    )
    for dash in ([], ["-"]):
        with launch("sql", *dash, "--json", stdin=-1) as process:
            assert json.loads(process.communicate(text)[0]) == [{"n": 80}]
    for suffix, read in (
        ("csv", pl.read_csv),
        ("json", pl.read_json),
        ("parquet", pl.read_parquet),
    ):
        assert cli("sql", text, "--out", f"n.{suffix}", "--json").json["rows"] == 1
        assert read(f"n.{suffix}").item() == 80


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["SELEC 1"], "syntax error"),
        (["SELECT bets FROM generations"], '"best"'),
        (["FROM runs", "--out", "a.xlsx"], ".csv"),
        (["FROM runs", "--out", "runs/a/genes.parquet"], "could damage"),
        (["COPY (SELECT 1) TO 'runs/a/genes.parquet'"], "not allowed"),
        (["DELETE FROM players"], "base table"),
        (["nothing.sql"], "Cannot read"),
        (["--jsn"], "Unknown option"),
    ],
)
@pytest.mark.slow
def test_bad_sql_is_explained_and_harms_nothing(words, cause, cli):
    quick(Coins, run="a", generations=1)
    assert cause in cli("sql", *words).refusal
    assert len(cli("sql", "FROM players, genes", "--json").json) == 40 * 20
