-- One row for each seat of each game in a stored match or tournament. A shared win is split.
SELECT run, game, seat, player, score, win, forfeit
FROM stored.games;
