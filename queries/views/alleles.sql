-- What each choice of each gene means. Real-valued genes have no rows here.
SELECT run, gene, allele, label
FROM stored.alleles;
