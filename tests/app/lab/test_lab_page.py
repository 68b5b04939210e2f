"""Set LUDOGEN_SHOTS to a folder to keep a picture of each page."""

import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect
from support import SIZES, Coins, look, quick, wait_until

import ludogen
from ludogen.store.run import Run

pytestmark = pytest.mark.slow


def click(page, role, name):
    page.get_by_role(role, name=name, exact=True).first.click()


def query(page, text):
    page.get_by_role("textbox", name="SQL").fill(text)
    click(page, "button", "Run")


def test_from_the_runs_to_a_table_a_changed_run_an_ancestor_and_a_query(
    start_lab, store, runs, page
):
    shutil.copytree(store / "knime", runs / "knime")
    page.set_viewport_size(SIZES["phone"])
    with start_lab(runs) as lab:
        page.goto(lab.url)
        click(page, "link", "knime")
        expect(page.locator(".chart svg")).to_have_count(4)
        look(page, "lab-progress")

        click(page, "link", "Workflow")
        page.get_by_role("spinbutton", name="Generation").fill("3")
        page.keyboard.press("Enter")
        page.wait_for_url("**/canvas/knime/3")
        click(page, "button", "Random Label Assigner (mutation)")
        click(page, "button", "genes")
        expect(page.locator("dialog tbody tr").first).to_contain_text("rolled 1")
        look(page, "lab-genes")
        click(page, "button", "Close")
        click(page, "button", "Rule-based Row Splitter")
        expect(page.locator("button", has_text="matching (370)")).to_be_visible()
        click(page, "button", "Output: rest (30)")
        expect(page.locator(".grid tbody tr")).to_have_count(30)
        page.locator("[name=split_rule]").fill("rank_a < rank_b")
        page.locator("[name=length]").fill("40")
        click(page, "button", "Joiner")
        expect(page.locator("[name=length]")).to_have_value("40")
        click(page, "button", "Rule-based Row Splitter")
        look(page, "lab-canvas")

        click(page, "button", "Start a new run")
        expect(page.locator(".command")).to_contain_text("--branch knime@3")
        expect(page.locator(".command")).to_contain_text("split_rule=rank_a < rank_b")
        expect(page.locator(".state.finished")).to_have_count(2)
        expect(page.locator("tr", has_text="knime-2")).to_contain_text("40")
        fitness = page.locator(".chart svg").nth(1)
        fitness.hover()
        expect(page.locator("#vg-tooltip-element")).to_contain_text("lineknime")
        look(page, "lab-overlay")
        click(page, "link", "Runs")
        expect(page.locator("li.run").nth(1)).to_contain_text("branch from generation 3")
        look(page, "lab-runs")

        click(page, "link", "knime-2")
        click(page, "link", "Ancestry")
        champion = Run("knime-2").player_id()
        expect(page.get_by_role("heading", name=f"Player {champion}")).to_be_visible()
        born = page.locator(".relative[aria-current] b").inner_text()
        parent = page.locator(".relative").nth(1)
        parent_id = parent.locator("b").inner_text()
        parent.click()
        expect(page.get_by_role("heading", name=f"Player {parent_id}")).to_be_visible()
        assert int(parent_id) < int(born) and page.locator(".relative").count() > 2
        look(page, "lab-player")
        click(page, "button", "Play against it")
        expect(page.locator(".scores")).to_contain_text(parent_id)
        page.go_back()

        click(page, "link", "Drift")
        page.locator("[name=gene]").fill("rolled 115")
        page.keyboard.press("Enter")
        expect(page.locator(".chart").first).to_contain_text("rolled 115: the share")
        look(page, "lab-drift")
        click(page, "link", "Open in SQL")
        expect(page.locator(".grid tbody tr").first).to_contain_text("rolled 115")
        query(page, "SELECT run, count(*) AS n, 9007199254740993 AS big FROM players GROUP BY run")
        row = page.locator(".grid tr", has_text="knime-2")
        expect(row).to_contain_text("160009007199254740993")
        expect(page.locator(".chart .mark-rect.role-mark path")).to_have_count(2)
        with page.expect_download() as download:
            click(page, "button", "Download CSV")
        assert "knime,2400," in Path(download.value.path()).read_text()
        look(page, "lab-sql")
        assert all(url.startswith((lab.url, "blob:")) for url in page.requested)
        page.goto("about:blank")


def test_faults_are_explained_and_text_stays_text(start_lab, runs, browser):
    class Odd(Coins):
        name = unit = "<img src=x>"
        genes = ludogen.Choices([f"<img src=x> {n}" for n in range(20)], 2)

    page, errors = browser.new_page(), []
    page.on("pageerror", errors.append)
    with start_lab(runs) as lab:
        page.goto(f"{lab.url}/#/sql")
        query(page, "FROM runs")
        expect(page.get_by_role("alert").first).to_contain_text("There are no runs")
        click(page, "link", "Runs")
        expect(page.locator("main")).to_contain_text("There are no runs yet")
        quick(Odd, run="odd", generations=2)
        click(page, "link", "odd")
        for tab in ("Ancestry", "Drift"):
            click(page, "link", tab)
            expect(page.locator(".panel").last).to_contain_text("<img src=x> 1")
            assert page.locator("img").count() == 0

        click(page, "link", "SQL")
        query(page, "SELECT nonsense FROM runs")
        expect(page.locator(".problem")).to_contain_text("nonsense")
        for _ in range(4):  # more than may run at once, unless stopping really ends them
            query(page, "SELECT count(*) FROM range(1000000000000) WHERE hash(range) = 1")
            click(page, "button", "Stop")
        query(page, "SELECT 41 + 1")
        expect(page.locator(".grid td")).to_have_text("42")

        (runs / "odd/genes.parquet").write_text("")
        page.goto(f"{lab.url}/#/canvas/odd")
        expect(page.locator(".problem")).to_contain_text("genes.parquet is damaged")
    page.close()
    assert errors == []


def test_the_canvas_follows_a_run_that_is_then_stopped_resumed_and_deleted(start_lab, runs, page):
    with start_lab(runs) as lab:
        page.goto(f"{lab.url}/#/new")
        page.get_by_label("Recipe's settings").fill("population=40 trials=99 contenders=0")
        page.get_by_label("Budget").select_option("generations")
        page.get_by_label("How many").fill("9,000")
        page.get_by_label("Its name").fill("live")
        click(page, "button", "Start the run")
        click(page, "link", "Workflow")
        shown = page.get_by_role("spinbutton", name="Generation")
        expect(shown).not_to_have_value(shown.input_value())
        click(page, "button", "RowID")
        expect(page.locator("[name=length]")).to_have_value("9000")

        click(page, "link", "Progress")
        click(page, "button", "Stop this run")
        expect(page.locator(".job")).to_contain_text("ludogen evolve --run live")
        length = Run("live").length()
        click(page, "button", "Resume")
        wait_until(lambda: Run("live").length() > length)
        click(page, "button", "Stop this run")
        expect(page.locator(".state.interrupted")).to_be_visible()
        wait_until(lambda: not Run("live").busy())  # it still writes its report

        click(page, "link", "Runs")
        for verb in ("Prune", "Delete"):
            page.get_by_label("Choose live").check()
            click(page, "button", verb)
            expect(page.locator("dialog")).to_contain_text("live (")
            assert Run("live").exists()
            page.locator("dialog").get_by_role("button", name=verb).click()
            expect(page.locator(".note")).to_contain_text(f"{verb}d 1 run, which freed")
        assert not Run("live").exists()
        page.goto("about:blank")


def test_a_results_numbers_and_chart_show_what_it_holds(lab, page):
    def marks(kind):
        return page.locator(f".chart .mark-{kind}.role-mark path")

    page.goto(f"{lab.url}/#/sql")
    query(page, "SELECT 1234567.89::DOUBLE AS a, 'nan'::DOUBLE AS b")
    expect(page.locator(".grid td")).to_have_text(["1234567.89", "NaN"])
    query(
        page, "FROM (VALUES ('a', 'x', 1.5), ('a', 'y', 1.5), ('b', 'x', 1.5)) t(run, kind, mean)"
    )
    expect(marks("rect")).to_have_count(3)
    assert len({round(bar.bounding_box()["y"]) for bar in marks("rect").all()}) == 1
    many = """SELECT 'r' || n AS run, generation, n + .5 AS a, .5 - n AS b
        FROM range(13) t(n), range(3) u(generation)"""
    query(page, many)
    expect(marks("line")).to_have_count(13)
    page.get_by_label("Up").select_option(label="b")
    query(page, f"{many} LIMIT 38")
    expect(page.locator("main")).to_contain_text("38 rows")
    expect(page.get_by_label("Up").locator(":checked")).to_have_text("b")
