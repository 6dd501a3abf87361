"""Every engine's needs: views that no session setting changes."""

revision = "0008"
down_revision = "0007"


def upgrade(schema: str) -> None:
    """The views are defined anew."""
