-- The rows of profiles.sql where all baskets have one size, so that nothing needs counting.
CREATE OR REPLACE TEMP TABLE {{ work("profiles") }} AS
SELECT key, 0 AS cell, CAST(count AS {{ d.double }}) AS count, CAST({{ size }} AS {{ d.double }}) AS size FROM {{ work("sets") }}
