from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Literal

from typer import Option

from basket.cli import options
from basket.cli.output import say, to_json

if TYPE_CHECKING:
    from basket.runs.runs import Run


def evaluate(
    db: options.Db,
    name: Annotated[
        str | None, Option("--name", metavar="NAME", help="Whose settings to test; with --table, a name for the test.")
    ] = None,
    holdout: Annotated[float, Option(metavar="SHARE", help="The share of baskets to test on.")] = 0.2,
    top: Annotated[int, Option(metavar="N", help="A hit is a hidden item among this many recommendations.")] = 10,
    seed: Annotated[int, Option(metavar="N", help="Chooses the hidden items, and a split without a time.")] = 0,
    table: options.Table = None,
    query: options.Query = None,
    where: options.Where = None,
    basket: options.Basket = None,
    item: options.Item = None,
    label: options.Label = None,
    item_map: options.ItemMap = None,
    fold_case: options.FoldCase = False,
    quantity: options.Quantity = None,
    time: options.Time = None,
    min_support: Annotated[float | None, Option(metavar="SHARE", help="Of the baskets that are mined.")] = None,
    min_count: Annotated[int | None, Option(metavar="N", help="The same, as a number of baskets.")] = None,
    min_confidence: Annotated[float | None, Option(metavar="SHARE", help="As in basket mine.")] = None,
    max_length: Annotated[int | None, Option(metavar="N", help="As in basket mine.")] = None,
    max_rhs: Annotated[int | None, Option(metavar="N", help="As in basket mine.")] = None,
    top_k: Annotated[int | None, Option(metavar="N", help="As in basket mine.")] = None,
    lhs: Annotated[list[str] | None, Option(metavar="ITEM", help="As in basket mine.")] = None,
    rhs: Annotated[list[str] | None, Option(metavar="ITEM", help="As in basket mine.")] = None,
    exclude: Annotated[list[str] | None, Option(metavar="ITEM", help="As in basket mine.")] = None,
    hierarchy: Annotated[str | None, Option(metavar="TABLE", help="As in basket mine.")] = None,
    attribute: Annotated[list[str] | None, Option(metavar="COLUMN", help="As in basket mine.")] = None,
    max_itemsets: Annotated[int | None, Option(metavar="N", help="As in basket mine.")] = None,
    results: options.Results = None,
    schema: options.Schema = "mined",
    stream: options.Stream = False,
    memory_limit: options.MemoryLimit = None,
    threads: options.Threads = None,
    show_sql: options.ShowSql = None,
    format: Annotated[Literal["table", "json"], Option(help="How to print.")] = "table",
) -> None:
    """Mine the earlier baskets, and test rules and recommendations on the later ones.

    Without --table or --query, it tests the data and settings of the last basket mine. No rule is replaced.

    \b
    Examples:
      basket evaluate shop.duckdb
      basket evaluate shop.duckdb --table sales --min-support 0.002 --holdout 0.1
    """
    flags = dict(locals())
    from basket.evaluation.command import evaluate
    from basket.evaluation.settings import EvaluateSettings

    del flags["db"], flags["format"]
    run = evaluate(db, EvaluateSettings.from_flags(flags))
    if format == "json":
        say(to_json({"name": run.name, "run_id": run.run_id, **run.summary}))
    else:
        _print_for_people(run)


def _print_for_people(run: Run) -> None:
    found, schema = run.summary, run.settings["schema"]
    how = f"from {found['test_from']} on" if found["split"] == "time" else f"drawn with seed {run.settings['seed']}"
    say(f"Mined {found['baskets']:,} baskets, and tested on {found['test_baskets']:,} others, {how}.")
    say(
        f"\nRules: {found['rules']:,}, in {found['min_count']:,} or more baskets with a confidence of "
        f"{found['min_confidence']:g} or more."
    )
    if tested := found["rules_tested"]:
        held, weaker = found["rules_held"], found["rules_weaker"]
        say(f"  {held:,} of the {tested:,} whose left side came up again hold ({held / tested:.0%}).")
        say(f"  {weaker:,} fell below that confidence, and {tested - held - weaker:,} do no better than chance.")
        say(f"  Their mean confidence went from {found['confidence']:.1%} to {found['test_confidence']:.1%}.")
    if found["carts"]:
        say(f"\nHit rate at {found['top']}, with one item hidden in each of {found['carts']:,} baskets:")
        say(f"  recommendations  {found['hit_rate']:.3f}\n  best-sellers     {found['best_seller_hit_rate']:.3f}")
        if found["gain_margin"] is not None:
            gain = found["hit_rate"] - found["best_seller_hit_rate"]
            say(f"  difference      {gain:+.3f} ± {found['gain_margin']:.3f} (95% interval)")
    else:
        say("\nNo held-out basket has two products, so there is no hit rate.")
    say(f'\nPublished "{run.name}" as run {run.run_id}. See {schema}.evaluations and {schema}.evaluated_rules.')
