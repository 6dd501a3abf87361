"""Finds the attributes whose values are customers by another name, so that a report does not show them."""

from __future__ import annotations

from basket.db.database import Database
from basket.db.templates import render
from basket.lines.lines import Lines


def personal_attributes(database: Database, lines: Lines) -> dict[str, bool]:
    """Whether an attribute's values belong to one customer each. It is left out where too few customers are known."""
    personal = {}
    for position, attribute in enumerate(lines.attributes, 1):
        if attribute.column is None:
            personal[attribute.name] = False
        elif lines.roles.customer:
            values = database.row(render("lines/attribute_holders", lines=lines, position=position))
            if 2 * values["with_customers"] > values["in_all"]:
                # Half of a chain's stores may each have seen one known customer, but on few of the lines.
                nearly_all_values = 10 * values["with_one_customer"] > 9 * values["with_customers"]
                personal[attribute.name] = nearly_all_values or 2 * values["one_customer_lines"] > values["known_lines"]
    return personal
