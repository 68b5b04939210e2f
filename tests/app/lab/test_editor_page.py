"""The workflow editor, in a browser. Set LUDOGEN_SHOTS to a folder to keep pictures."""

import re
import shlex
from pathlib import Path

import pytest
from playwright.sync_api import expect
from support import CANT_STOP, SIZES, assert_same_tables, look

import ludogen

pytestmark = pytest.mark.slow


class Editor:
    def __init__(self, page):
        self.page = page

    def click(self, name, role="button"):
        self.page.get_by_role(role, name=name, exact=True).last.click()

    def confirm(self, name):
        self.page.get_by_role("dialog").get_by_role("button", name=name, exact=True).click()

    def settle(self):
        expect(self.page.locator(".report")).to_have_attribute("aria-busy", "false")

    def node(self, name):
        return self.page.locator(f".react-flow__node[data-id={name}]")

    def shows(self, name, rows):
        expect(self.node(name).locator(".count")).to_have_text(rows)

    def add(self, words):
        """After the chosen node, by the keyboard alone."""
        self.settle()
        self.page.locator("h1").click()
        self.page.keyboard.press("/")
        self.page.keyboard.type(words)
        self.page.keyboard.press("Enter")

    def wire(self, source, target, place):
        self.settle()
        output = self.page.locator(f'.source[data-handleid="{source}"]')
        output.hover()
        output.drag_to(self.node(target).locator(".target").nth(place), steps=4)


def test_the_knime_workflow_is_built_from_single_nodes_and_run(start_lab, runs, page):
    editor = Editor(page)
    page.set_viewport_size({"width": 1440, "height": 900})
    with start_lab(runs) as lab:
        page.goto(lab.url)
        editor.click("the editor", "link")
        editor.click("Open")
        editor.confirm("Open")
        page.locator("[name=recipe]").select_option("knime")
        expect(page.locator(".report")).to_contain_text("Children: It has an open input")

        editor.node("parents").click()
        for words in (
            "cross joiner parents",
            "offspring",
            "rule splitter",
            "label crossover",
            "crossover",
        ):
            editor.add(words)
        editor.node("rule_based_row_splitter").click()
        for words in ("joiner", "label mutation", "mutation", "concat"):
            editor.add(words)
        editor.wire("crossover", "concatenate", 1)
        editor.wire("cross_joiner_offspring", "children", 0)
        expect(page.get_by_role("status")).to_contain_text("Children takes children there")
        editor.wire("concatenate", "joiner", 0)
        expect(page.get_by_role("status")).to_contain_text("would make a cycle")
        editor.shows("children", "Error")
        editor.wire("concatenate", "children", 0)
        editor.shows("rule_based_row_splitter", "370 | 30")
        editor.shows("children", "400")

        page.reload()
        editor.node("random_label_assigner_mutation").click()
        expect(page.locator(".grid tbody tr")).to_have_count(30)
        editor.click("genes")
        expect(page.locator("dialog")).to_contain_text("to_mutate")
        editor.click("Close")
        look(page, "editor-built")
        assert not ludogen.list_runs().height

        editor.click("Run")
        editor.confirm("Save")
        page.get_by_label("Budget").select_option("generations")
        page.get_by_label("How many").fill("3")
        expect(page.locator(".command")).to_contain_text("mine.toml --seed 0 --set generations=3")
        look(page, "editor-new-run")
        editor.click("Start the run")
        expect(page.locator(".state.finished")).to_be_visible()
        editor.click("SQL", "link")
        page.get_by_role("textbox", name="SQL").fill(
            "SELECT workflow, origin, count(*) FROM players JOIN runs USING (run) "
            "WHERE generation = 2 GROUP BY ALL ORDER BY 3"
        )
        editor.click("Run")
        expect(page.locator(".grid tbody tr")).to_have_text(
            ["mineclone10", "minemutation30", "minecrossover360"]
        )
        assert all(url.startswith((lab.url, "blob:")) for url in page.requested)


def test_a_changed_graph_is_compared_with_its_original(start_lab, runs, page, cli):
    editor = Editor(page)
    page.set_viewport_size({"width": 1440, "height": 900})
    with start_lab(runs) as lab:
        page.goto(f"{lab.url}/#/editor/refined")
        page.get_by_label("Recipe's settings").fill("population=40 generations=6")
        editor.shows("children", "40")
        wire = page.get_by_label("Wire from mutation to generation").bounding_box()
        board = page.locator(".flow").bounding_box()
        middle = {
            "x": wire["x"] + wire["width"] / 2 - board["x"],
            "y": wire["y"] + wire["height"] / 2 - board["y"],
        }
        page.get_by_label("Find a node").fill("immigrants")
        page.get_by_role("button", name="Random Immigrants").drag_to(
            page.locator(".flow"), target_position=middle
        )
        editor.shows("random_immigrants", "39")
        page.locator("[name=share]").fill("lots")
        expect(page.locator(".inspector .problem")).to_contain_text("share = 'lots' cannot be used")
        expect(page.get_by_role("button", name="Run", exact=True)).to_be_disabled()
        page.locator("[name=share]").fill("100%")
        editor.shows("children", "40")
        look(page, "editor-changed")

        editor.click("Compare")
        editor.confirm("Save")
        expect(page.get_by_role("checkbox", checked=True)).to_have_count(2)
        expect(page.locator(".command")).to_contain_text("--seeds 1-5")
        page.get_by_label("Trials for each run").fill("500,000")
        expect(page.locator("form")).to_contain_text("10 runs in all")
        expect(page.locator(".command")).to_contain_text("budget=500000")
        look(page, "editor-compare")
        editor.click("Compare")
        expect(page.locator(".job")).to_contain_text("finished 10 of its 10 runs")
        verdict = page.locator(".verdict").inner_text()
        expect(page.locator(".chart .mark-area path").first).to_be_visible()
        command = page.locator(".job .command").inner_text()
        look(page, "editor-verdict")
        page.set_viewport_size(SIZES["phone"])
        page.reload()
        expect(page.locator(".chart svg")).to_have_count(5)
        look(page, "editor-verdict")

    values = ludogen.sql(
        "FROM champions JOIN runs USING (run) SELECT workflow, seed, value ORDER BY ALL"
    )
    leads = values["value"][5:] - values["value"][:5]
    half_width = 2.776 * leads.std() / 5**0.5
    said = re.search(
        r"refined is better than my-refined.toml\..* from (\S+) to (\S+)\.",
        verdict,
    )
    assert said, verdict
    assert list(map(float, said.groups())) == pytest.approx(
        [leads.mean() - half_width, leads.mean() + half_width], rel=0.01
    )
    words = [*shlex.split(command)[1:], "--direct", "--json", "--name", "again"]
    again = cli(*[word if word != "1,2,3,4,5" else "1" for word in words]).json
    assert_same_tables(again[0]["run"], "compare-1-workflow-my-refined_toml-s1")


def test_nodes_are_edited_by_keys_and_files_go_out_and_in(start_lab, runs, page):
    Path("nodes.py").write_text(
        "import ludogen\n@ludogen.node('<img src=x>')\ndef fussy(children, most: int = 5):\n"
        "    assert len(children) <= most\n    return children\n"
    )
    editor, keys = Editor(page), page.keyboard.press
    with start_lab(runs, "--allow", "nodes.py") as lab:
        page.goto(f"{lab.url}/#/editor/knime")
        editor.shows("children", "400")
        page.get_by_label("Wire from mutation to generation").focus()
        keys("Enter")
        editor.add("img")
        expect(page.locator(".inspector .problem")).to_contain_text("assert len(children) <= most")
        page.locator("[name=most]").fill("30")
        editor.shows("children", "400")
        assert page.locator("img").count() == 0
        editor.node("img_src_x").focus()
        keys("Delete")

        editor.node("selector").focus()
        keys("Enter")
        before = editor.node("selector").bounding_box()
        keys("ArrowDown")
        expect(editor.node("selector")).to_have_attribute("style", re.compile(r"104px, ?5px"))
        assert editor.node("selector").bounding_box() != before
        keys("b")
        editor.shows("parents", "400")
        keys("Control+z")
        editor.shows("parents", "10")
        page.get_by_label("Swap it for").select_option("Rank Selector")
        page.locator("[name=top]").fill("20")
        editor.shows("pairs", "400")
        editor.node("selector").focus()
        keys("Control+d")
        expect(page.locator(".report")).to_contain_text("Rank Selector: It leads nowhere")
        page.reload()
        editor.click("Undo")
        editor.shows("children", "400")
        expect(page.locator(".report")).to_contain_text("Ready to run")

        for label, file in {"Download": "out.toml", "Export Python": "out.py"}.items():
            with page.expect_download() as download:
                editor.click(label)
            download.value.save_as(file)
        assert (
            "select_by_rank(players, context.with_settings(top=20))" in Path("out.py").read_text()
        )
        Path("in.toml").write_text(
            Path("out.toml").read_text().replace("top = 20", "Top = 7"), "utf-16"
        )
        editor.click("Open")
        page.get_by_label("Or a file of yours").set_input_files("in.toml")
        editor.confirm("Open")
        editor.shows("pairs", "49")

        page.set_viewport_size(SIZES["phone"])
        page.reload()
        editor.click("7 Rank Selector")
        page.locator("[name=top]").fill("6")
        expect(page.get_by_role("button", name="36 Cross Joiner (parents)")).to_be_visible()
        look(page, "editor")


def test_no_work_is_lost_to_another_tab_or_to_an_edit_by_hand(start_lab, runs, page):
    editor, file = Editor(page), runs / "lab.workflows/my-knime.toml"
    with start_lab(runs) as lab:
        page.goto(f"{lab.url}/#/editor/knime")
        other = Editor(page.context.new_page())
        other.page.goto(f"{lab.url}/#/editor")
        for tab, top in ((editor, "7"), (other, "5")):
            tab.node("selector").click()
            tab.page.locator("[name=top]").fill(top)
            tab.shows("parents", top)
        other.page.close()
        page.reload()
        editor.shows("parents", "7")

        editor.click("Save")
        editor.confirm("Save")
        expect(page.locator("h1 .state")).to_have_text("saved")
        by_hand = file.read_text().replace('["mutation_labels"]', '["mutation_labels", "parents"]')
        file.write_text(by_hand.replace("top = 7", "top = 9"))
        editor.click("Run")
        expect(page.get_by_role("status")).to_contain_text("has been opened again")
        editor.shows("parents", "9")
        editor.node("mutation").click()
        page.get_by_label("Input: one too many").select_option("")
        page.get_by_label("Recipe's settings").fill("elites=5")
        expect(page.locator(".report")).to_contain_text("elites has no effect")

        file.write_text(by_hand)
        editor.click("Save")
        editor.confirm("Save")
        expect(page.locator("dialog")).to_contain_text("Replace my-knime.toml?")
        assert file.read_text() == by_hand


def test_a_game_is_bred_for_the_seats_on_the_form(start_lab, runs, page):
    editor = Editor(page)
    page.set_viewport_size(SIZES["phone"])
    with start_lab(runs, "--allow", CANT_STOP) as lab:
        page.goto(lab.url)
        page.route("**/launches/check", lambda _: None, times=1)  # typing overtakes the first check
        editor.click("New run", "link")
        expect(page.get_by_label("Seats")).to_have_count(0)
        page.get_by_label("Problem").select_option("cant-stop")
        page.get_by_label("Seats").fill("9")
        expect(page.locator(".problem")).to_contain_text("not 9")
        page.get_by_label("Seats").fill("3")
        expect(page.locator(".command")).to_contain_text("--seats 3")
        look(page, "new-run-seats")
