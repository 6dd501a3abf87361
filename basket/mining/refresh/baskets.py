"""Today's baskets from those of the base: only new and changed ones are read from the lines."""

from __future__ import annotations

from dataclasses import dataclass, replace

from basket.db.database import Column, Database
from basket.db.templates import render, work
from basket.lines.lines import Lines
from basket.mining.baskets import Baskets, account_for_lines, count_items, group_lines, read_codes
from basket.mining.refresh.cache import Contents


@dataclass(frozen=True)
class Delta:
    """A changed basket is both removed and added."""

    added: Baskets
    removed: Baskets

    def sides(self) -> list[tuple[int, Baskets]]:
        """Those that have baskets, each with the sign of its counts."""
        return [(sign, side) for sign, side in ((1, self.added), (-1, self.removed)) if side.count]


def compare_marks(database: Database, base: Contents, marks: int) -> tuple[int, int]:
    """Fill the work table `added_marks`. Returns how many basket keys are added and removed."""
    with database.hinted("joins_as_written"):
        added = database.value(render("mining/refresh/added_marks", base=base.tables["baskets"]))
    return added, base.about["marks"] - (marks - added)


def patch_baskets(
    database: Database, lines: Lines, content: list[Column], base: Contents, *, any_gone: bool
) -> tuple[Baskets, Delta]:
    """Fill the work tables that `read_baskets` fills, but with the item ids of the base."""
    codes = read_codes(database, lines, earlier=base.tables["items"])
    line_count = database.value(render("mining/refresh/added_lines", lines=lines, content=content))
    added_lines = replace(lines, relation=work("added_lines"))
    group_lines(database, added_lines, line_count, work("added_baskets"), all_have_basket=True)
    # Lists stream past the marks; they would be dear to put in a hash table.
    with database.hinted("joins_as_written"):
        database.run(render("mining/refresh/removed", base=base.tables["baskets"], any_gone=any_gone))
        database.run(render("mining/refresh/baskets", base=base.tables["baskets"], lines=lines))
    database.drop(work("added_lines"), work("added_marks"))

    def side(name: str) -> Baskets:
        tables = {"table": work(name, "baskets"), "items": work(name, "items")}
        baskets = Baskets({}, codes.item_ids, False, line_count, {}, lines.hierarchy, **tables)
        return replace(baskets, lengths=count_items(database, baskets)[0])

    delta = Delta(side("added"), side("removed"))
    return account_for_lines(
        database, lines, codes, render("mining/refresh/item_counts", base=base.tables["items"])
    ), delta
