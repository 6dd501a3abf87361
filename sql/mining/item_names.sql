-- A row is one of the commonest items, as many as can be searched for a near name at once.
SELECT code, label FROM {{ work("items") }} ORDER BY count DESC LIMIT 50000
