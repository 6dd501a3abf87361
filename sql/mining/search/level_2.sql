{% from "db/_encoding.sql" import joined %}
-- A row is a frequent pair, in the form of all later levels. s1 and s2 are the subsets without i1 and without i2.
SELECT
    {{ first_id }} + pair.rowid AS id,
    pair.i1, pair.i2, commoner.id AS s1, rarer.id AS s2,
    pair.count,
    pair.count < least(rarer.count, commoner.count) AS generator,
    CASE WHEN rarer.sort_rank < commoner.sort_rank
        THEN {{ joined("rarer.codes", "commoner.codes") }}
        ELSE {{ joined("commoner.codes", "rarer.codes") }}
    END AS codes,
    CASE WHEN rarer.sort_rank < commoner.sort_rank
        THEN {{ joined("rarer.labels", "commoner.labels") }}
        ELSE {{ joined("commoner.labels", "rarer.labels") }}
    END AS labels,
    CASE WHEN rarer.sort_rank < commoner.sort_rank THEN pair.i2 ELSE pair.i1 END AS last_item,
    greatest(rarer.sort_rank, commoner.sort_rank) AS sort_rank
FROM {{ pairs }} AS pair
JOIN {{ items }} AS rarer ON rarer.i1 = pair.i1
JOIN {{ items }} AS commoner ON commoner.i1 = pair.i2
