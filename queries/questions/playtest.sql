-- What a playtest measured for each variant, with 95% intervals, and the change from the first.
-- Rates have Wilson's interval. The change's interval allows for the luck that the variants share.
-- Asks about many playtest runs.
WITH seats AS (
    SELECT *, count(*) OVER (PARTITION BY run, variant, series, game) > 1 AS has_rivals
    FROM playtest_games
),
whole_games AS (
    SELECT
        run, variant, variant_number, game, has_rivals, moves, finished,
        max(score, 2) AS top, max(early_score, 2) AS early_top, max(win) < 1 AS is_tied,
        arg_max(win, early_score) AS leader_win
    FROM seats WHERE series = 'self-play' GROUP BY ALL
),
observations AS (
    SELECT run, variant, variant_number, game, o.*
    FROM seats, LATERAL (VALUES
        (1, 'wins', 'seat ' || seat + 1, true, if(series = 'self-play' AND has_rivals, win, NULL)),
        (2, 'score', 'seat ' || seat + 1, false, if(series = 'self-play', score, NULL)),
        (8, 'skill', series, has_rivals, if(starts_with(series, player), if(has_rivals, win, score), NULL))
    ) o(place, measure, subject, is_rate, value)
    UNION ALL
    SELECT run, variant, variant_number, game, place, measure, '', is_rate, value
    FROM whole_games, LATERAL (VALUES
        (3, 'moves', false, moves::DOUBLE),
        (4, 'unfinished', true, (NOT finished)::DOUBLE),
        (5, 'ties', true, if(has_rivals, is_tied::DOUBLE, NULL)),
        (6, 'margin', false, top[1] - top[2]),
        (7, 'early leader wins', true, if(early_top[1] > early_top[2], leader_win, NULL))
    ) o(place, measure, is_rate, value)
),
measured AS (
    SELECT
        run, o.variant, o.variant_number, o.place, measure, subject, is_rate,
        count(*) AS n, avg(o.value) AS mean, var_samp(o.value) / n AS variance,
        count(base.value) * coalesce(covar_samp(o.value, base.value), 0) AS shared
    FROM (FROM observations WHERE value IS NOT NULL) o
    LEFT JOIN (FROM observations WHERE value IS NOT NULL AND variant_number = 0) base
        USING (run, measure, subject, is_rate, game)
    GROUP BY run, o.variant, o.variant_number, o.place, measure, subject, is_rate
),
spans AS (
    SELECT
        m.*, 1.959964 AS z,
        if(is_rate, (m.mean * m.n + z * z / 2) / (m.n + z * z), m.mean) AS middle,
        z * if(is_rate, sqrt(m.n * m.mean * greatest(1 - m.mean, 0) + z * z / 4) / (m.n + z * z), sqrt(m.variance)) AS half,
        if(m.variant_number > 0, m.mean - base.mean, NULL) AS change,
        z * sqrt(greatest(m.variance + base.variance - 2 * m.shared / m.n / base.n, 0)) AS change_half
    FROM measured m
    LEFT JOIN (FROM measured WHERE variant_number = 0) base USING (run, measure, subject, is_rate)
)
SELECT
    run, variant, measure, subject, is_rate, mean AS value,
    if(is_rate, greatest(middle - half, 0), middle - half) AS low,
    if(is_rate, least(middle + half, 1), middle + half) AS high,
    n AS games, change, change - change_half AS change_low, change + change_half AS change_high
FROM spans
ORDER BY run, variant_number, place, subject;
