-- The one row counts the items that a rule could hold, whichever of them the search has passed over.
SELECT count(*) FROM {{ items }} WHERE count >= {{ min_count }}
