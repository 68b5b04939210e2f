import json
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
import pytest

import ludogen
from ludogen.games import kingdomino
from ludogen.games.kingdomino import DOMINOES, Board, Move, domino
from ludogen.games.kingdomino.kernels.choosing import (
    CHOOSING,
    PlayerKind,
    Policy,
    rate_moves,
    stack_policies,
)
from ludogen.games.kingdomino.kernels.draft import encode_draft
from ludogen.games.kingdomino.kernels.kingdom import encode_move
from ludogen.games.kingdomino.kernels.rules import kernel_rules
from ludogen.games.playing import steps


def test_the_pieces_are_distinct_values():
    assert len(set(DOMINOES)) == 48
    assert len(Board().legal_moves(domino(13))) == 24
    move = Move(domino(48), "b", (0, 1), "right")
    assert {move} == {Move(domino(48), "a", (0, 2), "left")}
    assert len({Board().place(move), kingdomino.build([move.placement]), Board()}) == 2
    assert str(Board().place(move)) == "C  M3 W"


@pytest.mark.parametrize("size", [5, 7])
def test_no_placement_is_missed_by_the_rules_or_by_the_kernel(size):
    game, luck = kingdomino.Kingdomino({"size": size}), ludogen.Luck(size)
    span = range(-size, size + 1)
    policies, rules = (
        stack_policies([Policy(PlayerKind.RANDOM)]),
        kernel_rules(game.rules, CHOOSING),
    )
    for _, view, _, _ in steps(game, game.start(2, luck), [game.player("random")] * 2, luck, 0):
        if view.holding:
            board, piece = view.board(view.seat), domino(view.holding)
            every = (
                Move(piece, "a", square, way)
                for square in product(span, span)
                for way in ("up", "down", "left", "right")
            )
            legal = [move for move in every if not board.objection(move)]
            listed = board.legal_moves(piece)
            assert set(listed) <= set(legal)
            assert len(legal) == len(listed) * (2 if piece.a == piece.b else 1)
            found, _ = rate_moves(policies, encode_draft(view), rules, np.uint64(0))
            assert sorted(found) == sorted(map(encode_move, listed))


@pytest.mark.parametrize(
    ("flags", "best"),
    [([], 128), (["--size", 7], 272), (["--size", 7, "--harmony", "--middle"], 287)],
)
@pytest.mark.slow
def test_the_best_kingdoms_are_proved_and_replay(flags, best, cli):
    solved = cli("kingdomino", "solve", *flags, "--json", "--out", "best.svg").json
    assert (solved["score"], solved["bound"], solved["proved"]) == (best, best, True)
    Path("best.json").write_text(json.dumps(solved["placements"]))
    Path("best.txt").write_text(str(kingdomino.build(solved["placements"], 7)))
    for file in ("best.json", "best.txt"):
        assert cli("kingdomino", "score", file, *flags, "--json").json["score"] == best
    assert f"{best} points" in Path("best.svg").read_text()


def brute_force(numbers, middle):
    """The first domino is tried in only one of its four turns, as the rest are the same turned."""
    seen, waiting = set(), [Board()]
    while waiting:
        board = waiting.pop()
        for move in (move for number in numbers for move in board.legal_moves(domino(number))):
            if (board.moves or (0, 1) in move.squares) and (after := board.place(move)) not in seen:
                seen.add(after)
                waiting.append(after)
    return max(board.score(middle=middle) for board in seen)


@pytest.mark.parametrize(
    ("numbers", "middle"), [((48, 45, 23), False), ((41, 44, 46), True), ((24, 25, 32), True)]
)
@pytest.mark.slow
def test_small_sets_agree_with_brute_force(numbers, middle):
    without = set(range(1, 49)) - set(numbers)
    solved = kingdomino.solve(without=without, middle=middle)
    assert (solved.score, solved.proved) == (brute_force(numbers, middle), True)


@pytest.mark.parametrize("seed", range(6))
def test_four_pieces_agree_with_the_plain_search_run_to_its_end(seed):
    options = {
        "without": (np.random.default_rng(seed).permutation(48)[4:] + 1).tolist(),
        "middle": seed % 2 == 1,
    }
    plain, solved = kingdomino.solve(method="dfs", **options), kingdomino.solve(**options)
    assert plain.proved and solved.proved
    assert plain.score == solved.score


def test_a_time_limit_gives_the_best_so_far_and_the_bound():
    plain = kingdomino.solve(method="dfs", time_limit=0.05)
    assert 0 < plain.score < plain.bound == 128 and not plain.proved
    assert kingdomino.solve(without="1-48").proved


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[[1,0,1,0,2],[2,0,2,1,2]]", "Step 2 is illegal. #2 W|W overlaps"),
        ("[[1,0,0,0,1]]", "the castle"),
        ("[[1,0,1,1,2]]", "diagonal"),
        ("[[1,0,1,0,2],[1,1,0,2,0]]", "already in the kingdom"),
        ("[[1,0,1,0,2],[3,0,3,0,4]]", "matching terrain"),
        (
            "[[1,0,1,0,2],[2,0,3,0,4],[13,0,-1,1,-1]]",
            "Step 3 is illegal. #13 W|F would make the kingdom larger",
        ),
        ("[[49,0,1,0,2]]", "no domino 49"),
        ("[[1,0,1,0]]", "five whole numbers"),
        ("[[1,0,1,0,2]", "not valid JSON"),
        ("W W W C W W", "1×6"),
        ("W Q C", "'Q'"),
        ("W W", "one castle"),
        ("[" * 70_000, "too large"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_kingdom_names_its_fault(text, cause, cli):
    Path("k.txt").write_text(text)
    assert cause in cli("kingdomino", "score", "k.txt").refusal


@pytest.mark.parametrize("mark", ";,\t")
def test_a_grid_reads_as_people_save_it(mark, cli):
    Path("k.csv").write_bytes("\ufeff;w; Wheat1;;m**\r\nf;C;w*;f;M\r\n".replace(";", mark).encode())
    assert cli("kingdomino", "score", "k.csv", "--json").json["score"] == 3 * 2 + 2 * 2


def test_the_yardsticks_are_the_papers():
    for players, published in (
        (["random"] * 4, 22.8),
        (["greedy"] + ["random"] * 3, 55.7),
        (["greedy"] * 4, 51.4),
    ):
        scores = ludogen.match("kingdomino", *players, rules="bonuses", games=2000).mean_score
        own = [score for player, score in zip(players, scores, strict=True) if player == players[0]]
        assert np.mean(own) == pytest.approx(published, abs=1.5)


def test_ties_go_to_the_largest_region_and_a_view_hides_the_pile():
    game = kingdomino.Kingdomino()
    state = game.start(2, ludogen.Luck(0))
    seen = replace(state.seen, kingdoms=(((1, 0, 1, 0, 2),), ((13, 0, 1, 0, 2),)))
    assert game.result(replace(state, seen=seen)).wins == (1, 0)
    assert game.view(replace(state, pile=state.pile[::-1]), 0) == game.view(state, 0)
    assert len(state.seen.unseen) == 44 and state.seen.to_deal == 20


def test_a_build_order_reads_as_people_paste_it(cli):
    Path("k.md").write_text('```json\n// mine\n{"placements": [[48, 0, 1, 0, 2],],}\n```\n')
    assert cli("kingdomino", "score", "k.md", "--json").json["score"] == 3
