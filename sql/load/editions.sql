{# With --basket none, a file is compared only with its earlier editions. `pairs` has a row (file, earlier) for each. #}

{% macro lines(arriving, recorded, pairs) %}
-- A row is a distinct line of a file or of its earlier editions, with how often each has it.
WITH earlier_lines AS (
    SELECT pair.file, line.file AS edition, basket, digest, count(*) AS copies
    FROM {{ recorded }} AS line JOIN {{ pairs }} AS pair ON pair.earlier = line.file
    WHERE line.file > 0
    GROUP BY pair.file, line.file, basket, digest
    QUALIFY edition = max(edition) OVER (PARTITION BY pair.file, basket)
),
new_lines AS (
    SELECT file, basket, digest, count(*) AS copies FROM {{ arriving }} GROUP BY ALL
),
-- What the table held before it had a ledger belongs to no file, so only the lines that come again are counted.
inherited_lines AS (
    SELECT new_lines.file, basket, digest, least(held.copies, new_lines.copies) AS copies
    FROM new_lines
    JOIN (SELECT digest, count(*) AS copies FROM {{ recorded }} WHERE file = 0 GROUP BY digest) AS held USING (digest)
    WHERE new_lines.file IN (SELECT file FROM {{ pairs }} WHERE earlier = 0)
),
before AS (
    SELECT file, basket, digest, copies FROM earlier_lines UNION ALL SELECT * FROM inherited_lines
)
SELECT file, basket, digest, coalesce(before.copies, 0) AS before, coalesce(new_lines.copies, 0) AS now
FROM new_lines FULL JOIN before USING (file, basket, digest)
{% endmacro %}

{% macro overlaps(lines) %}
-- A row is a file, with the number of its lines, of its earlier ones, and of those in both.
SELECT file, sum(now) AS now, sum(before) AS before, sum(least(before, now)) AS shared FROM {{ lines }} GROUP BY file
{% endmacro %}

{% macro changes(lines, editions) %}
-- A row is a line that the table gains or loses. Only a file that is a new edition takes its earlier lines back.
WITH differences AS (
    SELECT basket, digest, sum(now - CASE WHEN file IN ({{ editions | join }}) THEN before ELSE 0 END) AS gain
    FROM {{ lines }}
    GROUP BY basket, digest
)
SELECT basket, digest, greatest(gain, 0) AS added, greatest(-gain, 0) AS removed FROM differences WHERE gain <> 0
{% endmacro %}
