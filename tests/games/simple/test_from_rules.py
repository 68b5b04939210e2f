"""From a game's rules alone: its encoding, a net, plain lines, and evolution with no features."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from support import CANT_STOP, GOOFSPIEL, PIG, ROOT, WHIST, quick

import ludogen
from ludogen.games.draws import QuickLuck
from ludogen.games.simple.encoding.encoding import Position
from ludogen.games.simple.encoding.inference import encoding_of, random_positions
from ludogen.games.simple.lines.lines import Choices, Preference, Rule
from ludogen.games.simple.lines.sentences import as_sentences, read_sentence
from ludogen.games.simple.model import model_of
from ludogen.games.simple.nets.lookahead import Node, best_place, search
from ludogen.players import advisers
from ludogen.store.run import Run

SHORT = {"target": 20}
TINY = {"rounds": 2, "batches": 2, "choices": 512, "exam_games": 4, "layers": 16}


@pytest.fixture
def pig():
    """Pig to 20, with no features."""
    text = Path(PIG.rpartition(":")[0]).read_text()
    Path("pig.py").write_text(text[: text.index("    def features")].replace("= 100", "= 20"))
    return "pig.py:Pig"


def numbers(game, state, seat, seats=2):
    model = model_of(ludogen.load_game(game))
    encoding = encoding_of(model, seats)
    position = Position.at(model, model.turns.wrapped(state), seat, ())
    return dict(zip(encoding.state_names, encoding.states(model, [position])[0], strict=True))


def lines_file(*lines):
    Path("lines.toml").write_text(f"lines = {list(lines)!r}", "utf-8")
    return "lines.toml"


def test_numbers_are_named_after_the_state_and_seen_from_the_mover(pig):
    assert numbers(pig, (1, 5, 7, 9), 1).items() >= {"mine": 5, "theirs": 7, "stake": 9}.items()
    state = {"hands": [[1, 2], [3, 4]], "prizes": [2, 4], "points": [0, 4], "prize": 2}
    for seat, expected in enumerate([(1, 0, 0, 4), (0, 1, 4, 0)]):
        found = numbers(GOOFSPIEL, state, seat)
        names = "1 in hands[me]", "1 in hands[them]", "points[me]", "points[them]"
        assert tuple(map(found.get, names)) == expected


@pytest.mark.parametrize("odd", [None, "word", 10**30, (1, 2), {"a": [1]}, float("nan")])
def test_a_value_that_was_never_met_is_read_without_harm_to_the_rest(odd, pig):
    assert numbers(pig, (0, odd, 7, 9), 0)["stake"] == 9


def test_the_encoding_reads_nothing_hidden():
    model = model_of(ludogen.load_game(WHIST))
    encoding = encoding_of(model, 2)
    for position in random_positions(model, 2, 60):
        other = model.sample(position.known, position.seat, QuickLuck(1))
        twin = Position.at(model, other, position.seat, position.moves)
        assert np.array_equal(*encoding.states(model, [position, twin]))


@pytest.mark.parametrize("game", [PIG, GOOFSPIEL, WHIST])
def test_any_lines_read_back_from_their_sentences_choose_the_same(game):
    model, rng = model_of(ludogen.load_game(game)), np.random.default_rng(0)
    encoding = encoding_of(model, 2)
    choices = Choices(encoding.encode(model, random_positions(model, 2, 300)))

    def terms(names, most):
        picked = rng.choice(names, rng.integers(1, most + 1), replace=False).tolist()
        return tuple((name, float(rng.choice([-2, -1, -0.5, 0.25, 1, 3]))) for name in picked)

    for _ in range(30):
        first, second = rng.choice(encoding.move_names, 2).tolist()
        rule = Rule(
            first, terms(encoding.state_names, 3), int(rng.integers(-3, 4)), rng.random() < 0.5
        )
        lines = [rule, Rule(second), Preference(terms(encoding.move_names, 3))]
        read = [line for each in as_sentences(lines) for line in read_sentence(each, encoding)]
        assert np.array_equal(choices.left_by(read), choices.left_by(lines)), as_sentences(lines)


class HoldsAtEight(ludogen.Player):
    def move(self, view, rng):
        _, mine, theirs, stake = view.state
        return "roll" if stake < 8 + 0.5 * (theirs - mine) or stake == 0 else "hold"


@pytest.mark.parametrize(
    "line",
    [
        "Choose roll if stake + 0.5 × mine < 8 + 0.5 × theirs; otherwise choose hold.",
        "  choose HOLD if 2*Stake ≥ 16+theirs − mine, otherwise roll",
    ],
)
def test_a_file_plays_as_its_sentences_read(line, pig):
    by_hand = ludogen.solve(pig, player=HoldsAtEight()).player_value
    assert ludogen.solve(pig, player=lines_file(line)).player_value == pytest.approx(by_hand)
    in_play = [
        ludogen.match(pig, each, "perfect", games=40) for each in (HoldsAtEight(), "lines.toml")
    ]
    assert in_play[0].mean_score == in_play[1].mean_score


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("Roll if stake < 20", "has to begin with Choose"),
        ("Choose roll if steak < 20", "Did you mean stake"),
        ("Choose jump if stake < 20", "Unknown move 'jump'"),
        ("Choose roll if stake is 20", "needs <, <=, > or >="),
        ("Choose roll if stake < 20 or mine > 3", "'or mine > 3' is not understood"),
        ("Choose roll if 1 < 2", "names nothing"),
    ],
)
def test_a_line_that_cannot_be_read_is_refused_with_its_cause(line, cause, pig, cli):
    refusal = cli("match", pig, lines_file("Choose roll if stake < 3", line), "random").refusal
    assert "Line 2 of lines.toml" in refusal and cause in refusal


@pytest.mark.slow
def test_explain_says_exactly_what_its_lines_lose(pig, cli):
    words = "explain", pig, "perfect", "--lines", 2, "--positions", 2000, "--out", "out.toml"
    found = cli(*words, "--json").json
    assert len(found["lines"]) <= 2 and found["interval"] is None and found["loss"] < 0.01
    assert ludogen.solve(pig, player="out.toml").player_value == pytest.approx(0.5 - found["loss"])
    assert "may hold your work" in cli(*words).refusal
    assert "lines for 'pig'" in cli("match", WHIST, "out.toml", "random").refusal


@pytest.mark.slow
def test_a_game_with_no_features_is_evolved_described_and_resumed(pig):
    outcome = quick(pig, run="a", generations=6)
    assert outcome.champion.exact > 0.45
    assert any(each.startswith("1. Choose") for each in outcome.champion.description)
    assert ludogen.solve(pig, player="run:a").player_value == pytest.approx(outcome.champion.exact)
    assert ludogen.evolve(pig, run="a", more=1, report=False).generations == 7
    with pytest.raises(ludogen.InputError, match="before pig had its features"):
        ludogen.match(PIG, "run:a", "random", games=2)
    Path("pig.py").write_text(Path("pig.py").read_text().replace("stake", "pot"))
    with pytest.raises(ludogen.InputError, match=r"bred on .*stake"):
        ludogen.match(pig, "run:a", "random", games=2)


@pytest.mark.quality
def test_a_net_learns_gives_hints_and_refuses_a_changed_game(pig, cli, runs, monkeypatch):
    sizes = TINY | {"rounds": 4, "batches": 8, "choices": 1024, "layers": 32, "rate": 0.003}
    trained = ludogen.train(pig, run="net", settings=sizes, threads=1)
    assert trained.value > trained.baseline
    assert ludogen.solve(pig, player="run:net").player_value > 0.47  # random has 0.27
    ludogen.export("net", out="net.parquet")
    script = (
        "import sys, ludogen; ludogen.match('pig.py:Pig', 'net.parquet', 'random', games=2);"
        "assert 'jax' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
    assert ludogen.match(pig, "run:net", "random", games=2, rules={"target": 30}).games == 2

    game = ludogen.load_game(pig)
    assert advisers.strongest_net(game, 2, runs) is None
    monkeypatch.setattr(advisers, "TRUSTED_CHOICES", 1)
    assert advisers.strongest_adviser(game, 2, runs).caveat(None) is None  # the solution
    monkeypatch.setattr("ludogen.games.simple.abilities.solution_if_any", lambda *_: None)
    adviser, view = advisers.strongest_adviser(game, 2, runs), game.view((0, 10, 0, 9), 0)
    assert "run net" in adviser.caveat(view)
    assert all(0.5 < each.value <= 1 for each in adviser.rank(view, np.random.default_rng(0)))
    assert ludogen.playtest(pig, games=4).player.startswith("run:net")

    Path("pig.py").write_text(Path("pig.py").read_text().replace("roll()", "roll(8)"))
    assert "Run net learnt another version of pig" in cli("match", pig, "run:net", "random").refusal
    assert "Name it again" in cli("train", "--run", "net").refusal


@pytest.mark.slow
def test_training_resumes_to_the_same_net_with_any_number_of_processes():
    ludogen.train(WHIST, run="whole", settings=TINY, threads=2)
    ludogen.train(WHIST, run="parts", settings=TINY | {"rounds": 1}, threads=1)
    ludogen.train(WHIST, run="parts", rounds=2, threads=1)
    assert Run("whole").weights(1).equals(Run("parts").weights(1))
    assert not Run("whole").weights(1).equals(Run("whole").weights(0))
    best_first = """CREATE OR REPLACE VIEW training AS
        SELECT * REPLACE (9 - round AS value) FROM stored.training"""
    question = (ROOT / "queries/questions/compare-nets.sql").read_text()
    assert ludogen.sql(f"{best_first};\n{question}", run="whole")["value"].item() == 8


@pytest.mark.quality
@pytest.mark.parametrize(
    ("game", "seats"),
    [(CANT_STOP, 3), (GOOFSPIEL, 2), ("openspiel:tic_tac_toe", 2), ("openspiel:liars_dice", 2)],
)
def test_each_kind_of_game_is_trained_and_explained(game, seats):
    ludogen.train(game, run="net", seats=seats, settings=TINY, threads=1)
    assert ludogen.explain(game, "run:net", lines=2, seats=seats, positions=150).lines


def test_the_lookahead_proves_what_the_values_miss():
    """Seats take 1 or 2 from a pile, and the last to take wins. Every estimate is even."""

    def node(pile, seat):
        if pile:
            return Node((pile, seat), seat, np.zeros(2), [0.9, 0.1] if pile > 1 else [1])
        return Node(None, None, np.array([1.0, -1.0] if seat else [-1.0, 1.0]))

    def children_of(parent):
        pile, seat = parent.state
        return [node(pile - taken, 1 - seat) for taken in (1, 2) if taken <= pile]

    for pile in (2, 4, 5, 7, 8):
        search(root := node(pile, 0), children_of, win=1)
        assert (1 + best_place(root, win=1), root.values[0]) == (pile % 3, 1)
