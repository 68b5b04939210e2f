-- Trained nets, best first, with the time and memory that each took. Name a sweep, or none for all.
-- value is the exam of the round that plays: the best, or in a game of your own the last.
-- baseline is a simple player's on the same luck.
-- Asks about many training runs.
WITH nets AS (
    SELECT
        run, variant, seed, unit,
        if(game IS NULL, max(value), arg_max(value, round)) AS value, avg(baseline) AS baseline,
        optimum, sum(learning_seconds) AS seconds, max(bytes) AS bytes
    FROM training JOIN runs USING (run)
    GROUP BY run, variant, seed, optimum, unit, game
)
SELECT
    run, variant, seed, value, baseline, optimum,
    round(nets.seconds, 1) AS seconds, bytes // 1000000 AS megabytes,
    rank() OVER (PARTITION BY unit ORDER BY value DESC) AS by_value,
    rank() OVER (PARTITION BY unit ORDER BY nets.seconds) AS by_time,
    rank() OVER (PARTITION BY unit ORDER BY bytes) AS by_memory
FROM nets
ORDER BY unit, by_value, run;
