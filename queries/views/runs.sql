-- One row for each run: what was evolved, how, and the best that any strategy could do.
SELECT
    run, problem, recipe, seed, status, optimum, unit, generations, kind, rules, sweep, variant,
    recipe_settings::JSON AS recipe_settings,
    rule_settings::JSON AS rule_settings,
    started, workflow, branched_from, branched_at,
    workflow_nodes::JSON AS workflow_nodes,
    seats, game
FROM stored.runs;
