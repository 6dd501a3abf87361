"""Types that the revisions share."""

import sqlalchemy as sa

# Sorts and compares byte by byte, as in DuckDB, whatever the database's collation.
TEXT = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
