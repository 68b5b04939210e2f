-- The strategy of every generation's champion, in the game's words. In Farkle, a row holds from
-- from_total (the turn total before this roll) up to the next row for the same dice.
SELECT run, player_id, * EXCLUDE (run, player_id, generation), generation
FROM stored.strategies;
