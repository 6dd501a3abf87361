"""Partners, repurchases and what is bought next."""

revision = "0013"
down_revision = "0012"


def upgrade(schema: str) -> None:
    """The views are defined anew."""
