-- The one row has the confidence that the {{ rank }} strongest pairs reach, or all pairs if there are fewer.
SELECT min(confidence)
FROM (
    SELECT {{ d.ratio("pair.count", "least(rarer.count, commoner.count)") }} AS confidence
    FROM {{ frequent.table(2) }} AS pair
    JOIN {{ frequent.table(1) }} AS rarer ON rarer.i1 = pair.i1
    JOIN {{ frequent.table(1) }} AS commoner ON commoner.i1 = pair.i2
    ORDER BY confidence DESC
    LIMIT {{ rank }}
) AS strongest
