import asyncio
import json
import random
import re
import sqlite3
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import httpx
import pytest
from support import ROOT, launch, quick, wait_until

import ludogen
from ludogen.app.arena.database import Database
from ludogen.app.arena.manager import GameManager
from ludogen.app.arena.models import NewGame, RefusedError
from ludogen.games.luck import SecretLuck

BOT = [sys.executable, str(ROOT / "examples/remote_bot.py")]


class Seats:
    def __init__(self, arena, game="farkle", seats=({}, {}), **more):
        made = arena.post("games", json={"game": game, "seats": list(seats), **more})
        assert made.status_code == 201, made.text
        self.arena, self.id, self.tokens = arena, made.json()["id"], made.json()["tokens"]

    def call(self, seat, path="", body=None):
        headers = {} if seat is None else {"Authorization": f"Bearer {self.tokens[seat]}"}
        method = "GET" if body is None else "POST"
        return self.arena.request(method, f"games/{self.id}{path}", json=body, headers=headers)

    def turn(self):
        """The seat to move, and the body of one of its moves. Both are None once the game ends."""
        seat = self.call(None).json()["to_move"]
        position = self.call(seat).json()
        if not position["moves"]:
            return seat, None
        option = random.Random(0).choice(position["moves"])
        return seat, {"ply": position["ply"], "move": option["move"]}


def test_a_bad_move_says_why_and_changes_nothing(arena):
    table = Seats(arena, "cribbage")
    seat, good = table.turn()
    before = table.call(seat).json()
    not_held = table.call(1 - seat).json()["view"]["hand"][:2]
    for who, body, status, cause in [
        (None, good, 401, "token"),
        (1 - seat, good, 409, "not your turn"),
        (seat, good | {"ply": 5}, 409, "stale"),
        (seat, good | {"move": {"cards": not_held}}, 422, "do not hold"),
        (seat, good | {"move": {"keep": [1]}}, 422, "cards"),
        (seat, good | {"move": {"cards": ["x" * 20_000]}}, 413, "16 KB"),
    ]:
        answer = table.call(who, "/moves", body)
        assert (answer.status_code, cause in answer.json()["detail"]) == (status, True), answer.text
    assert table.call(seat).json() == before
    table.tokens[0] = Seats(arena).tokens[0]
    assert table.call(0).status_code == 403


def test_retried_and_simultaneous_moves_apply_once(arena):
    table = Seats(arena, "kingdomino")
    seat, _ = table.turn()
    rivals = [{"ply": 0, "move": each["move"]} for each in table.call(seat).json()["moves"]] * 4
    with ThreadPoolExecutor(8) as pool:
        statuses = list(pool.map(lambda body: table.call(seat, "/moves", body).status_code, rivals))
    assert sorted(statuses) == [200] * 4 + [409] * 12
    assert len(table.call(None, "/history").json()) == 2


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"rules": "a.toml"}, "Unknown rules"),
        ({"rules": {"target": 900_000}}, "20,000"),
        ({"rules": {"single_one": 1}}, "rounder"),
        ({"seats": [{}, {"kind": "computer", "player": "a.py:A"}]}, "Unknown farkle player"),
        ({"seats": [{}, {"kind": "computer", "player": "a.csv"}]}, "Unknown farkle player"),
        ({"seats": [{}, {"kind": "computer", "player": "run:../a"}]}, "no stored player"),
        ({"seats": [{"kind": "computer", "player": "naive"}] * 2}, "Seat a person"),
        ({"seed": 1}, "seed"),
    ],
)
def test_a_request_names_no_file_and_stays_in_limits(arena, changes, cause):
    answer = arena.post("games", json={"game": "farkle", "seats": [{}, {}]} | changes)
    assert (answer.status_code, cause in answer.text) == (422, True), answer.text


def test_other_sites_are_refused(arena):
    for headers in ({"Origin": "http://other.test"}, {"Host": "other.test"}):
        assert arena.get("lobby", headers=headers).status_code == 403


def test_open_games_and_solves_are_limited_and_a_slow_bot_holds_up_nobody(monkeypatch, tmp_path):
    release = threading.Event()

    def choose_when_released(manager, game, player, view):
        assert release.wait(20)
        return view.legal_moves()[0]

    monkeypatch.setattr("ludogen.app.arena.manager.MAX_OPEN_GAMES", 2)
    monkeypatch.setattr("ludogen.games.farkle.Farkle.adviser", lambda _: release.wait(20))
    monkeypatch.setattr(GameManager, "_choose", choose_when_released)

    async def scene(manager):
        bot = {"kind": "computer", "player": "random"}
        slow = await manager.create(NewGame(game="cribbage", seats=[{}, bot]))
        other = await manager.create(asked := NewGame(game="cribbage", seats=[{}, {}]))
        other.play(1, 0, other.game.legal_moves(other.state)[0], manager.database)
        assert (slow.ply, other.ply) == (0, 1)
        solves = [
            asyncio.ensure_future(manager.solve(ludogen.load_game("farkle", {"target": n})))
            for n in (50, 100, 150)
        ]
        for refused in (manager.create(asked), solves[2]):
            with pytest.raises(RefusedError) as caught:
                await refused
            assert caught.value.status == 429
        release.set()
        await asyncio.wait_for(slow.changed.wait(), 20)
        manager.close()

    with closing(Database(tmp_path / "a.sqlite")) as database:
        asyncio.run(scene(GameManager(database, tmp_path)))


@pytest.mark.parametrize(("name", "rules"), [("cribbage", {"target": 25}), ("kingdomino", {})])
@pytest.mark.slow
def test_no_answer_leaks_hidden_state(arena, name, rules):
    table, game = Seats(arena, name, rules=rules), ludogen.load_game(name, rules)
    with closing(sqlite3.connect(arena.runs / "arena.sqlite")) as database:
        (key,) = database.execute("SELECT key FROM games WHERE id = ?", (table.id,)).fetchone()
    state = game.start(2, luck := SecretLuck(key))
    for _ in range(9 if name == "cribbage" else 12):
        if game.to_move(state) is None:
            break
        for seat in (0, 1, None):
            paths = "", "/history", "/hint", "/review", "/wait?seconds=0"
            answers = [table.call(seat, path).text for path in paths]
            said = " ".join(answers)
            assert not any(secret in said for secret in (key.hex(), *table.tokens))
            if name == "cribbage":
                others = [n for n in (0, 1) if n != seat]
                hidden = {card for n in others for card in state.hands[n] + state.discards[n]}
                if not all(state.discards):
                    hidden.add(state.cut)
                assert not hidden & set(re.findall(r"\b\w[CDHS]\b", said))
            else:
                view = json.loads(answers[0])["view"]
                assert view["unseen"] == sorted(view["unseen"])
                assert set(state.pile) < set(view["unseen"])
                assert not set(state.pile) & set(map(int, re.findall(r"#(\d+)", said)))
                assert "pile" not in said
        seat, body = table.turn()
        assert table.call(seat, "/moves", body).status_code == 200
        state = game.apply(state, game.decode_move(body["move"]), luck)


@pytest.mark.slow
def test_sigkill_loses_no_acknowledged_move(start_arena, runs, cli):
    with start_arena(runs) as arena:
        tables, acknowledged = [Seats(arena, rules={"target": 20_000}) for _ in range(4)], {}
        assert "Another arena" in cli("arena", "--port", 0).refusal

        def play(table):
            with suppress(httpx.HTTPError):
                while (turn := table.turn())[1]:
                    acknowledged[table] = turn[0], table.call(turn[0], "/moves", turn[1]).json()

        with ThreadPoolExecutor(4) as pool:
            played = pool.map(play, tables)
            wait_until(lambda: sum(p["ply"] for _, p in list(acknowledged.values())) > 60)
            arena.process.kill()
            list(played)
    with start_arena(runs) as arena:
        for table, (seat, position) in acknowledged.items():
            table.arena = arena
            now = table.call(seat).json()
            assert now == position or now["ply"] == position["ply"] + 1


@pytest.mark.slow
def test_the_example_bot_finishes_a_game_and_a_tournament_and_an_absent_one_forfeits(arena):
    quick(generations=1, run="night", runs=arena.runs)
    assert "run:night" in arena.get("lobby").json()[0]["champions"]
    played = subprocess.run(
        [*BOT, arena.url, "play", "farkle", "run:night"], capture_output=True, check=True
    )
    assert max(json.loads(played.stdout)["scores"]) >= 10_000
    options = {"rules": {"target": 15}, "games": 2, "arena": arena.url, "runs": arena.runs}
    with subprocess.Popen(
        [*BOT, arena.url, "join", "bot:pass word"], stdout=subprocess.DEVNULL
    ) as bot:
        try:
            standings = ludogen.tournament(
                "cribbage", "greedy", "remote:bot:pass word", run="open", **options
            )
        finally:
            bot.kill()
    forfeits = dict(standings.ratings.select("player", "forfeits").rows())
    assert forfeits == {"greedy": 0, "remote:bot": 0}
    assert "pass word" not in (arena.runs / "open/manifest.json").read_text()
    absent = ludogen.tournament("cribbage", "greedy", "remote:nobody", move_seconds=0.1, **options)
    assert absent.ratings.select("player", "forfeits", "win_rate").row(1) == ("remote:nobody", 2, 0)


@pytest.mark.slow
def test_a_stopped_tournament_says_how_to_resume_and_leaves_no_game_open(arena):
    def open_games():
        return [seat["id"] for seat in arena.get("invitations?code=slow").json()]

    words = "tournament", "farkle", "naive", "random", "remote:slow", "--run", "cut", "--direct"
    with launch(*words, "--arena", arena.url, "--move-seconds", 200) as killed:
        wait_until(open_games, pause=0.1)
        killed.kill()
    abandoned = open_games()
    with launch(*words, "--arena", arena.url, "--move-seconds", 200) as resumed:
        wait_until(lambda: set(open_games()) - set(abandoned), pause=0.1)
        assert len(open_games()) == 1
        resumed.terminate()
        assert "run the same command again" in " ".join(resumed.communicate()[1].split())
    assert open_games() == []


@pytest.mark.slow
def test_a_champion_that_cannot_play_the_rules_is_refused_at_once(arena):
    quick(generations=1, run="plain", runs=arena.runs)
    seats = [{}, {"kind": "computer", "player": "run:plain"}]
    made = arena.post("games", json={"game": "farkle", "rules": "zilch", "seats": seats})
    assert made.status_code == 422 and "other dice score" in made.text


@pytest.mark.slow
def test_schemathesis_finds_no_server_error(start_arena, runs):
    with start_arena(runs) as arena:
        table = Seats(arena, "kingdomino")
        config = f'[parameters]\n"path.game_id" = "{table.id}"\n"query.seconds" = 0\n'
        (runs / "st.toml").write_text(config)
        seat, _ = table.turn()
        options = {
            "checks": "not_a_server_error",
            "phases": "examples,fuzzing",
            "max-examples": 10,
            "seed": 1,
            "exclude-path-regex": "resign",
            "header": f"Authorization: Bearer {table.tokens[seat]}",
            "request-timeout": 120,
        }
        command = [sys.executable, "-m", "schemathesis.cli", "--config-file", runs / "st.toml"]
        command += ["run", f"{arena.url}/openapi.json"]
        command += [f"--{name}={value}" for name, value in options.items()]
        done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-1000:]
