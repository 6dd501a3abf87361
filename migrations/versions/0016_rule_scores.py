"""No table changes. The macros that recommend are made anew, with the names of today's templates."""

revision = "0016"
down_revision = "0015"


def upgrade(schema: str) -> None:
    pass
