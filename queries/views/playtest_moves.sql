-- How often each move was on offer in a playtest's self-play, beside some other, and was chosen.
SELECT run, variant, variant_number, move, offered, chosen
FROM stored.playtest_moves;
