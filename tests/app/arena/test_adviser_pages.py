"""The advisers, the ratings and the API's description, in a browser."""

import pytest
import support
from arena_pages import PHONE, SMALL, look
from playwright.sync_api import expect

import ludogen

pytestmark = pytest.mark.slow


def test_the_farkle_adviser_follows_a_game(page, arena):
    page.set_viewport_size(SMALL)
    page.goto(f"{arena.url}/#/adviser")
    panel = page.locator("[aria-label=Farkle]")
    answer = panel.locator(".answer")

    def roll(faces):
        for face in faces:
            page.click(f"[data-key=face{face}]")

    panel.locator("summary").click()
    for key, value in [
        ("target", "2000"),
        ("straight", "1500"),
        ("min_bank", "50"),
        ("opening", "100"),
    ]:
        panel.locator(f"[name={key}]").fill(value)
    panel.locator("summary").click()
    roll("1112")
    expect(answer).to_contain_text("2 to go")
    roll("34")
    answer.get_by_text("roll 3 dice").first.click()
    expect(panel.locator("[name=turn]")).to_have_value("1000")
    page.reload()
    roll("522")
    expect(answer).to_contain_text("These are exact")
    look(page, "adviser")
    answer.get_by_text("bank 1,050").click()
    expect(panel.locator("[name=score]")).to_have_value("1050")
    roll("223346")
    expect(answer).to_contain_text("A farkle")
    roll("1")
    expect(answer).to_contain_text("5 to go")
    expect(panel.locator("[name=turn]")).to_have_value("")


def test_an_answer_that_arrives_takes_neither_what_is_typed_nor_a_press(page, arena):
    page.goto(f"{arena.url}/#/adviser")
    panel = page.locator("[aria-label=Farkle]")
    expect(panel.locator(".answer")).to_contain_text("6 to go")
    turn, held = panel.locator("[name=turn]"), []
    page.route("**/api/rules", lambda route: held.append(route))

    def choose(rules):
        with page.expect_request("**/api/rules"):
            panel.locator("[name=rules]").select_option(rules)

    def answer():
        support.wait_until(lambda: page.evaluate("true") and held)  # Playwright runs when called
        held.pop().continue_()

    choose("zilch")
    turn.press_sequentially("30")
    turn.press("ArrowLeft")
    answer()
    expect(panel.locator("[name=farkles]")).to_be_visible()
    page.keyboard.type("5")
    expect(turn).to_have_value("350")

    page.click("[data-key=face1]")
    choose("facebook")
    page.hover("[data-key=rolled0]")
    page.mouse.down()
    answer()
    expect(panel.locator(".answer")).to_contain_text("5 to go")
    page.mouse.up()
    expect(panel.locator(".answer")).to_contain_text("6 to go")
    expect(turn).to_have_value("350")


def test_the_other_advisers_the_ratings_and_the_api_docs(page, arena):
    page.set_viewport_size(PHONE)
    page.goto(f"{arena.url}/#/adviser")
    cards, kingdom = (page.locator(f"[aria-label={name}]") for name in ("Cribbage", "Kingdomino"))
    for key in ("5C", "5D", "5H", "JS", "2C", "9D"):
        page.click(f"[data-key='{key}']")
    expect(cards).to_contain_text("hand 16.7")
    page.select_option("[name=discarder]", "random")
    expect(cards).to_contain_text("if the opponent discards at random")
    for key, value in [("pegged", "119"), ("hand", "5 7 9 Q"), ("pile", "K"), ("discards", "2 3")]:
        page.fill(f"[name={key}]", value)
    page.keyboard.press("Tab")
    expect(cards).to_contain_text("100.00%")
    expect(cards).to_contain_text("with a tie as half")
    assert page.evaluate("import('./common.js').then(({ worth }) => worth(-0.001))") == "0.00"
    for key in ("brush forest", "2,3", "crowns1", "brush wheat", "2,4"):
        page.click(f"[data-key='{key}']")
    expect(kingdom.locator(".total")).to_have_text("Total1")
    page.select_option("[name=held]", "1")
    page.select_option("[name=line0]", "48")
    expect(kingdom.locator(".ranking li")).to_have_count(4)
    look(page, "advisers")
    kingdom.locator("summary").click()
    kingdom.locator("[name=size]").select_option("7")
    page.select_option("[name=held]", "")
    page.select_option("[name=line0]", "")
    page.click("[data-key=clear-kingdom]")
    expect(kingdom.locator("[data-key='3,3'] .castle")).to_be_visible()
    options = {"games": 2, "arena": arena.url, "runs": arena.runs, "move_seconds": 0.1}
    with pytest.warns(UserWarning, match="has joined the arena"):
        ludogen.tournament("cribbage", "greedy", "random", "remote:absent", **options)
    page.set_viewport_size(SMALL)
    page.click("nav >> text=Ratings")
    expect(page.locator("main")).to_contain_text("remote:absent forfeited 4 of its 4 games")
    expect(page.locator("main")).to_contain_text("Rules: standard")
    assert page.evaluate(support.CUT_OFF, ".scroll, .standings") == 0
    look(page, "ratings")
    page.click("nav >> text=API")
    for words in ("POST /api/games/{game_id}/moves", "CribbageView", "The cards since the count"):
        expect(page.locator("body")).to_contain_text(words)
    look(page, "api")
    assert all(url.startswith((arena.url, "data:")) for url in page.requested)


def test_no_entry_of_another_deal_or_size_is_left_in_the_advice(page, arena):
    page.set_viewport_size(PHONE)
    page.goto(f"{arena.url}/#/adviser")
    cribbage, kingdomino = (page.get_by_role("region", name=n) for n in ("Cribbage", "Kingdomino"))
    for name, cards in {"discards": "2 9", "hand": "5 5 5 J"}.items():
        cribbage.locator(f"[name={name}]").fill(cards)
    page.keyboard.press("Tab")
    expect(cribbage.locator(".ranking li")).to_have_count(2)
    look(page, "pegging")
    page.click("[data-key=clear-pegging]")
    expect(cribbage.locator("[name=discards]")).to_have_value("")

    kingdomino.locator("[name=rules]").select_option("mighty-duel")
    page.click("[data-key='brush castle']")
    page.click("[data-key='6,6']")
    kingdomino.locator("[name=rules]").select_option("standard")
    expect(page.get_by_label("Row 3, column 3: castle")).to_be_visible()
    kingdomino.locator("[name=rules]").select_option("mighty-duel")
    expect(page.get_by_label("Row 7, column 7: castle")).to_be_visible()
