import numpy as np
import pytest
from polars.testing import assert_frame_equal

import ludogen
from ludogen.games.cribbage import Cribbage
from ludogen.games.cribbage.deals import is_held_out, random_deals
from ludogen.games.cribbage.learning import DiscardSettings, DiscardTrainer
from ludogen.games.learning.nets import Net
from ludogen.games.learning.trainer import Checkpoint
from ludogen.store.run import Run

SMALL = {
    "farkle": {
        "choices": 20_000,
        "layers": 24,
        "syncs": 4,
        "batch": 128,
        "rate": 0.01,
        "exam_games": 400,
        "replay": 2,
    },
    "kingdomino": {"games": 100, "layers": 8, "steps": 200, "batch": 64, "exam_games": 40},
}


@pytest.mark.parametrize("game", SMALL)
@pytest.mark.slow
def test_training_resumes_to_the_same_net_and_its_best_round_plays(game):
    whole = ludogen.train(game, run="whole", settings=SMALL[game] | {"rounds": 4})
    ludogen.train(game, run="paused", settings=SMALL[game] | {"rounds": 2})
    ludogen.train(game, run="paused", settings={"rounds": 4})
    assert_frame_equal(Run("whole").weights(3), Run("paused").weights(3), check_exact=True)
    assert whole.value == ludogen.sql("SELECT max(value) FROM training", run="whole").item()
    ludogen.export("whole", out="net.parquet")
    results = [
        ludogen.match(game, name, "random", games=200) for name in ("run:whole", "net.parquet")
    ]
    assert results[0].win_rate == results[1].win_rate
    assert results[0].win_rate[0] > 0.8
    with pytest.raises(ludogen.InputError, match="batch was"):
        ludogen.train(game, run="whole", settings={"batch": 3})
    with pytest.raises(ludogen.InputError, match="cannot discard"):
        ludogen.match("cribbage", "net.parquet", "random")


@pytest.mark.slow
def test_farkle_trains_on_wins_and_then_compares(cli, runs):
    flags = [f"--set={key}={value}" for key, value in SMALL["farkle"].items()]
    words = "farkle train --reward win --rounds 1 --games 100 --run a --direct --json"
    reply = cli(*words.split(), *flags)
    assert reply.json["match"]["players"] == ["run:a:0", "naive"]
    pictures = {path.name for path in (runs / "a").glob("*.png")}
    assert pictures == {"learning.png", "match.png", "turn-scores.png"}
    assert "naive,0,43" in (runs / "a/turn-scores.csv").read_text()


@pytest.mark.parametrize(
    "changes",
    [
        {"kind": "cascade-forward", "trainer": "rprop", "signal": "sampled"},
        {"kind": "radial-basis", "trainer": "BFGS", "encoding": "rank-order"},
        {"kind": "probabilistic", "transfer": "linear", "rate": 0.05},
        {"trainer": "LM", "transfer": "logistic", "encoding": "suit-order", "signal": "imitate"},
    ],
    ids=str,
)
@pytest.mark.slow
def test_every_kind_of_net_and_trainer_lowers_its_loss(changes):
    settings = DiscardSettings(**{"layers": 3, "deals": 60, "iterations": 15} | changes)
    trainer, rng = DiscardTrainer(Cribbage(), settings), np.random.default_rng(0)
    before = trainer.begin(rng)
    inputs, targets, known = experience = trainer.collect(before, 0, 0)
    after = Net.from_table(trainer.learn(Checkpoint(before), experience, rng, 0)[0].net.table(), "")
    losses = [np.square((net(inputs) - targets) * known).mean() for net in (before, after)]
    assert losses[1] < 0.97 * losses[0]


@pytest.mark.parametrize("typed", ["128-256", "128X256", "128,256", "[128, 256]", [128, 256]])
def test_layers_are_read_as_people_type_them(typed):
    assert DiscardSettings(layers=typed).layers == (128, 256)


def test_held_out_deals_are_a_fair_share_of_fair_deals():
    deals, cuts = random_deals(np.random.default_rng(0), 52_000)
    assert (np.diff(deals.astype(int)) > 0).all() and (deals != cuts[:, None]).all()
    assert np.bincount(cuts) == pytest.approx(1000, abs=130)
    assert 0.07 < is_held_out(deals).mean() < 0.11


@pytest.mark.slow
def test_a_net_sweep_ranks_its_variants_and_refuses_what_cannot_fit(cli, runs):
    words = "cribbage", "sweep", "--direct", "--json", "--set=rounds=1", "--set=iterations=400"
    ranking = cli(*words, "--grid", "encoding=suit-order,keep").json
    assert [row["variant"] for row in ranking] == ["encoding=keep", "encoding=suit-order"]
    assert ranking[0]["value"] > ranking[0]["baseline"] + 2 and ranking[0]["megabytes"] > 0
    assert cli(*words, "--grid", "encoding=suit-order,keep").json == ranking
    assert "GB" in cli(*words, "--grid", "trainer=adam,lm", "--set", "layers=512x512").refusal
    too_deep = cli(*words, "--grid", "kind=radial-basis", "--set", "layers=4x4")
    assert "one hidden layer" in too_deep.refusal
    assert len(list(runs.glob("*/manifest.json"))) == 2
