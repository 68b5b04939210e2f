-- The run and player that the saved questions ask about: the newest run and its champion, unless
-- you SET VARIABLE run = 'nightly' or SET VARIABLE player = 42000017.
SELECT
    run,
    coalesce(getvariable('player')::BIGINT, player_id) AS player_id,
    (coalesce(getvariable('player')::BIGINT, player_id) // 1000000)::INTEGER AS generation,
    runs.generations
FROM champions JOIN runs USING (run)
WHERE run = coalesce(getvariable('run')::VARCHAR, run)
ORDER BY started DESC, run
LIMIT 1;
