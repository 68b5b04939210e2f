-- How often each move in a playtest was chosen when it was on offer, with Wilson's 95% interval.
-- verdict is never or always, for a move that was on offer at least 20 times.
-- Asks about many playtest runs.
WITH spans AS (
    SELECT
        *, 1.959964 AS z, (chosen + z * z / 2) / (offered + z * z) AS middle,
        z * sqrt(chosen * (offered - chosen) / offered + z * z / 4) / (offered + z * z) AS half
    FROM playtest_moves
)
SELECT
    run, variant, move, offered, chosen, chosen / offered AS rate,
    greatest(middle - half, 0) AS low, least(middle + half, 1) AS high,
    CASE WHEN offered < 20 THEN NULL WHEN chosen = 0 THEN 'never' WHEN chosen = offered THEN 'always' END AS verdict
FROM spans
ORDER BY run, variant_number, offered DESC, move;
