-- A row is a sampled frequent itemset. Their weights sum to an estimate of the level's size.
SELECT candidate.rowid AS id, candidate.*
FROM {{ probe_candidates }} AS candidate
JOIN {{ counts }} AS counts ON counts.candidate = candidate.rowid
WHERE counts.count >= {{ min_count }}
