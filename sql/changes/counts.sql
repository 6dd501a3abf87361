-- A row is a sort of change.
SELECT sort, count(*) AS changes
FROM {{ work("changes") }}
GROUP BY sort
