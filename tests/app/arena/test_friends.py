"""Taking back, resigning, invitations and rematches, on games that are replayed from the disk."""

import asyncio
import random
from contextlib import closing

import pytest
from support import PIG

import ludogen
from ludogen.app.arena.database import Database
from ludogen.app.arena.documents import position_of
from ludogen.app.arena.manager import GameManager
from ludogen.app.arena.models import NewGame, RefusedError
from ludogen.app.arena.seats import token_of
from ludogen.app.arena.table import Table
from ludogen.games import cribbage

HOST, FRIEND = {"host": True}, {}


@pytest.fixture
def manager(runs, monkeypatch):
    monkeypatch.setattr("secrets.token_bytes", random.Random(0).randbytes)  # it seeds the deals
    with closing(Database(runs / "arena.sqlite")) as database:
        yield GameManager(database, runs, [ludogen.load_game(PIG)])


def opened(manager, game, seats, **more):
    """A stored game, in which the test makes every seat's moves."""
    computers = [n for n, seat in enumerate(seats) if seat == "computer"]
    asked = NewGame(game=game, seats=[FRIEND if s == "computer" else s for s in seats], **more)
    table = asyncio.run(manager.create(asked))
    for number in computers:
        table.record.seats[number]["kind"] = "computer"
    manager.database.set_seats(table.record.id, table.record.seats, None)
    return table


def move(manager, table, choose=lambda moves: random.Random(len(moves)).choice(moves)):
    seat = table.to_move
    chosen = choose(table.game.view(table.state, seat).legal_moves())
    table.play(seat, table.ply, chosen, manager.database)


def assert_stored(manager, table):
    record, moves = manager.database.game(table.record.id)
    replayed = Table(record, table.game, moves)
    for seat in range(len(record.seats)):
        assert position_of(replayed, seat) == position_of(table, seat)


def test_kingdomino_goes_back_only_while_no_new_domino_has_shown(manager):
    table, seen = opened(manager, "kingdomino", [HOST, "computer"]), []
    offered = refused = 0
    while table.to_move is not None:
        seen.append(position_of(table, 0))
        move(manager, table)
        now = position_of(table, 0)
        own = [each for each in seen if each["moves"]]
        if own and not now["result"]:
            is_unchanged = own[-1]["view"]["unseen"] == now["view"]["unseen"]
            assert now["take_back_to"] == (own[-1]["ply"] if is_unchanged else None)
            offered, refused = offered + is_unchanged, refused + (not is_unchanged)
        if now["take_back_to"] is not None and now["ply"] > 20 and not now["revision"]:
            for _ in range(2):  # a retry does nothing
                table.take_back(0, now["take_back_to"], manager.database)
            assert position_of(table, 0) == own[-1] | {"revision": 1}
            assert_stored(manager, table)
            seen = seen[: table.ply]
    assert offered and refused and position_of(table, 0)["revision"] == 1


@pytest.mark.parametrize(
    ("game", "other"), [("farkle", "computer"), ("cribbage", "computer"), ("kingdomino", FRIEND)]
)
def test_nothing_is_taken_back_after_dice_or_cards_or_against_a_friend(manager, game, other):
    table = opened(manager, game, [HOST, other])
    for _ in range(12):
        move(manager, table)
        assert table.take_back_to(0) is None
    with pytest.raises(RefusedError, match="only against computers"):
        table.take_back(0, table.ply - 1, manager.database)


def test_a_simple_games_move_is_taken_back_if_it_drew_no_luck(manager):
    table = opened(manager, "pig", [HOST, "computer"])
    move(manager, table, lambda _: "roll")
    assert table.take_back_to(0) is None
    while table.to_move or "hold" not in table.game.view(table.state, 0).legal_moves():
        move(manager, table, lambda _: "roll")
    move(manager, table, lambda _: "hold")
    assert table.take_back_to(0) == table.ply - 1


def test_the_others_play_on_and_whoever_resigned_cannot_win(manager):
    table = opened(manager, "farkle", [HOST, FRIEND, FRIEND], rules={"target": 3000})
    table.forfeit_by(0, manager.database)
    assert (table.result(), position_of(table, 0)["moves"]) == (None, [])
    while table.to_move is not None:  # only the seat that has left tries to score
        move(manager, table, lambda moves: moves[0 if table.to_move else -1])
    scores, wins = table.result().scores, table.result().wins
    assert scores[0] == max(scores) and (wins[0], sum(wins)) == (0, 1)
    assert_stored(manager, table)


@pytest.mark.parametrize("others", [[FRIEND], ["computer", "computer"]])
def test_a_resignation_that_leaves_nobody_to_play_on_ends_the_game(manager, others):
    table = opened(manager, "farkle", [HOST, *others])
    table.forfeit_by(0, manager.database)
    assert table.result().wins[0] == 0


def test_a_new_link_frees_the_seat_and_deals_afresh(manager):
    table, database = opened(manager, "cribbage", [HOST, FRIEND]), manager.database
    first = position_of(table, 0)["seats"][1]["invitation"]
    assert position_of(table, 1)["seats"][0]["invitation"] is None
    taken, hand = table.claim(first, "Wrong", "s" * 16, database), table.state.hands
    with pytest.raises(RefusedError, match="Only the host"):
        table.new_link(1, 0, database)
    table.new_link(0, 1, database)
    for token in (first, taken):
        with pytest.raises(RefusedError):
            table.seat_of(token)
    assert table.seat_of(position_of(table, 0)["seats"][1]["invitation"]) == 1
    assert table.state.hands != hand
    assert_stored(manager, table)
    move(manager, table)
    with pytest.raises(RefusedError, match="not moved"):
        table.new_link(0, 1, database)


def test_every_seat_gets_the_same_rematch_also_after_a_restart(manager, runs):
    table = opened(manager, "cribbage", [HOST, FRIEND])
    with pytest.raises(RefusedError, match="not over"):
        asyncio.run(manager.rematch(table))
    invitation = token_of(table.record, 1)
    table.forfeit_by(0, manager.database)
    with pytest.raises(RefusedError, match="is over"):
        table.claim(invitation, "Late", "s" * 16, manager.database)
    first, restarted = asyncio.run(manager.rematch(table)), GameManager(manager.database, runs)
    second = asyncio.run(restarted.rematch(asyncio.run(restarted.table(table.record.id))))
    assert first.record == second.record and first.record.key != table.record.key


@pytest.mark.parametrize(
    ("game", "rules"),
    [
        ("farkle", {"three_farkle_penalty": 500, "target": 2000}),
        ("cribbage", {"target": 61}),
        ("kingdomino", {"harmony": True, "middle": True}),
    ],
)
def test_the_summary_adds_up_to_each_score(manager, game, rules):
    table = opened(manager, game, [HOST, FRIEND], rules=rules)
    while table.to_move is not None:
        move(manager, table)
    end = position_of(table, 0)
    assert [sum(line["points"] for line in own) for own in end["breakdown"]] == end["view"][
        "scores"
    ]
    if game == "kingdomino":
        words = " ".join(line["text"] for line in end["breakdown"][0])
        assert all(each in words for each in ("squares ×", "Harmony", "Middle Kingdom"))


def test_a_winning_count_says_why_it_scores_less(manager):
    cut_short = 0
    for _ in range(25):
        table = opened(manager, "cribbage", [HOST, FRIEND], rules={"target": 15})
        while table.to_move is not None:
            move(manager, table)
        last = table.history[-1].events[-1]
        if last.kind in ("hand", "crib"):
            *hand, cut = last.pieces
            worth = cribbage.score(hand, cut, crib=last.kind == "crib").points
            assert (f"only {last.points} to win" in last.text) == (worth > last.points)
            cut_short += worth > last.points
    assert cut_short
