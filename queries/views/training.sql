-- One row for each round of a net's training. value is its exam, on luck that it never practises
-- on, and baseline a simple player's on the same luck. bytes is the process's peak memory.
SELECT run, round, loss, value, baseline, learning_seconds, seconds, bytes
FROM stored.training;
