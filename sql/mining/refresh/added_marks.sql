-- A row is the key of a basket that is new or has changed since the base.
CREATE OR REPLACE TEMP TABLE {{ work("added_marks") }} AS
SELECT today.* EXCLUDE (mark)
FROM {{ work("marks") }} AS today
ANTI JOIN {{ base }} AS base USING (mark)
