-- One row for each seat of each game in a playtest. A game number has the same luck in every variant.
-- The series self-play has moves, finished, and early_score from a third of the way through.
SELECT run, variant, variant_number, series, game, seat, player, score, win, moves, early_score, finished
FROM stored.playtest_games;
