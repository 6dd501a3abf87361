{% from "mining/search/group_min_counts.sql" import join_min_count %}
-- A row is a sampled frequent itemset. Their weights sum to an estimate of the level's size.
SELECT candidate.rowid AS id, candidate.*
FROM {{ probe_candidates }} AS candidate
JOIN {{ counts }} AS counts ON counts.candidate = candidate.rowid
{% if frequent.group_min_counts %}
{{ join_min_count(frequent, "candidate.i1") }} AND counts.count >= threshold.min_count
{% endif %}
WHERE counts.count >= {{ frequent.min_count }}
