"""Each saved question, on a pedigree that is small enough to work out by hand."""

import duckdb
import polars as pl
import pytest
from polars.testing import assert_frame_equal
from support import ROOT, Coins, quick

import ludogen
from ludogen.queries.saved_questions import questions
from ludogen.store.manifest import Manifest
from ludogen.store.run import Run
from ludogen.store.tables import GENERATIONS, PLAYERS
from ludogen.store.writer import write_run

A, B, C, D = range(4)
E, F, G, H = range(1_000_000, 1_000_004)
J, K, L, M = range(2_000_000, 2_000_004)
GENES = ludogen.Choices(["eyes", "hair", "ears"], 2, names=[["blue", "brown"]] * 3)
# Best first: id, parents, origin, genes, where each came from, fitness, selected.
PEDIGREE = [
    [
        (A, None, None, "founder", "000", "222", 4, True),
        (B, None, None, "founder", "110", "222", 3, True),
        (C, None, None, "founder", "010", "222", 2, True),
        (D, None, None, "founder", "101", "222", 1, False),
    ],
    [
        (E, A, B, "crossover", "100", "100", 8, True),
        (F, B, C, "crossover", "111", "012", 6, True),
        (G, A, A, "clone", "000", "000", 4, False),
        (H, C, C, "mutation", "110", "200", 2, False),
    ],
    [
        (J, E, F, "crossover", "101", "001", 9, True),
        (K, F, F, "clone", "111", "000", 8, True),
        (L, E, E, "clone", "100", "000", 7, False),
        (M, E, E, "mutation", "101", "002", 4, False),
    ],
]


def store(name, generations, values):
    with write_run(Run(name)) as writer:
        writer.add_tables({"genes": GENES.gene_table, "alleles": GENES.allele_table})
        writer.create(Manifest(problem="looks", seed=0, optimum=10.0))
        writer.start({})
        for number, (rows, value) in enumerate(zip(generations, values, strict=True)):
            players = [
                (number, *row[:4], row[5].count("2") * (number > 0), row[6], 0, 5, rank, row[7], 0)
                for rank, row in enumerate(rows, 1)
            ]
            genes = GENES.check([list(map(int, r[4])) for r in rows])
            sources = pl.Series([list(map(int, r[5])) for r in rows], dtype=pl.Array(pl.UInt8, 3))
            traits, diversity = GENES.summarise(genes)
            tables = {"players": pl.DataFrame(players, PLAYERS, orient="row")}
            summary = {
                "generation": number,
                "best": rows[0][6],
                "champion_id": rows[0][0],
                "trials": 20,
                "mean": tables["players"]["fitness"].mean(),
                "diversity": diversity,
                "holdout": value,
                "seconds": 1.0,
            }
            tables["generations"] = pl.DataFrame([summary], GENERATIONS)
            ids = tables["players"].select("generation", "player_id")
            tables["genomes"] = ids.with_columns(genes=pl.Series(genes), sources=sources)
            tables["traits"] = traits.with_columns(generation=pl.lit(number, pl.Int32))
            writer.commit(tables, {})


@pytest.fixture
def ask():
    store("family", PEDIGREE, [4.0, 7.0, 9.0])

    def rows(name, columns, **options):
        answer = ludogen.query(name, run="family", **options).select(columns.split())
        return answer.rows() if answer.width > 1 else answer.to_series().to_list()

    return rows


@pytest.mark.slow
def test_kinship(ask):
    assert ask("ancestry", "player_id") == [J, E, F, A, B, C]
    assert ask("ancestry", "player_id generations_back", player=H) == [(H, 0), (C, 1)]
    assert ask("ancestry", "player_id", depth=1) == [J, E, F]
    assert ask("descendants", "player_id") == [E, G, J, L, M]
    assert ask("descendants", "player_id", player=C) == [F, H, J, K]
    assert ask("descendants", "player_id", player=C, depth=1) == [F, H]
    assert ask("descendants", "player_id", player=D) == []
    assert ask("common-ancestor", "player_id other") == [(F, K)]
    assert ask("common-ancestor", "player_id", player=K, other=L) == [B]
    assert ask("common-ancestor", "player_id", player=L, other=E) == [E]
    assert ask("common-ancestor", "player_id", player=G, other=H) == []
    assert ask("founder-share", "player_id share") == [(B, 0.5), (A, 0.25), (C, 0.25)]
    assert ask("founder-share", "player_id share", player=G) == [(A, 1.0)]


def test_genes(ask):
    assert ask("gene-origin", "trait choice origin player_id") == [
        ("eyes", "brown", "founder", B),
        ("hair", "blue", "founder", A),
        ("ears", "brown", "mutation", F),
    ]
    # M has the same ears as its cousin, but the labels say that they arose again.
    assert ask("gene-origin", "player_id", player=M, gene="EARS") == [M]
    assert ask("trait-drift", "generation choice share", gene="eyes") == [
        (0, "blue", 0.5),
        (0, "brown", 0.5),
        (1, "brown", 0.75),
        (1, "blue", 0.25),
        (2, "brown", 1),
    ]
    assert set(ask("trait-drift", "generation", every=5)) == {0, 2}
    assert ask("fixation", "trait choice fixed_at") == [
        ("eyes", "brown", 2),
        ("hair", "blue", None),
        ("ears", "brown", None),
    ]


def test_progress(ask):
    assert ask("generation-stats", "best mean of_optimum") == [
        (4, 2.5, 0.4),
        (8, 5, 0.7),
        (9, 7, 0.9),
    ]
    assert ask("diversity", "parents") == [0, 3, 2]
    assert ask("diversity", "diversity") == pytest.approx([1.375 / 1.5, 1.25 / 1.5, 0.75 / 1.5])
    assert ask("operator-yield", "origin players selected champions advantage") == [
        ("crossover", 3, 3, 2, 2),
        ("founder", 4, 3, 1, 0),
        ("clone", 3, 1, 0, 0),
        ("mutation", 2, 0, 0, -3),
    ]
    store("first", PEDIGREE[:1], [5.0])
    compared = ludogen.query("compare-runs").select("run", "of_optimum", "trials", "seconds")
    assert compared.rows() == [("family", 0.9, 60, 3), ("first", 0.5, 20, 1)]


@pytest.mark.parametrize(
    ("curve", "levelled_at", "improving"),
    [
        ([0, 2, 4, 6, *[8] * 8], 4, False),
        ([n / 2 for n in range(12)], None, True),
        ([1], None, None),
    ],
)
def test_plateau(curve, levelled_at, improving):
    store("curve", [PEDIGREE[0]] * len(curve), [float(value) for value in curve])
    answer = ludogen.query("plateau").row(0, named=True)
    assert (answer["levelled_at"], answer["still_improving"]) == (levelled_at, improving)


@pytest.mark.slow
def test_ancestry_and_gene_origins_of_a_real_run_agree_with_a_plain_walk():
    champion = quick(Coins, run="a", generations=40).champion.player_id
    rows = ludogen.sql("FROM players JOIN genomes USING (run, generation, player_id)").to_dicts()
    player = {row["player_id"]: row for row in rows}
    found, waiting = set(), [champion]
    while waiting:
        if (next_up := waiting.pop()) is not None and next_up not in found:
            found.add(next_up)
            waiting += player[next_up]["parent_a"], player[next_up]["parent_b"]
    assert sorted(ludogen.query("ancestry")["player_id"]) == sorted(found)
    assert ludogen.query("founder-share")["share"].sum() == pytest.approx(1)
    origins = ludogen.query("gene-origin")
    assert len(origins) == 20
    for gene, value, origin in origins.select("gene", "value", "player_id").iter_rows():
        holder = player[champion]
        while (source := holder["sources"][gene - 1]) != 2:
            holder = player[holder["parent_b" if source else "parent_a"]]
        assert (holder["player_id"], holder["genes"][gene - 1]) == (origin, value)


@pytest.mark.slow
def test_every_question_runs_in_plain_duckdb_over_the_saved_views(cli, runs):
    quick("farkle-table", run="table", generations=3, settings={"keep_genomes": "parents"})
    quick(run="turn", generations=3)
    assert cli("sql", "--out", "my lab.duckdb").code == 0
    asked = {name: each for name, each in questions().items() if each.kind == "evolution"}
    expected = {
        (name, run): ludogen.query(name, run=run if question.of_one_run else None)
        for name, question in asked.items()
        for run in ("table", "turn")
    }
    runs.rename("elsewhere")
    with duckdb.connect("my lab.duckdb", read_only=True) as database:
        for run in ("turn", "table"):  # the newest needs no variable
            for name in asked:
                text = (ROOT / f"queries/questions/{name}.sql").read_text("utf-8")
                answer = database.sql(text).pl()
                assert len(answer)
                assert_frame_equal(answer, expected[name, run], check_dtypes=False)
            database.sql("SET VARIABLE run = 'table'")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["ancestory"], "Did you mean ancestry"),
        (["ancestry", "--run", "famly"], "Did you mean family"),
        (["ancestry", "--player", 77], "no player 77"),
        (["common-ancestor", "--other", -1], "no player -1"),
        (["plateau", "--player", 0], "no option player"),
        (["trait-drift", "--every", 0], "from 1 up"),
        (["fixation", "--gene", "' OR 1=1 --"], "No gene's label"),
    ],
)
def test_a_bad_question_names_its_cause(words, cause, ask, cli):
    assert cause in cli("query", *words).refusal
