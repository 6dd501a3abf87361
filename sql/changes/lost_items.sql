{# A row is an item of a lost itemset that must be counted. #}
(SELECT {{ d.unnest }}(ids) AS i1 FROM {{ work("lost") }} WHERE size > 1)
