-- A row is a part of an itemset's count among baskets of one size; at first, its count in the base.
CREATE OR REPLACE TEMP TABLE {{ work("profile_parts") }} AS
SELECT key, unnest(cells) AS cell, CAST(unnest(counts) AS DOUBLE) AS count
FROM {{ work("base_profiles") }}
JOIN {{ work("sets") }} USING (items);

-- A row is an itemset that judging asks for and the base lacks.
CREATE OR REPLACE TEMP TABLE {{ work("missing_sets") }} AS
SELECT * FROM {{ work("sets") }} WHERE key <> 0 AND key NOT IN (SELECT DISTINCT key FROM {{ work("profile_parts") }})
