-- The last write of a publish: it switches all views to the new run.
-- The ids are constants, since a subquery would make "the top 20 of a million rules" twenty times slower.
CREATE OR REPLACE MACRO {{ results.table("is_current") }}(run) AS run IN ({{ (run_ids or [0]) | join }})
