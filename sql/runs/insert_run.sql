-- Records the run.
INSERT INTO {{ results.table("stored_runs") }} (run_id, kind, name, status, started_at, finished_at, settings, summary)
VALUES (
    {{ [run.run_id, run.kind, run.name, status, run.started_at, run.finished_at] | join }},
    {{ settings }},
    {{ summary }}
)
