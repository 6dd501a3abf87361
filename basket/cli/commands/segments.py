"""`basket segment`, `assign` and `segments`."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING, Any

from basket.cli.command import CliSession, Format, command
from basket.cli.output import print_data, print_table, say
from basket.segments.settings import AssignSettings, SegmentSettings, SegmentsSettings

if TYPE_CHECKING:
    from basket.runs.runs import Run


MOST_SEGMENTS = 40
MOST_FEATURES = 6
_MONEY = ("spend", "order_value")
_HEADERS = {
    "recency": "days since\nlast order",
    "frequency": "orders",
    "order_value": "order\nvalue",
    "basket_size": "items an\norder",
    "tenure": "days since\nfirst order",
}


@command
def segment(db: CliSession, settings: SegmentSettings) -> None:
    """Segment customers, from order lines or a ready feature table.

    \b
    Example:
      basket segment shop.duckdb --table sales
      basket segment shop.duckdb --table customers --id customer_id --features age,region,spend --k 4
    """
    print_segments(db, settings.schema, run_id=db.segment(**settings.flags).run_id)


@command
def assign(db: CliSession, settings: AssignSettings) -> None:
    """Place customers in the stored segments, without refitting.

    Without --table or --query, it reads the data of the fit again.

    \b
    Example:
      basket assign shop.duckdb
      basket assign shop.duckdb --name customers --table new_customers
    """
    print_segments(db, settings.schema, run_id=db.assign(**settings.flags).run_id)


@command
def segments(db: CliSession, settings: SegmentsSettings, format: Format = "table") -> None:
    """Show published segments: their profiles, members or scores.

    \b
    Example:
      basket segments shop.duckdb
      basket segments shop.duckdb --show members --format csv
    """
    if (settings.show, format) == ("profiles", "table"):
        print_segments(db, settings.schema, settings.name, settings.run)
    else:
        print_data(db.segments(**settings.flags), format)


def print_segments(db: CliSession, schema: str, name: str | None = None, run_id: int | None = None) -> None:
    from basket.runs.runs import find_run, open_results
    from basket.segments import stored

    with open_results(db.results, schema) as results:
        run = find_run(results, stored.KIND, name, run_id)
        profiles, traits, scores = (
            stored.read(results, run, show).to_pylist() for show in ("profiles", "traits", "scores")
        )
    say(_headline(run, sorted({score["k"] for score in scores})) + "\n")

    order_lines = run.summary["source"] == "order lines"
    features = _shown_features(traits, order_lines)
    medians = {(t["segment"], t["feature"]): t["median"] for t in traits if t["kind"] == "numeric"}
    whole = {f for f in features if (order_lines and f not in _MONEY) or _reads_whole(f, medians)}
    money = any(profile["revenue_share"] is not None for profile in profiles)
    largest = sorted(profiles, key=lambda profile: -profile["size"])[:MOST_SEGMENTS]
    rows = []
    for profile in (profile for profile in profiles if profile in largest):
        centroid = json.loads(profile["centroid"] or "{}")
        typical = [medians.get((profile["segment"], f), centroid.get(f)) for f in features]
        rows.append(
            [profile["segment"], profile["label"], profile["size"], f"{profile['share']:.0%}"]
            + [f"{profile['revenue_share'] or 0:.0%}"] * money
            + [_rounded(value, f in whole) for f, value in zip(features, typical, strict=True)]
        )
    headers = [_HEADERS.get(feature, feature) if order_lines else feature for feature in features]
    print_table(["#", "segment", "customers", "share"] + ["revenue"] * money + headers, rows)
    if len(profiles) > len(rows):
        say(f"\nThese are the {len(rows)} largest of {len(profiles):,}.")
    measures = ", ".join(
        f"{measure.replace('_', ' ')} {value:,.2f}"
        for measure, value in run.summary["scores"].items()
        if measure not in ("sum_of_squares", "point_scatter")
    )
    say("\nFeatures are medians." + (f" Scores: {measures}." if measures else ""))
    say(f"Customers are in {schema}.segments, and profiles in {schema}.segment_profiles and {schema}.segment_traits.")


def _headline(run: Run, ks: list[int]) -> str:
    summary = run.summary
    day = f" as of {summary['as_of']}" if summary.get("as_of") else ""
    start = f'"{run.name}": {summary["customers"]:,} customers in {summary["k"]:,} segments{day}'
    if summary["assigned_from"]:
        return (
            f"{start}, by the model of run {summary['assigned_from']}: "
            f"{summary['new_customers']:,} new, {summary['moved_customers']:,} moved."
        )
    choice = f", the best k from {ks[0]} to {ks[-1]} by {summary['chosen_by']}" if summary["chosen_by"] else ""
    return f"{start} ({summary['method']}{choice})."


def _shown_features(traits: list[dict[str, Any]], order_lines: bool) -> list[str]:
    """The habits of order lines; of a table, the features that tell its segments apart best."""
    from basket.segments.order_features import SHARE

    strength: dict[str, float] = {}
    for trait in traits:
        if not (trait["feature"].startswith(SHARE) if order_lines else trait["weight"] == 0):
            strength[trait["feature"]] = max(strength.get(trait["feature"], 0), abs(trait["contrast"]))
    strongest = sorted(strength, key=lambda feature: -strength[feature])[:MOST_FEATURES]
    return [feature for feature in strength if feature in strongest]


def _reads_whole(feature: str, medians: dict[tuple[int | None, str], float | None]) -> bool:
    return all(median % 1 == 0 or median >= 100 for (_, of), median in medians.items() if of == feature and median)


def _rounded(value: Any, whole: bool) -> Any:
    return round(value) if whole and isinstance(value, float) else value
