"""Keeps each product's strongest partners, so that products below a proposed support get recommendations too."""

from __future__ import annotations

from typing import TYPE_CHECKING

from basket.db.templates import Query, all_rows, render
from basket.runs.findings import Findings

if TYPE_CHECKING:
    from basket.mining.mine import Mined

PARTNERS = 20


def find_partners(mined: Mined, name: str) -> Findings:
    """What recommending needs beside the rules."""
    search, settings = mined.search, mined.search.settings
    tables: dict[str, Query] = {}
    if settings.exclude:
        tables["stored_excluded_items"] = render("recommend/listed:excluded_items", search=search)
    # A proposed support starts low and is raised, so the pairs are counted already. The user's own limits stand.
    if settings.proposes_support and not (settings.lhs or settings.rhs) and search.pairs:
        values = {"confidence": mined.confidence, "least_confidence": settings.min_confidence is not None}
        partners = render("recommend/partner_rules", name=name, search=search, most=PARTNERS, **values)
        tables["stored_partner_rules"] = all_rows(search.database.materialize(partners))
    return Findings(tables=tables)
