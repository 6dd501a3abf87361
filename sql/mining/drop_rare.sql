-- Drops the itemsets below a raised min count.
DELETE FROM {{ work("level", size) }} WHERE count < {{ min_count }}
