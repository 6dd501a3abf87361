-- A row is a sampled frequent itemset. Their weights sum to an estimate of the level's size.
CREATE OR REPLACE TEMP TABLE {{ work("probe") }} AS
SELECT candidate.rowid AS id, candidate.*
FROM {{ work("probe_candidates") }} AS candidate
JOIN {{ work("counts") }} AS counts ON counts.candidate = candidate.rowid
WHERE counts.count >= {{ min_count }}
