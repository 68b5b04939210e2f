"""Tables of genes and Farkle strategies, as spreadsheets save them."""

import csv
from pathlib import Path

import numpy as np
import pytest
from xlsxwriter import Workbook

from ludogen import InputError, load_player
from ludogen.data import FOLDER
from ludogen.games.catalog import PROBLEMS, load_game, load_problem
from ludogen.players.gene_table import _key
from ludogen.players.loading import fingerprint_of

GENES = [206.5, 128.25, 106.125, 191.0, 314.75, 1802.977185277912, 0.25, 0.5, 0.75, 0.8, 0.9, 1.0]
TITLE = [["My dice, to keep; June"], []]


@pytest.fixture
def problem():
    return load_problem("farkle-turn")


@pytest.fixture
def rows(problem):
    return [["label", "value"], *map(list, zip(problem.genes.labels, GENES, strict=True))]


@pytest.fixture
def genes_in(problem, monkeypatch):
    """Load a file as a player, and give the genome that the problem was handed."""
    monkeypatch.setattr(type(problem), "player", lambda _, genome: genome.tolist())
    return lambda name: load_player("farkle", name)


def as_csv(rows, delimiter=","):
    with Path("a.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, delimiter=delimiter).writerows(rows)
    return "a.csv"


def as_xlsx(*sheets):
    with Workbook("a.xlsx") as book:
        for rows in sheets:
            sheet = book.add_worksheet()
            for place, row in enumerate(rows):
                sheet.write_row(place, 1, row)
    return "a.xlsx"


def test_genes_under_a_title_in_capitals_with_grouped_thousands(rows, genes_in):
    english = [rows[0], *([label.upper(), f"{value:,}"] for label, value in rows[:0:-1])]
    german = [[label, text.translate(str.maketrans(",.", ".,"))] for label, text in english]
    assert genes_in(as_csv(TITLE + english)) == GENES
    assert genes_in(as_csv(TITLE + german, ";")) == GENES
    assert genes_in(as_xlsx([], [["Notes"]], TITLE + rows)) == GENES


def test_the_other_genes_settle_a_doubtful_mark(rows, genes_in):
    rows[6][1] = "1,803"
    assert genes_in(as_csv(rows))[5] == 1803
    german = [[label, str(value).replace(".", ",")] for label, value in rows]
    assert genes_in(as_csv(german))[5] == 1.803
    german[6][1] = "1.803"
    with pytest.raises(InputError, match=r"row 7.*ambiguous"):
        genes_in(as_csv(german))


@pytest.mark.parametrize("save", [as_csv, as_xlsx])
@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (["Hope with 1 die", 5], "'Hope with 1 die' is given twice, in rows 4 and 5"),
        ([], "'hope with 2 dice' is missing"),
        (["hop with 2 dice", 5], "row 5 has the unknown gene 'hop with 2 dice'"),
        (["hope with 2 dice", "lots"], "row 5: the gene 'hope with 2 dice' cannot be 'lots'"),
        (["hope with 2 dice", ""], "'hope with 2 dice' cannot be ''"),
        (["hope with 2 dice", 1e9], "not a value for 'hope with 2 dice'"),
    ],
)
def test_a_bad_gene_is_named(rows, row, cause, save):
    rows[2] = row
    with pytest.raises(InputError, match=cause):
        load_player("farkle", save(TITLE + rows))


def test_an_extra_row_gets_a_warning(rows, genes_in):
    with pytest.warns(UserWarning, match="unknown gene 'Total'"):
        assert genes_in(as_csv([*rows, ["Total", 1]])) == GENES


def test_an_export_of_farkle_match_keeps_the_genes_that_farkle_turn_lacks():
    exported = FOLDER / "players" / "farkle-match.csv"
    assert type(load_player("farkle", exported)) is type(load_player("farkle", "evolved"))


def test_a_table_that_lacks_a_gene_is_not_taken_for_a_smaller_problems():
    labels = load_problem("farkle-match").genes.labels
    with pytest.raises(InputError, match=f"farkle-match.*{labels[-1]}"):
        load_player("farkle", as_csv([["label", "value"], *([name, 1] for name in labels[:-1])]))


@pytest.mark.parametrize("name", [name for name in PROBLEMS if name != "cribbage-table"])
def test_labels_differ_by_more_than_case(name):
    labels = load_problem(name).genes.labels
    assert len(set(map(_key, labels))) == len(labels)


def test_a_strategy_survives_a_spreadsheet(problem):
    strategy = problem.player(np.array(GENES))
    table = strategy.table()
    header, rows = table.columns, [[int(a), b, int(c), d] for a, b, c, d in table.rows()]
    assert table["from_total"].max() >= 1000

    def shown(style):
        return [header, *([*map(style, row[:3]), row[3]] for row in rows)]

    game = load_game("farkle")
    for save, cells in [
        (as_xlsx, [header, *rows]),
        (as_csv, shown(lambda number: f"{number:,}")),
        (as_csv, shown(lambda number: f"{number:,}".replace(",", "."))),
        (as_csv, shown(lambda number: f"{number:,.2f}")),
        (as_csv, shown(lambda number: f"{number:.3f}")),
    ]:
        assert load_player(game, save(TITLE + cells)).table().equals(table)


def test_workbooks_that_cannot_be_used(rows):
    with pytest.raises(InputError, match="several sheets: Sheet1, Sheet2"):
        load_player("farkle", as_xlsx(rows, rows))
    Path("a.xlsx").write_text("label,value")
    with pytest.raises(InputError, match="not a whole Excel workbook"):
        load_player("farkle", "a.xlsx")


def test_fingerprints_are_those_that_stored_tournaments_hold():
    """Both values were computed by release 0.1.0."""
    Path("a.csv").write_bytes(b'\r\nsep=;\r\nGene; Label;Value;\r\n1;caf\xe9; "0,5"\r\n\r\n2;b\r\n')
    Path("a.py").write_bytes(b"# caf\xe9 \x81\r\nA = 1  # \xe9")
    assert (
        fingerprint_of("a.csv", None)
        == "808816fd4ab49012e852de640833143778a42a3f39c98e2ea6d427951f1a0130"
    )
    assert (
        fingerprint_of("a.py:A", None)
        == "68f34d8601f37ac25cb0fd14ec4068b405b8d51689f5b2f109f74e3fc0dcc030"
    )
