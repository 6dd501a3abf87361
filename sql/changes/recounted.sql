-- A row is a lost itemset of size {{ size }} with its count today.
CREATE OR REPLACE TEMP TABLE {{ work("recounted", size) }} AS
SELECT items, coalesce(counts.count, 0) AS count
FROM {{ work("lost_candidates") }} AS candidate
LEFT JOIN {{ work("counts") }} AS counts ON counts.candidate = candidate.rowid
