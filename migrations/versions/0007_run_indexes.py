"""Lets PostgreSQL read one run without scanning the history. DuckDB skips row groups by itself."""

from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade(schema: str) -> None:
    if op.get_bind().dialect.name == "postgresql":
        for table in ("items", "itemsets", "rules", "partner_rules", "verdicts", "group_rules", "segments"):
            # A run's rows lie together, so a block range index is enough, and costs a publish almost nothing.
            how = {"postgresql_using": "brin", "postgresql_with": {"autosummarize": "on"}}
            op.create_index(f"{table}_by_run", f"stored_{table}", ["run_id"], schema=schema, **how)  # type: ignore[arg-type]
