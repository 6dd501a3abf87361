-- A row is one of these items that no order line holds.
SELECT item, kind
FROM {{ results.table("stored_items") }}
WHERE run_id = {{ run.run_id }} AND item IN ({{ items | join }}) AND kind <> 'product'
