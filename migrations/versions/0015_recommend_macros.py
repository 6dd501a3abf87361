"""No table changes. The macros that recommend are made anew, as are all views after a migration."""

revision = "0015"
down_revision = "0014"


def upgrade(schema: str) -> None:
    pass
