-- One row for each generation. best, mean and top_mean are fitness on the trials that selected;
-- holdout and exact grade the generation's champion afterwards.
SELECT
    run, generation, best, mean, top_mean, diversity, champion_id, holdout, holdout_se, exact,
    spread, noise, trials, seconds
FROM stored.generations;
