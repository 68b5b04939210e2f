-- What each gene means, with the problem's own label columns. Genes count from 1, as lists do,
-- so genomes.genes[genes.gene] is a player's allele.
SELECT run, gene, label, * EXCLUDE (run, gene, label)
FROM stored.genes;
