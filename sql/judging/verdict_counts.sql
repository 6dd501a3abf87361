-- A row is a verdict with its number of rules.
SELECT verdict, count(*) AS rules FROM {{ work("verdicts") }} GROUP BY verdict
