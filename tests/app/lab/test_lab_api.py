import asyncio
import json
import shlex
import shutil

import psutil
import pytest
from served import Api, serving
from support import QUICK, ROOT, alive, assert_same_tables, quick, wait_until

import ludogen
from ludogen.app.lab import sql_workers
from ludogen.app.lab.canvas import SETTINGS, stock_declarations
from ludogen.app.lab.sql_process import Csv
from ludogen.evolution.recipe import Recipe
from ludogen.store.run import Run
from ludogen.store.state import state_from

pytestmark = pytest.mark.slow

ENDLESS = "WITH RECURSIVE t(n) AS (SELECT 0 UNION ALL SELECT n FROM t) SELECT max(n) FROM t"
SPLITTER = {"generation": 3, "node": "Rule-based Row Splitter"}


def get(lab, path, **params):
    reply = lab.get(path, params=params)
    assert reply.status_code == 200, reply.text
    return reply.json()


def sql(lab, query, path="/sql"):
    return lab.post(path, json={"sql": query})


def refusal(reply):
    assert reply.status_code in (403, 422, 503), reply.text
    return reply.json()["detail"]


def test_the_canvas_and_a_nodes_tables(lab):
    page = get(lab, "/runs/knime/workflow", generation=3)
    leaving = {e["target"]: e["rows"] for e in page["edges"] if e["source"] == SPLITTER["node"]}
    assert leaving == {"Random Label Assigner (crossover)": "370", "Joiner": "30"}
    selected = {e["rows"] for e in page["edges"] if e["source"] == "Top k Selector"}
    assert selected == {"10"}
    assert all(node["seconds"] > 0 for node in page["nodes"][1:])
    node = get(lab, "/runs/knime/node", **SPLITTER)
    assert [port["rows"] for port in node["ports"]] == [370, 30, 400]
    for each in page["nodes"]:
        for port in get(lab, "/runs/knime/node", generation=3, node=each["name"])["ports"]:
            place = {"generation": 3, "node": each["name"], "port": port["title"]}
            assert len(get(lab, "/runs/knime/node", **place)["table"]["rows"]) == port["rows"]
    assert lab.get("/runs/knime/node.csv", params=place).text.count("\n") == 1 + port["rows"]


def test_the_labelled_genes_are_those_that_the_stored_mutant_has_new(lab):
    place = {"generation": 3, "node": "Random Label Assigner (mutation)", "port": "Output"}
    genes = get(lab, "/runs/knime/node/genes", **place, row=0)
    labelled = [row[0] for row in genes["rows"] if row[genes["columns"].index("to_mutate")]]
    (sources,) = Run("knime", lab.runs).read("genomes", 3, player_id=3_000_370)["sources"]
    assert labelled == [gene for gene, source in enumerate(sources, 1) if source == 2]
    cell = get(lab, "/runs/knime/node", **place)["table"]["rows"][0][2]
    assert cell.startswith(f"{len(labelled)} labelled: {labelled[0]} {labelled[1]} ")


def test_dropped_genomes_and_missing_files_are_named(lab):
    notes = get(lab, "/runs/pruned/node", generation=1, node="RowID")["notes"]
    assert "genomes were dropped" in notes[0]
    loser = Run("pruned", lab.runs).read("players", 1, rank=40)["player_id"][0]
    assert "did not keep the genome" in get(lab, "/runs/pruned/player", player=loser)["dropped"]
    assert len(get(lab, "/runs/pig/workflow")["nodes"]) > 10
    assert "--allow FILE.py" in refusal(lab.get("/runs/pig/node?generation=1&node=RowID"))
    assert "--allow FILE.py" in get(lab, "/runs/pig/player")["strategy"]["note"]
    change = {"generation": 1, "settings": {}}
    assert "--allow FILE.py" in refusal(lab.post("/runs/pig/branches", json=change))


def test_with_its_file_a_users_run_opens_and_branches(start_lab, store, runs, cli):
    shutil.copytree(store / "pig", runs / "pig")
    with start_lab(runs, "--allow", ROOT / "examples/pig.py") as lab:
        assert get(lab, "/runs/pig/node", generation=1, node="Fitness")["ports"][0]["rows"] == 40
        change = {"generation": 1, "settings": {"top": "5", "generations": "3"}, "name": " "}
        assert lab.post("/runs/pig/branches", json=change).json() == {"run": "pig-2"}
        wait_until(lambda: Run("pig-2").status() == "finished")
        command = get(lab, "/overview", run="pig-2", width=600)["jobs"][0]["command"]
    assert cli(*shlex.split(command)[1:], "--run", "again", "--direct", "--no-report").code == 0
    assert_same_tables("pig-2", "again")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"settings": {"split_rule": "__import__('os')"}}, "split_rule"),
        ({"settings": {"workflow": "mine.py:Mine"}}, "Unknown setting"),
        ({"workflow": "mine.py:Mine"}, "no such field"),
        ({"name": "../up"}, "cannot name a run"),
        ({"name": "pig"}, "already"),
        ({"generation": 99}, "begins at 0 to 6"),
        ({"settings": {"islands": "2"}}, "Start from Scratch."),
        ({"settings": {"generations": "1"}}, "Ask for more generations in all."),
        ({"settings": {"top": "999"}}, "top (999) must be"),
    ],
)
def test_a_bad_change_starts_nothing(lab, change, cause):
    before, body = set(lab.runs.iterdir()), {"generation": 1, "settings": {}} | change
    words = refusal(lab.post("/runs/knime/branches", json=body))
    assert cause in words and " --" not in words and "stored run" not in words
    assert set(lab.runs.iterdir()) == before


def test_stopping_the_lab_stops_what_it_started_and_says_how_to_go_on(start_lab, store, runs):
    shutil.copytree(store / "pruned", runs / "a")
    with start_lab(runs) as lab:
        for name in ("b", "c"):
            change = {"generation": 2, "settings": {"generations": "1e6"}, "name": name}
            assert lab.post("/runs/a/branches", json=change).status_code == 200
        assert lab.post("/runs/b/stop").status_code == 200
        assert "--run b" in get(lab, "/overview", run="b", width=600)["jobs"][0]["resume"]
        assert "not running a" in refusal(lab.post("/runs/a/stop"))
        children = psutil.Process(lab.process.pid).children(recursive=True)
        lab.process.terminate()
        assert "ludogen evolve --run c" in lab.process.communicate()[1]
    wait_until(lambda: not any(map(alive, children)))
    assert Run("b").status() == Run("c").status() == "interrupted"


def test_every_chart_has_sql_that_runs_in_the_editor(lab):
    drift = get(lab, "/runs/knime/drift", width=600, gene="Rolled 115", since=2)
    player = get(lab, "/runs/knime/player")
    shown = get(lab, "/overview", run=["knime", "pruned"], width=600)["charts"]
    shown += [drift["gene"], drift["genes"], drift["founders"], player["family"], player["origins"]]
    assert drift["label"] == "rolled 115"
    for each in [*shown, get(lab, "/runs/knime/workflow")]:
        result = sql(lab, each["sql"]).json()
        assert result["rows"] and set(each.get("axes", ())) <= set(result["columns"])


def test_sql_answers_and_warns_of_a_damaged_run(lab):
    result = sql(lab, "SELECT run, generations FROM runs WHERE run < 'p' ORDER BY run").json()
    assert (result["columns"], result["rows"]) == (["run", "generations"], [["knime", 6]])
    assert "Skipping run broken" in result["warnings"][0]
    many = sql(lab, "FROM range(1000000000000)").json()
    assert (len(many["rows"]), many["truncated"]) == (10_000, True)
    odd = sql(lab, "SELECT 'nan'::DOUBLE, '-inf'::DOUBLE, NULL::DOUBLE").json()
    assert odd["rows"] == [["NaN", "-inf", None]]
    assert sql(lab, "EXPLAIN FROM runs").json()["rows"]


def test_a_download_is_the_very_result_that_is_shown(lab):
    def page(query, **options):
        return lab.post("/sql/page", json={"sql": query, **options})

    assert page("SELECT '=1' AS a, [1] AS b").json()["csv"] == "a,b\n'=1,[1]\n"
    sample = "SELECT (random() * 1e9)::INT AS n FROM range({})"
    assert "csv" not in page(sample.format(10_001)).json()
    for rows in (5, 10_001):
        result = page(sample.format(rows), whole=rows > 5).json()
        saved = [[int(line)] for line in result["csv"].split()[1:]]
        assert len(saved) == rows and saved[:10_000] == result["rows"]
    assert "1,000,000 rows" in refusal(page("FROM range(1000001)", whole=True))


def test_a_branch_from_scratch_has_the_settings_that_the_form_showed(start_lab, runs):
    quick(run="a", generations=2)
    ludogen.evolve(branch="a@1", run="b", seed=7, settings={"top": 5}, report=False)
    quick(recipe="cma", run="cma", generations=2)
    with start_lab(runs) as lab:
        change = {"generation": 0, "shown": 1, "settings": {"elites": "2"}, "name": "c"}
        assert lab.post("/runs/b/branches", json=change).json() == {"run": "c"}
        state = get(lab, "/runs/cma/node", generation=1, node="CMA-ES Update")["table"]
    manifest = Run("c").manifest
    assert (manifest.recipe["top"], manifest.recipe["elites"], manifest.seed) == (5, 2, 7)
    stored = state_from(Run("cma").workflow_state(1))
    assert state["columns"] == ["gene", "mean", "deviation", "step"]
    assert state["rows"][0][3] == pytest.approx(stored["cma"]["_sigma"])


@pytest.mark.parametrize(
    ("form", "cause"),
    [
        ({"setup": {"problem": "mine.py:Mine"}}, "Unknown problem"),
        ({"setup": {"rules": "mine.toml"}}, "Unknown rules"),
        ({"setup": {"settings": "recipe=mine.toml"}}, "Unknown setting"),
        ({"searches": ["../mine.toml"]}, "Unknown recipe or workflow"),
        ({"searches": ["eda"]}, "Choose cma, or refined."),
        ({"budget_unit": "minutes", "budget": "soon"}, "The budget cannot be 'soon'"),
        ({"compares": True}, "Tick two or more"),
        ({"name": "knime"}, "already"),
    ],
)
def test_a_bad_form_starts_nothing_and_can_name_no_file(lab, form, cause):
    before, form = set(lab.runs.iterdir()), {"searches": ["refined"]} | form
    assert cause in refusal(lab.post("/launches", json=form))
    assert cause in lab.post("/launches/check", json=form).json()["error"]
    assert set(lab.runs.iterdir()) == before


def test_with_serve_the_lab_launches_through_prefect_and_sets_the_night(start_lab, runs, cli):
    setup = {"settings": " ".join(f"{key}={value}" for key, value in QUICK.items())}
    form = {
        "setup": setup,
        "searches": ["mine.toml"],
        "budget_unit": "generations",
        "budget": "1e6",
    }
    with serving("--cron", "30 1 1 1 *", "--more", 7) as served, start_lab(runs) as lab:
        graph = get(lab, "/editor/open", source="knime")["graph"] | {"name": "mine"}
        assert lab.post("/editor/save", json={"graph": graph}).json()["is_saved"]
        assert lab.post("/launches", json=form | {"name": "far"}).json() == {"run": "far"}
        api, (job,) = Api(served.facts["api"]), get(lab, "/overview", run="far", width=600)["jobs"]
        flow_run = job["link"].rpartition("/")[2]
        assert api.flow_run(flow_run)["deployment_id"] == api.deployment()["id"]
        assert lab.post("/runs/far/nightly").status_code == 200
        (night,) = api.deployment()["schedules"]
        assert (night["schedule"]["cron"], night["parameters"]) == (
            "30 1 1 1 *",
            {"run": "far", "more": 7},
        )
        assert get(lab, "/overview", run="far", width=600)["nightly"]["run"] == "far"
        wait_until(Run("far").length)
        assert lab.post("/runs/far/stop").status_code == 200
        assert api.ending(flow_run)["type"] == "CANCELLED"
    words = [*shlex.split(job["command"])[1:], "--set", f"generations={Run('far').length()}"]
    assert cli(*words, "--run", "again", "--direct", "--no-report").code == 0
    assert ludogen.sql("FROM players SELECT * EXCLUDE run", run="far").equals(
        ludogen.sql("FROM players SELECT * EXCLUDE run", run="again")
    )


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("SELEC 1", "syntax error"),
        ("FROM nowhere", "nowhere"),
        (" ", "empty"),
        ("FROM read_text('{store}/lab.sqlite')", "stored runs and nothing else"),
        ("FROM read_text('{store}/knime/../../outside.txt')", "stored runs and nothing else"),
        ("FROM glob('{store}/../*')", "stored runs and nothing else"),
        ("COPY (SELECT 1) TO '{store}/knime/out.csv'", "not allowed"),
        ("SET memory_limit = '90GB'", "not allowed"),
        ("SET enable_external_access = true", "not allowed"),
        ("SELECT len(list(range)) FROM range(10000000000)", "MB of memory"),
        ("SELECT repeat('x', 30000000)", "MB in a result"),
    ],
)
def test_bad_sql_is_refused_and_the_lab_stays_up(lab, query, cause):
    (lab.runs.parent / "outside.txt").write_text("private")
    place = str(lab.runs).replace("'", "''").replace("[", "[[]" if "FROM" in query[:4] else "[")
    assert cause in refusal(sql(lab, query.format(store=place)))
    assert sql(lab, "SELECT 1").json()["rows"] == [[1]]


def test_a_run_with_nothing_stored_is_not_shown_with_another_runs_figures(start_lab, store, runs):
    shutil.copytree(store / "knime", runs / "knime")
    shutil.copytree(store / "pruned", runs / "new", ignore=shutil.ignore_patterns("parts", "pro*"))
    with start_lab(runs) as lab:
        page = get(lab, "/overview", run=["new", "knime"], width=600)
    assert [run["length"] for run in page["runs"]] == [0, 6]
    assert page["charts"] and "last" not in page


def test_an_endless_query_is_ended(store, monkeypatch):
    async def still_wanted():
        return False

    workers = sql_workers.SqlWorkers(store)
    try:
        with monkeypatch.context() as patch, pytest.raises(ludogen.InputError, match="3 seconds"):
            patch.setattr(sql_workers, "MAX_SECONDS", 3)
            asyncio.run(workers.answer(ENDLESS, Csv.NONE, still_wanted))
        reply = asyncio.run(workers.answer("SELECT 1 AS a", Csv.SHOWN, still_wanted))
        assert json.loads(reply)["csv"] == "a\n1\n"
    finally:
        workers.close()


def test_a_damaged_run_is_listed_with_its_cause_and_refused(lab):
    (broken,) = [run for run in get(lab, "/runs")["runs"] if run["status"] == "unreadable"]
    assert "genes.parquet is damaged" in broken["cause"]
    for path in ("/overview?run=broken&width=600", "/runs/broken/player", "/runs/broken/workflow"):
        assert "genes.parquet is damaged" in refusal(lab.get(path))


def test_only_this_machine_and_its_own_page_reach_the_lab(lab, start_arena, runs):
    for headers in (
        {"Origin": "http://example.test"},
        {"Host": "example.test"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "image"},
    ):
        assert lab.get("/runs", headers=headers).status_code == 403
    listening = psutil.Process(lab.process.pid).net_connections()
    assert {each.laddr.ip for each in listening if each.status == "LISTEN"} == {"127.0.0.1"}
    with start_arena(runs) as arena:
        assert arena.get("/runs").status_code == 404
        assert sql(arena, "SELECT 1").status_code == 405


def test_each_setting_has_its_help_and_a_node():
    listed = {name for each in stock_declarations().values() for name in each.settings}
    assert listed == set(SETTINGS) == set(Recipe.model_fields) - {"search", "generations", "budget"}
