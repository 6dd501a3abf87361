{% from "mining/search/floors.sql" import join_floor %}
-- A row is a sampled frequent itemset. Their weights sum to an estimate of the level's size.
SELECT candidate.rowid AS id, candidate.*
FROM {{ probe_candidates }} AS candidate
JOIN {{ counts }} AS counts ON counts.candidate = candidate.rowid
{% if search.floors %}
{{ join_floor(search, "candidate.i1") }} AND counts.count >= floor.min_count
{% endif %}
WHERE counts.count >= {{ search.min_count }}
