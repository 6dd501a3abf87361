-- A row is a sort of change.
SELECT sort, count(*) AS "rows"
FROM {{ work("changes") }}
GROUP BY sort
