{% from "mining/_focus.sql" import named %}
-- A row is an item that --exclude keeps out of the rules, and so out of the best-sellers too.
CREATE OR REPLACE TEMP TABLE {{ work("excluded_items") }} AS
SELECT code AS item FROM {{ work("items") }} WHERE {{ named("id", "exclude") }}
