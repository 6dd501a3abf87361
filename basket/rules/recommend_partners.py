"""Keeps each product's strongest partners, so that products below a proposed support get recommendations too."""

from __future__ import annotations

from typing import TYPE_CHECKING

from basket.db.quoting import Sql
from basket.db.templates import render, work

if TYPE_CHECKING:
    from basket.mining.mine import Mined

PARTNERS = 20


def partner_tables(mined: Mined, name: str) -> dict[str, Sql]:
    """The results table to publish with the run. Call it straight after mining.

    A proposed support starts low and is raised, so the pairs are counted already. Thresholds of the user's own are
    never undercut.
    """
    search, settings = mined.search, mined.search.settings
    if not settings.proposes_support or len(search.levels) < 2:
        return {}
    search.database.run(
        render(
            "recommend/partner_rules",
            most=PARTNERS,
            baskets=search.baskets.count,
            min_count=search.min_count,
            confidence=mined.confidence,
            least_confidence=settings.min_confidence is not None,
        )
    )
    return {"stored_partner_rules": render("recommend/named_rows", name=name, table=work("partner_rules"))}
