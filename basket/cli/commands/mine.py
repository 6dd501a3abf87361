from __future__ import annotations

from typing import Annotated, Literal

from typer import Option

from basket.cli import options
from basket.cli.mined import print_summary


def mine(
    db: options.Db,
    table: options.Table = None,
    query: options.Query = None,
    where: options.Where = None,
    basket: options.Basket = None,
    item: options.Item = None,
    label: options.Label = None,
    item_map: options.ItemMap = None,
    fold_case: options.FoldCase = False,
    quantity: options.Quantity = None,
    price: options.Price = None,
    amount: options.Amount = None,
    customer: options.Customer = None,
    time: options.Time = None,
    min_support: Annotated[
        float | None, Option(metavar="SHARE", help="The least share of baskets. Default: proposed from the data.")
    ] = None,
    min_count: Annotated[int | None, Option(metavar="N", help="The same, as a number of baskets.")] = None,
    min_confidence: Annotated[float | None, Option(metavar="SHARE", help="Default: 0.25.")] = None,
    max_length: Annotated[int | None, Option(metavar="N", help="The most items in a rule. Default: no cap.")] = None,
    max_rhs: Annotated[int, Option(metavar="N", help="The most items on a rule's right side.")] = 1,
    top_k: Annotated[int | None, Option(metavar="N", help="Find the N commonest rules; no support is needed.")] = None,
    lhs: Annotated[
        list[str] | None, Option(metavar="ITEM", help="Only these items or categories on the left. Repeatable.")
    ] = None,
    rhs: Annotated[
        list[str] | None, Option(metavar="ITEM", help="Only these items or categories on the right. Repeatable.")
    ] = None,
    exclude: Annotated[
        list[str] | None, Option(metavar="ITEM", help="Keep this item or category out of all rules. Repeatable.")
    ] = None,
    hierarchy: Annotated[
        str | None, Option(metavar="TABLE", help="A table of item codes and their categories, narrowest first.")
    ] = None,
    attribute: Annotated[
        list[str] | None,
        Option(
            metavar="COLUMN", help="Count a basket's value as an item: a column, weekday, month or hour. Repeatable."
        ),
    ] = None,
    max_itemsets: Annotated[
        int | None, Option(metavar="N", help="Refuse a search that would find more. Default: 10 million.")
    ] = None,
    significance: Annotated[
        float | None, Option(metavar="SHARE", help="The chance of any false rule on the short list. Default: 0.05.")
    ] = None,
    examine: Annotated[
        Literal["promising", "all", "none"],
        Option(help="Which rules get a verdict, an adjusted lift and their revenue."),
    ] = "promising",
    substitutes: Annotated[
        bool, Option("--substitutes", help="Also find popular pairs that are seldom bought together.")
    ] = False,
    popular_items: Annotated[
        int | None, Option(metavar="N", help="How many best-sellers --substitutes compares. Default: 200.")
    ] = None,
    by: Annotated[
        str | None, Option(metavar="COLUMN", help='Also mine each group: by a column, "segment" or "segment:NAME".')
    ] = None,
    group_min_count: Annotated[
        int | None, Option(metavar="N", help="The least count of a rule in a group, however small the group.")
    ] = None,
    refresh: Annotated[
        bool, Option("--refresh", help="Reuse the work of the last --refresh run. The results equal a full run's.")
    ] = False,
    name: options.NewName = None,
    results: options.Results = None,
    schema: options.Schema = "mined",
    stream: options.Stream = False,
    memory_limit: options.MemoryLimit = None,
    threads: options.Threads = None,
    show_sql: options.ShowSql = None,
) -> None:
    """Mine association rules from a table of order lines.

    Columns with conventional names (order_id, sku, quantity) are found without their flags. Pass "none" to ignore one.

    \b
    Examples:
      basket mine shop.duckdb --table sales
      basket mine shop.duckdb --table sales --basket store --basket receipt --item sku \\
        --min-support 0.005 --min-confidence 0.5
    """
    flags = dict(locals())
    from basket.judging.settings import JudgeSettings
    from basket.mine import mine

    print_summary(mine(flags.pop("db"), JudgeSettings.from_flags(flags)))
