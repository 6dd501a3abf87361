"""`basket groups`."""

from __future__ import annotations

from basket.cli.command import CliSession, Format, printed_rows
from basket.cli.commands.judging import print_rules
from basket.cli.views import print_view
from basket.groups.settings import GroupsSettings
from basket.wording import no_rule_differs


def groups(db: CliSession, settings: GroupsSettings, format: Format = "table") -> None:
    """Show how rules differ between the groups of basket mine --by.

    \b
    Examples:
      basket mine shop.duckdb --table sales --by store
      basket groups shop.duckdb
      basket groups shop.duckdb --show rules --group Leeds
    """
    from basket.runs.reading import measure_name

    found = db.groups(**printed_rows(settings, format))
    if settings.show == "rules":
        print_rules(found, format, [measure_name(settings.sort)] if settings.sort else [])
        return
    columns = ["group_label", "lhs_labels", "rhs_labels", "count", "confidence", "other_confidence", "evidence"]
    print_view(found, format, columns, no_rule_differs("groups"))
