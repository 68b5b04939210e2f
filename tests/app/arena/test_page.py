"""Games at the arena's table, in a browser."""

import re
import subprocess
import sys
import time

import pytest
from arena_pages import (
    NAME,
    PHONE,
    SMALL,
    WATCH,
    cribbage,
    farkle,
    is_in_view,
    is_my_turn,
    kingdomino,
    look,
    make_move,
    sit_down,
    start,
)
from playwright.sync_api import expect
from support import ROOT, SIZES, wait_until

from ludogen.app.ports import free_port

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    ("game", "size", "options"),
    [
        (farkle, PHONE, {"players": 8, "target": "1,500"}),
        (farkle, SIZES["desktop"], {"target": "1000"}),
        (cribbage, PHONE, {"target": "41"}),
        (kingdomino, SMALL, {"players": 4}),
    ],
)
def test_a_game_is_followed_to_its_end(game, size, options, page, arena):
    start(page, arena, game.__name__, size, **options)
    moves = 0
    while ply := is_my_turn(page):
        if moves == (13 if game is kingdomino else 2 if game is cribbage else 0):
            page.click("[data-key=hint]")
            page.click("[data-key=hint0]")
            assert is_in_view(page.locator("[data-key=play-hint]"))
            assert page.get_attribute(".table", "data-ply") == ply
            look(page, game.__name__)
            make_move(page, lambda page: page.locator("[data-key=play-hint]"))
        else:
            make_move(page, game, press=size is SIZES["desktop"])
        moves += 1
    seen, totals = (
        page.evaluate("seen"),
        [int(n.replace(",", "")) for n in page.locator(".scores b").all_inner_texts()],
    )
    assert [each["text"] for each in seen if each["points"] and not each["inView"]] == []
    history = arena.get(f"games/{page.url.split('/')[-2]}/history").json()
    # After a farkle on the first roll, the computers may move before the page has opened.
    earlier = [e for ply in history[: int(page.evaluate("firstPly")) + 1] for e in ply["events"]]
    scored = [
        sum(e["points"] for e in earlier + seen if e["seat"] == n) for n in range(len(totals))
    ]
    assert scored == totals
    if game is cribbage:
        assert all(each["pile"] for each in seen if re.search("plays|pegs|says go", each["text"]))
        counts = [each for each in seen if "counts" in each["text"]]
        assert len(counts) >= 3 and all(each["hasCut"] and each["inView"] for each in counts)
    for figure, total in zip(page.locator(".finals figure").all(), totals, strict=True):
        *parts, shown = (int(n.replace(",", "")) for n in figure.locator("td").all_inner_texts())
        assert sum(parts) == shown == total
    assert page.locator(".log li").count() == sum(len(ply["events"]) for ply in history)
    if game is kingdomino:
        sizes = "crowns => crowns.map((each) => each.getBoundingClientRect().height)"
        assert min(page.locator(".square > span:not(:empty)").evaluate_all(sizes)) >= 13
        assert "Blue Evolved" in page.inner_text(".scores")
    assert re.search("win|tie", page.inner_text(".status"))
    assert NAME in page.inner_text(".scores") and not page.locator("img").count()
    look(page, f"{game.__name__}-over")
    page.set_viewport_size(SMALL)
    look(page, f"{game.__name__}-over")
    names, address = page.locator(".scores span").all_inner_texts(), page.url
    page.click("[data-key=again]")
    expect(page).not_to_have_url(address)
    expect(page.locator(".scores span")).to_have_text(names)
    assert all(url.startswith((arena.url, "data:")) for url in page.requested)


def test_arrow_keys_move_on_the_board_and_a_reload_loses_nothing(page, arena):
    start(page, arena, "kingdomino")
    while is_my_turn(page) and not page.locator("button.legal").count():
        make_move(page, kingdomino)
    page.reload()
    page.focus("[data-key='0,-1']")
    page.keyboard.press("ArrowRight")
    expect(page.locator("[data-key='0,1']")).to_be_focused()
    page.once("dialog", lambda dialog: dialog.accept())
    page.click("[data-key=resign]")
    expect(page.locator(".review")).to_contain_text("real choice")


def test_house_rules_are_checked_named_and_kept(browser, arena):
    page = browser.new_page(viewport=SMALL)  # the `page` fixture would take a refusal for a fault
    start(page, arena, "farkle", SMALL, target="10.000")
    expect(page.locator("form p.error")).to_contain_text("dot in 10.000 is ambiguous")
    expect(page.locator("#notice")).to_be_hidden()
    page.fill("[name=target]", "lots")
    page.press("[name=target]", "Tab")
    expect(page.locator("form p.error")).to_contain_text("should be a whole number")
    expect(page.locator("label:has([name=target]) .error")).to_contain_text("a whole number")
    page.fill("[name=target]", "2 000")
    page.click("[data-key=add-die]")
    expect(page.locator("[name=opponent] option")).to_have_count(4)
    expect(page.locator("[name=rules] :checked")).to_have_text("Edited, not yet named")
    page.select_option("[name=rules]", "zilch")
    page.select_option("[name=rules]", label="Edited, not yet named")
    page.fill("[name=rules-name]", "Gran’s")
    page.click("[data-key=save-rules]")
    look(page, "house-rules")
    page.reload()
    expect(page.locator("[name=rules] :checked")).to_have_text("Gran’s")
    page.select_option("[name=opponent]", "max-turn")
    page.click("button.primary")
    page.click("text=What scores")
    expect(page.locator(".goal")).to_have_text("The first to 2,000 wins")
    look(page, "loaded")
    page.click("nav >> text=Play")
    assert is_in_view(page.locator(".carry-on a"))
    page.click("nav >> text=Adviser")
    panel = page.locator("[aria-label=Farkle]")
    expect(panel.locator("[name=rules] :checked")).to_have_text("Standard")
    panel.locator("[name=rules]").select_option(label="Gran’s")
    panel.locator("[name=turn]").fill("lots")
    for face in "122346":
        page.click(f"[data-key=face{face}]")
    expect(panel.locator(".error")).to_contain_text("“Turn total” cannot be used")
    panel.locator("[name=turn]").fill("")
    page.keyboard.press("Tab")
    before = panel.locator(".tray button").all_inner_texts()
    panel.get_by_text("roll 5 dice").first.click()
    assert panel.locator(".tray button").all_inner_texts() == before[1:]
    look(page, "loaded-adviser")
    page.close()


def test_a_shared_seat_becomes_the_friends_alone(page, arena):
    start(page, arena, "cribbage", opponent="friend")
    first_link = page.input_value("[name=link]")
    friend, stranger = (page.context.browser.new_page(viewport=PHONE) for _ in range(2))
    page.goto(first_link)
    expect(page.locator("h1")).to_have_text("This link is for your friend")
    page.click("text=Back to your seat")
    stranger.goto(first_link[:-5])
    expect(stranger.locator("h1")).to_have_text("This link is cut off")
    stranger.goto(f"{first_link}.")
    stranger.click("button.primary")
    page.once("dialog", lambda dialog: dialog.accept())
    page.wait_for_selector("[data-key=new-link1]")
    look(page, "new-link")
    page.click("[data-key=new-link1]")
    expect(stranger.locator("h1")).to_have_text("This seat is no longer yours")
    stranger.reload()
    expect(stranger.locator("h1")).to_have_text("This seat is no longer yours")
    link = page.input_value("[name=link]")
    assert link != first_link
    friend.goto(link)
    friend.fill("[name=name]", "Sam")
    look(friend, "join")
    friend.click("button.primary")
    friend.wait_for_selector("[data-turn=yours]")
    expect(page.locator(".scores")).to_contain_text("Sam")
    expect(page.locator("[name=link]")).to_have_count(0)
    cribbage(friend).click()
    expect(page.locator(".status")).to_have_text("Your turn")
    friend.click("nav >> text=Play")
    expect(friend.locator(".carry-on")).to_contain_text("Cribbage with")
    stranger.evaluate("localStorage.clear()")
    stranger.goto(link)
    stranger.click("button.primary")
    stranger.click("text=Watch the game")
    expect(stranger.locator(".scores")).to_contain_text("Sam")
    assert not stranger.locator(".hand .card").count()
    game, old_token = link.split("/")[-2:]
    assert (
        arena.get(f"games/{game}", headers={"Authorization": f"Bearer {old_token}"}).status_code
        == 403
    )
    friend.click(".carry-on a")
    page.once("dialog", lambda dialog: dialog.accept())
    page.click("[data-key=resign]")
    page.click("[data-key=again]")
    friend.click("text=Join the rematch")
    friend.wait_for_selector("[data-turn=yours]")
    assert game != friend.url.split("/")[-2] == page.url.split("/")[-2]
    stranger.goto(link)
    expect(stranger.locator("h1")).to_have_text("This game of Cribbage is over")
    page.once("dialog", lambda dialog: dialog.accept())
    page.click("[data-key=new-link1]")
    expect(friend.locator("h1")).to_have_text("This seat is no longer yours")
    friend.go_back()
    friend.click("text=Join the rematch")
    expect(friend.locator("#notice")).to_contain_text("went to someone else")
    friend.close()
    stranger.close()


def test_a_double_tap_makes_one_move_which_can_be_taken_back(browser, arena):
    page = browser.new_page(has_touch=True)
    page.add_init_script(WATCH)
    page.clock.install()
    made = sit_down(page, arena, "kingdomino", [{}, {"kind": "computer", "player": "greedy"}])
    while is_my_turn(page) and not page.locator("button.legal").count():
        make_move(page, kingdomino)
    ply, target = int(is_my_turn(page)), kingdomino(page)
    target.hover()
    box = target.bounding_box()
    spot = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    # Whatever comes under the finger would now pick a domino.
    page.add_style_tag(content="button.slot { position: fixed; inset: 0; }")
    # The page's clock crawls, so that the taps are close together on a busy machine too.
    page.clock.pause_at(time.time() + 60)
    page.touchscreen.tap(*spot)
    wait_until(lambda: page.clock.run_for(5) or page.locator("button.slot").count(), pause=0.1)
    page.touchscreen.tap(*spot)
    page.clock.resume()
    page.wait_for_selector(".tap-cover", state="detached")
    assert arena.get(f"games/{made['id']}").json()["ply"] == ply + 1
    page.reload()
    page.wait_for_selector("[data-key=take-back]")
    look(page, "take-back")
    page.click("[data-key=take-back]")
    page.wait_for_selector(f"[data-ply='{ply}'] button.legal")
    expect(page.locator(".log")).not_to_contain_text("Player 1 places")
    page.close()


def test_one_of_three_resigns_and_the_others_play_on(page, arena):
    page.add_init_script(WATCH)
    loaded = {"loaded": [{"name": "odd", "count": 2}], "target": 10_000}
    made = sit_down(page, arena, "farkle", [{}, {}, {}], rules=loaded)
    page.once("dialog", lambda dialog: dialog.accept())
    page.click("[data-key=resign]")
    expect(page.locator(".status")).to_have_text("You have resigned. The others play on.")
    wait_until(lambda: arena.get(f"games/{made['id']}").json()["to_move"] != 0, pause=0.2)
    assert arena.get(f"games/{made['id']}").json()["result"] is None
    expect(page.locator(".log li:has(.rolled)").last.get_by_text("odd")).to_have_count(2)
    look(page, "resigned")


def played_out(arena, game, **rules):
    """The address of a finished game, in which both seats took their first legal moves."""
    made = arena.post("games", json={"game": game, "seats": [{}, {}], "rules": rules}).json()
    path = f"games/{made['id']}"
    while (seat := arena.get(path).json()["to_move"]) is not None:
        token = {"Authorization": f"Bearer {made['tokens'][seat]}"}
        position = arena.get(path, headers=token).json()
        move = {"ply": position["ply"], "move": position["moves"][0]["move"]}
        arena.post(f"{path}/moves", json=move, headers=token).raise_for_status()
    return path, f"{arena.url}/#/game/{made['id']}/{made['tokens'][0]}"


def test_the_end_explains_a_missed_bonus_and_a_count_that_is_cut_short(page, arena):
    page.set_viewport_size(PHONE)
    page.goto(played_out(arena, "kingdomino", harmony=True, middle=True)[1])
    expect(page.locator(".finals")).to_contain_text(re.compile("squares? ×"))
    expect(page.locator(".finals")).to_contain_text("No Middle Kingdom bonus, as the castle")
    look(page, "missed-bonus")

    def won_by_part_of_a_count():
        path, address = played_out(arena, "cribbage", target=15)
        last = arena.get(f"{path}/history").json()[-1]["events"][-1]
        return "to win" in last["text"] and (address, last["points"])

    address, points = wait_until(won_by_part_of_a_count)
    page.goto(address)
    expect(page.locator(".log li").first).to_contain_text(f"only {points} to win")
    look(page, "winning-count")


def test_a_count_can_be_paused_gone_back_to_and_seen_again(page, arena):
    page.add_init_script(WATCH)
    sit_down(page, arena, "cribbage", [{}, {"kind": "computer", "player": "greedy"}])
    for _ in range(2):  # each deals once, so the computer is once the first to discard
        is_my_turn(page)
        make_move(page, cribbage)
        while is_my_turn(page) and not page.locator("[data-key=discard]").count():
            make_move(page, cribbage)
        assert page.locator("[data-key=show-again]").count()
    page.click("[data-key=show-again]")
    while "counts the crib" not in page.inner_text(".latest"):
        page.click("[data-key=next]")
    page.click("[data-key=back]")
    page.wait_for_timeout(500)  # several times as long as it would stay, at this pace
    expect(page.locator(".latest")).to_contain_text("counts the hand")
    look(page, "count")
    page.click("[data-key=pause]")
    is_my_turn(page)


def test_a_restart_needs_nothing_from_a_person_or_the_example_bot(browser, start_arena, runs):
    port, page = free_port(), browser.new_page()
    with start_arena(runs, port=port) as arena:
        seats = [{"name": "Me"}, {"kind": "remote", "invite": "bot"}]
        made = arena.post("games", json={"game": "cribbage", "seats": seats}).json()
        page.add_init_script(WATCH)
        page.goto(f"{arena.url}/#/game/{made['id']}/{made['tokens'][0]}")
        bot = subprocess.Popen(
            [sys.executable, ROOT / "examples/remote_bot.py", arena.url, "join", "bot"]
        )
        is_my_turn(page)
        arena.process.terminate()
        arena.process.wait()
    with bot:
        try:
            expect(page.locator("#notice")).to_contain_text("not answering")
            cribbage(page).click()
            with start_arena(runs, port=port) as arena:
                wait_until(lambda: arena.get(f"games/{made['id']}").json()["ply"] == 3, pause=0.2)
                expect(page.locator(".fan .card")).to_have_count(1)
                expect(page.locator("#notice")).to_be_hidden()
        finally:
            bot.kill()
    page.close()
