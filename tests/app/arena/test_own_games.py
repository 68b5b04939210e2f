"""The arena, started with a user's games."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect
from support import GOOFSPIEL, PIG, ROOT, SIZES, WHIST, look

import ludogen

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def arena(tmp_path_factory, start_arena):
    with start_arena(
        tmp_path_factory.mktemp("own"), PIG, WHIST, GOOFSPIEL, ROOT / "tests/small_games.py"
    ) as client:
        yield client


def seated(arena, game, **more):
    made = arena.post("games", json={"game": game, "seats": [{}, {}]} | more).json()
    return f"games/{made['id']}", [{"Authorization": f"Bearer {each}"} for each in made["tokens"]]


def test_no_answer_shows_a_hidden_hand(arena):
    path, tokens = seated(arena, "whist")
    theirs = arena.get(path, headers=tokens[1]).json()["view"]["state"][0][1]
    assert len(theirs) == 5
    for route, token in [("", tokens[0]), ("/hint", tokens[0]), ("/history", tokens[0]), ("", {})]:
        text = json.dumps(
            arena.get(path + route, headers=token).raise_for_status().json(), ensure_ascii=False
        )
        assert not any(card in text for card in theirs)
    refused = arena.post(
        f"{path}/moves", json={"ply": 0, "move": {"label": theirs[0]}}, headers=tokens[0]
    )
    assert refused.status_code == 422
    assert (
        arena.post("games", json={"game": "examples/whist.py:Whist", "seats": [{}, {}]}).status_code
        == 422
    )


def test_a_game_outlasts_a_restart_but_not_a_change_of_its_rules(start_arena, runs):
    Path("game.py").write_text(text := Path(PIG.rpartition(":")[0]).read_text())
    with start_arena(runs, "game.py") as arena:
        path, tokens = seated(arena, "pig")
        for ply in range(6):
            token = tokens[arena.get(path).json()["to_move"]]
            for _ in range(2):  # the second is a retry
                arena.post(
                    f"{path}/moves", json={"ply": ply, "move": {"label": "roll"}}, headers=token
                ).raise_for_status()
        before = arena.get(path).json()
    Path("game.py").write_text(text + "# A comment changes nothing.\n")
    with start_arena(runs, "--allow", "game.py:Pig") as arena:
        assert arena.get(path).json() == before
    Path("game.py").write_text(text.replace("roll()", "roll(8)"))
    with start_arena(runs, "game.py") as arena:
        assert "have been edited" in arena.get(path).json()["detail"]


def test_a_remote_program_enters_a_tournament(arena):
    with subprocess.Popen(
        [sys.executable, ROOT / "examples/remote_bot.py", arena.url, "join", "far"]
    ) as bot:
        try:
            standings = ludogen.tournament(WHIST, "greedy", "remote:far", games=2, arena=arena.url)
        finally:
            bot.kill()
    assert standings.ratings.select("games", "forfeits").rows() == [(2, 0), (2, 0)]


@pytest.mark.parametrize(
    ("game", "size"), [("pig", "phone"), ("whist", "desktop"), ("shut-the-box", "phone")]
)
def test_it_is_played_to_its_end_in_a_browser(game, size, page, arena):
    page.set_default_timeout(120_000)
    page.set_viewport_size(SIZES[size])
    page.add_init_script('localStorage.setItem("pace", 0.02)')
    page.goto(arena.url)
    page.click(f"[data-key={game}]")
    if game == "pig":
        page.click("summary")
        page.fill("[name=target]", "20")
    look(page, "own-lobby")
    page.click("text=Start")
    while ply := page.wait_for_selector("[data-turn=yours], .review").get_attribute("data-ply"):
        if ply == "0":
            page.click("[data-key=hint]")
            expect(page.locator(".hint li").first).to_be_visible()
            look(page, game)
        page.locator(".moves button").first.click()
        page.wait_for_selector(f".table:not([data-ply='{ply}'])")
    assert ("score of" if game == "shut-the-box" else "win") in page.inner_text(".status")
    look(page, f"{game}-over")


def test_no_answer_holds_a_simultaneous_choice_early(arena):
    """All that the other seat or a watcher can ask for is the same, whichever card was chosen."""
    answers = {}
    while not any(len(by_bid) == 2 for by_bid in answers.values()):  # until two deals are alike
        path, tokens = seated(arena, "goofspiel")
        by_bid = answers.setdefault(str(arena.get(path, headers=tokens[0]).json()["view"]), {})
        bid = "4" if by_bid else "1"
        arena.post(
            f"{path}/moves", json={"ply": 0, "move": {"label": bid}}, headers=tokens[1]
        ).raise_for_status()
        asked = [(route, token) for route in ("", "/history") for token in (tokens[0], {})]
        replies = [arena.get(path + route, headers=token) for route, token in asked]
        replies.append(arena.get(f"{path}/hint", headers=tokens[0]))
        texts = [each.raise_for_status().text.replace(path[6:], "") for each in replies]
        by_bid[bid] = [re.sub(r"\d{4}-\d\d-\d\dT[\d:.+Z]+", "", text) for text in texts]
    assert by_bid["1"] == by_bid["4"]


def test_two_people_choose_at_once_in_a_browser(page, arena):
    made = arena.post("games", json={"game": "goofspiel", "seats": [{}, {}]}).json()
    friend = page.context.browser.new_page(viewport=SIZES["phone"])
    people, heard = [page, friend], []
    page.on("response", lambda response: "/api/games/" in response.url and heard.append(response))
    for person, token in zip(people, made["tokens"], strict=True):
        person.add_init_script('localStorage.setItem("pace", 0.02)')
        person.goto(f"{arena.url}/#/game/{made['id']}/{token}")
    for number, bids in enumerate([("2", "4"), ("4", "3"), ("1", "2"), ("3", "1")]):
        for person in people:
            person.wait_for_selector(f"[data-turn=yours][data-ply='{2 * number}']")
        friend.locator(".moves button", has_text=bids[1]).click()
        page.wait_for_selector(f"[data-turn=yours][data-ply='{2 * number + 1}']")
        assert not any(f"chooses {bids[1]}" in each.text() for each in heard if number == 0)
        expect(page.locator(".table")).to_contain_text("has chosen")
        if number == 0:
            look(friend, "simultaneous-waiting")
        page.locator(".moves button", has_text=bids[0]).click()
        expect(page.locator(".table")).to_contain_text(f"chooses {bids[1]}")
    for person in people:
        person.wait_for_selector(".review", timeout=120_000)
    look(friend, "simultaneous-over")
    friend.close()
