-- Each generation's genes in summary: the share of players with each allele that is present,
-- or for a real-valued gene its mean and spread (standard deviation).
SELECT run, generation, gene, allele, share, mean, spread
FROM stored.traits;
