"""Keeps each product's strongest partners, so that products below a proposed support get recommendations too."""

from __future__ import annotations

from typing import TYPE_CHECKING

from basket.db.templates import Query, all_rows, render, work

if TYPE_CHECKING:
    from basket.mining.mine import Mined

PARTNERS = 20


def partner_tables(mined: Mined, name: str) -> dict[str, Query]:
    """The results tables that recommending needs beside the rules. Call it straight after mining."""
    search, settings = mined.search, mined.search.settings
    tables: dict[str, Query] = {}
    if settings.exclude:
        search.database.run(render("recommend/excluded_items"))
        tables["stored_excluded_items"] = all_rows(work("excluded_items"))
    # A proposed support starts low and is raised, so the pairs are counted already. The user's own limits stand.
    if settings.proposes_support and not (settings.lhs or settings.rhs) and len(search.levels) > 1:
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
        tables["stored_partner_rules"] = render("recommend/named_rows", name=name, table=work("partner_rules"))
    return tables
