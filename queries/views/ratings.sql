-- Each finished tournament's Bradley-Terry ratings, on Elo's scale, with 95% bounds.
-- against is the player's win rate against each entrant, in order of rating.
SELECT run, player, rating, low, high, win_rate, games, forfeits, against
FROM stored.ratings;
