from __future__ import annotations

from typing import Annotated, Any

from typer import Option

from basket.cli import options as shared


def _of(metavar: str, help: str) -> Any:
    return Option(metavar=metavar, help=help)


def segment(
    db: shared.Db,
    table: shared.Table = None,
    query: shared.Query = None,
    where: shared.Where = None,
    basket: shared.Basket = None,
    item: shared.Item = None,
    quantity: shared.Quantity = None,
    price: shared.Price = None,
    amount: shared.Amount = None,
    customer: shared.Customer = None,
    time: shared.Time = None,
    category: Annotated[str | None, _of("COLUMN", "The item's category, for shares of spend.")] = None,
    item_map: shared.ItemMap = None,
    fold_case: shared.FoldCase = False,
    as_of: Annotated[str | None, _of("DATE", "Count recency from this day. Default: the data's last.")] = None,
    id: Annotated[str | None, _of("COLUMN", "The id of a ready table with a row a customer.")] = None,
    features: Annotated[list[str] | None, _of("A,B,C", "The features to cluster on.")] = None,
    nominal: Annotated[list[str] | None, _of("A,B", "Numbers to read as categories. Text always is.")] = None,
    ordinal: Annotated[list[str] | None, _of("A=LOW,HIGH", "A feature and its levels in order. Repeatable.")] = None,
    truth: Annotated[str | None, _of("COLUMN", "Known classes to score the segments against.")] = None,
    scale: Annotated[
        list[str] | None, _of("[A=]SCALE", "auto (default), none, minmax, zscore, robust or log. Repeatable.")
    ] = None,
    weight: Annotated[list[str] | None, _of("A=2", "How much a feature counts; 0 only describes. Repeatable.")] = None,
    nominal_as: Annotated[str | None, _of("HOW", "match (default): a mismatch is 1 apart; or one-hot.")] = None,
    pca: Annotated[float | None, _of("N", "Keep N principal components, or a share of variance below 1.")] = None,
    select_features: Annotated[
        bool, Option("--select-features", help="Search for the features that carry clusters; drop the rest.")
    ] = False,
    method: Annotated[
        str | None, _of("NAME", "kmeans (default), kmedoids, hierarchical, dbscan, gaussian, naive-bayes or fuzzy.")
    ] = None,
    metric: Annotated[
        str | None, _of("NAME", "euclidean (default), manhattan, minkowski, cosine, jaccard or gower.")
    ] = None,
    power: Annotated[float | None, _of("P", "The power of the Minkowski distance.")] = None,
    k: Annotated[int | None, _of("N", "The number of segments. Default: the best of a range.")] = None,
    min_k: Annotated[int | None, _of("N", "The fewest to try. Default: 4 for order lines, else 2.")] = None,
    max_k: Annotated[int | None, _of("N", "The most to try. Default: 8 for order lines, else 10.")] = None,
    choose_by: Annotated[str | None, _of("NAME", "silhouette, or bic (the default for mixtures).")] = None,
    linkage: Annotated[
        str | None, _of("NAME", "ward (default), single, complete, average, centroid or medoid.")
    ] = None,
    height: Annotated[float | None, _of("H", "Cut the merge tree at this height instead of at --k.")] = None,
    eps: Annotated[float | None, _of("R", "DBSCAN's radius, in scaled units. Default: the knee.")] = None,
    min_neighbors: Annotated[int | None, _of("N", "Other points within --eps of a core point. Default: 4.")] = None,
    covariance: Annotated[str | None, _of("NAME", "full (default), tied, diagonal or spherical.")] = None,
    fuzziness: Annotated[float | None, _of("M", "Above 1; higher is softer. Default: 2, or less if need be.")] = None,
    restarts: Annotated[int | None, _of("N", "How many starts to try.")] = None,
    stability: Annotated[int | None, _of("N", "Also score the agreement with N refits on resamples.")] = None,
    seed: Annotated[int | None, _of("N", "Default: 0.")] = None,
    name: shared.NewName = None,
    results: shared.Results = None,
    schema: shared.Schema = "mined",
    stream: shared.Stream = False,
    memory_limit: shared.MemoryLimit = None,
    threads: shared.Threads = None,
) -> None:
    """Segment customers, from order lines or a ready feature table.

    \b
    Example:
      basket segment shop.duckdb --table sales
      basket segment shop.duckdb --table customers --id customer_id --features age,region,spend --k 4
    """
    flags = {flag: value for flag, value in locals().items() if flag != "db"}

    from basket.cli.segment_output import print_segments
    from basket.segments import command as workflow
    from basket.segments.settings import SegmentSettings

    run = workflow.segment(db, SegmentSettings.from_flags(flags))
    print_segments(results or db, schema, run_id=run.run_id)
