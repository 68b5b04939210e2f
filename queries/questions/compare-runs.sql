-- Every run's champion beside the optimum, what it cost, and whether its variant really differs.
-- Name several runs or a sweep, or none for all. A variant is the runs that differ only in their
-- seed, and have ended. mean is over its seeds, and difference is from the best variant, paired on
-- the seeds that both have. Each has a 95% interval from Student's t, which takes two seeds.
-- Variants are compared if they have the same problem and rules, or are in the same sweep. One is
-- worse only if that is clear even allowing for every pair that could have been compared.
-- Asks about many evolution runs.
WITH RECURSIVE
    cost AS (
        SELECT run, sum(trials) AS trials, sum(seconds) AS seconds FROM generations GROUP BY run
    ),
    tasks AS (SELECT run, sweep, unit, concat_ws(' ', unit, problem, rule_settings, seats) AS task FROM runs),
    swept AS (SELECT DISTINCT sweep, unit, task FROM tasks),
    linked(task, other) AS (
        SELECT task, task FROM swept
        UNION
        SELECT linked.task, beside.task
        FROM linked JOIN swept ON swept.task = other JOIN swept AS beside USING (sweep, unit)
    ),
    contests AS (SELECT run, min(other) AS contest FROM tasks JOIN linked USING (task) GROUP BY run),
    graded AS MATERIALIZED (
        SELECT
            *,
            concat_ws(
                ' ', problem, workflow, sweep, coalesce(variant, recipe_settings || rule_settings),
                workflow_nodes, runs.seats, branched_from || nullif(branched_at, 0)
            ) AS setup
        FROM champions JOIN runs USING (run) JOIN contests USING (run)
    ),
    -- Runs of one setup and seed are copies, and count once.
    results AS MATERIALIZED (
        SELECT contest, setup, seed, avg(value) AS value
        FROM graded
        WHERE status IN ('finished', 'levelled off', 'reached its target')
        GROUP BY ALL
    ),
    best AS (
        SELECT contest, setup FROM results GROUP BY contest, setup
        QUALIFY row_number() OVER (PARTITION BY contest ORDER BY avg(value) DESC, setup) = 1
    ),
    moments AS (
        SELECT
            contest, results.setup, results.setup = any_value(best.setup) AS is_best,
            count(*) AS seeds, avg(results.value) AS mean, stddev(results.value) AS spread,
            count(rival.value) AS pairs, avg(results.value - rival.value) AS difference,
            stddev(results.value - rival.value) AS difference_spread
        FROM results
        JOIN best USING (contest)
        LEFT JOIN (FROM results SEMI JOIN best USING (contest, setup)) AS rival USING (contest, seed)
        GROUP BY contest, results.setup
    ),
    -- The half-width of a 95% interval from n values, in their standard deviations. Beyond the
    -- listed quantiles of t, two terms of its Cornish-Fisher expansion are good to two decimals.
    widths AS (
        SELECT
            n,
            coalesce(
                [12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262, 2.228][n - 1],
                1.96 + 2.372 / (n - 1) + 3.05 / (n - 1) ** 2
            ) / sqrt(n) AS width
        FROM (SELECT DISTINCT unnest([seeds, pairs]) AS n FROM moments)
        WHERE n > 1
    ),
    -- Student's t with n - 1 degrees of freedom is sqrt(n - 1) * tan(angle), where the angle's
    -- density is as cos(angle) ** (n - 2). So the chance of such a difference is a ratio of areas.
    chances AS (
        SELECT
            contest, setup,
            avg(cos(angle + (pi() / 2 - angle) * step) ** (pairs - 2)) * (1 - 2 * angle / pi())
                / avg(cos(pi() / 2 * step) ** (pairs - 2)) AS chance
        FROM
            (
                SELECT *, atan2(abs(difference) * sqrt(pairs / (pairs - 1)), difference_spread) AS angle
                FROM moments WHERE pairs > 1
            ),
            (SELECT (range + 0.5) / 200 AS step FROM range(200))
        GROUP BY contest, setup, angle
    ),
    comparisons AS (
        SELECT contest, count(*) * (count(*) - 1) / 2 AS comparisons
        FROM moments WHERE is_best OR pairs > 1 GROUP BY contest
    ),
    variants AS (
        SELECT
            contest, setup, seeds, mean,
            mean - own.width * spread AS low,
            mean + own.width * spread AS high,
            difference,
            difference - paired.width * difference_spread AS difference_low,
            difference + paired.width * difference_spread AS difference_high,
            CASE
                WHEN is_best THEN 'best'
                WHEN difference_high IS NULL THEN 'too few seeds'
                WHEN difference_high < 0 AND chance * comparisons < 0.05 THEN 'worse'
                ELSE 'not clearly worse'
            END AS verdict
        FROM moments
        JOIN comparisons USING (contest)
        LEFT JOIN chances USING (contest, setup)
        LEFT JOIN widths AS own ON own.n = seeds
        LEFT JOIN widths AS paired ON paired.n = pairs
    )
SELECT
    run, problem, recipe, variant, seed, generations, value,
    CASE WHEN optimum > 0 THEN value / optimum END AS of_optimum,
    holdout, holdout_se, trials, seconds, variants.* EXCLUDE (contest, setup)
FROM graded JOIN cost USING (run) LEFT JOIN variants USING (contest, setup)
ORDER BY unit, value DESC, run;
