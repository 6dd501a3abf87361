"""The charts of a segmentation."""

from __future__ import annotations

import math
from itertools import groupby
from operator import itemgetter
from statistics import median

from basket.report.figures import (
    BLUE,
    COLOURS,
    GREY,
    INK,
    ORANGE,
    SYMBOLS,
    Figure,
    figure,
    named_axis,
    text,
    titled,
    wrapped,
)
from basket.report.segments import Segmentation
from basket.report.words import Row, percent, segment_name
from basket.runs.summaries import SegmentSummary
from basket.wording import counted

MOST_MERGES = 39
MOST_IDS = 30  # in a dot's tooltip
SMALLEST_DOT, LARGEST_DOT = 5.5, 44  # pixels across


def segment_charts(found: Segmentation) -> dict[str, Figure]:
    charts = {"sizes": sizes(found), "map": customer_map(found)}
    measure = found.run.summary.get("chosen_by")
    if len(scores := [score for score in found.scores if score["measure"] == measure]) > 1:
        charts["k"] = choice_of_k(scores)
    if found.merges:
        charts["dendrogram"] = dendrogram(found)
    if found.k_distances:
        charts["k_distances"] = k_distances(found.k_distances, found.run.summary)
    return charts


def colour(found: Segmentation, segment: int | None) -> str:
    """By position, as the numbers of refitted segments have gaps."""
    return COLOURS[found.numbers.index(segment) % len(COLOURS)] if segment in found.numbers else INK


def sizes(found: Segmentation) -> Figure:
    profiles = found.profiles
    bars = [
        {
            "type": "bar",
            "orientation": "h",
            "name": name,
            "x": [profile[share] or 0 for profile in profiles],
            "y": list(range(len(profiles))),
            "text": [percent(profile[share] or 0) for profile in profiles],
            "textposition": "outside",
            "cliponaxis": False,
            "hoverinfo": "skip",
            "marker": {"color": shade},
        }
        for name, share, shade in (("customers", "share", GREY), ("revenue", "revenue_share", INK))
        if any(profile[share] is not None for profile in profiles)
    ]
    widest = max((profile[share] or 0 for profile in profiles for share in ("share", "revenue_share")), default=1)
    names = [wrapped(segment_name(profile["segment"], profile["label"]), 26, 4) for profile in profiles]
    return figure(
        bars,
        height=max(420, 80 + 52 * len(profiles)),
        showlegend=True,
        bargap=0.35,
        xaxis=titled(
            "share of all", tickformat=".0%", range=[0, widest * 1.2], **({"dtick": 0.25} if widest > 0.8 else {})
        ),
        yaxis=named_axis(names, autorange="reversed", showgrid=False, ticklabelstandoff=6),
    )


def customer_map(found: Segmentation) -> Figure:
    """One dot for the customers of a segment who lie on one spot, with an area that grows with their number."""
    fullest = max((point["customers"] for point in found.points), default=1)
    traces, numbers = [], []
    for position, profile in enumerate(found.profiles):
        segment, name = profile["segment"], wrapped(segment_name(profile["segment"], profile["label"]))
        points = [point for point in found.points if point["segment"] == segment]
        spots = [list(alike) for _, alike in groupby(points, itemgetter("x", "y"))]
        sizes = [_dot_size(spot[0]["customers"], fullest) for spot in spots]
        marker: Row = {"color": colour(found, segment), "size": sizes, "line": {"width": 0}}
        if segment is None:
            marker |= {"symbol": "x-open", "opacity": 1, "line": {"width": 1}}
        else:
            marker |= {"symbol": SYMBOLS[position % len(SYMBOLS)], "opacity": 0.65}
        traces.append(
            {
                "type": "scatter",
                "mode": "markers",
                "name": "no segment (noise)" if segment is None else str(segment),
                "x": [spot[0]["x"] for spot in spots],
                "y": [spot[0]["y"] for spot in spots],
                "hovertext": [f"{_who(spot)}<br>{name}" for spot in spots],
                "hoverinfo": "text",
                "marker": marker,
            }
        )
        if points and segment is not None:
            numbers.append(_number_beside(segment, points, fullest))
    return figure(
        traces,
        showlegend=True,
        legend={"itemsizing": "constant"},
        annotations=numbers,
        xaxis=titled("first principal component", showticklabels=False),
        yaxis=titled("second principal component", showticklabels=False),
    )


def _dot_size(customers: int, fullest: int) -> float:
    """Areas are in proportion, but that the smallest dots stay visible."""
    return round(max(SMALLEST_DOT, min(SMALLEST_DOT, LARGEST_DOT / math.sqrt(fullest)) * math.sqrt(customers)), 1)


def _who(spot: list[Row]) -> str:
    customers = spot[0]["customers"]
    ids = [text(point["id"]) for point in spot[:MOST_IDS] if "id" in point]
    ids += ["…"] * (0 < len(ids) < customers)
    return "<br>".join([counted(customers, "customer"), *(", ".join(ids[at : at + 3]) for at in range(0, len(ids), 3))])


def _number_beside(segment: int, points: list[Row], fullest: int) -> Row:
    """It points at the segment's middle dot from outside it, so that it does not hide the dot."""
    x, y = (median(point[axis] for point in points) for axis in "xy")
    middle = min(points, key=lambda point: math.hypot(point["x"] - x, point["y"] - y))
    radius = _dot_size(middle["customers"], fullest) * 0.7
    arrow = {"ax": 0, "ay": -round(radius + 18), "standoff": round(radius), "arrowhead": 0, "arrowwidth": 1}
    box = {"bgcolor": "white", "bordercolor": INK, "borderpad": 2}
    return {"x": middle["x"], "y": middle["y"], "text": f"<b>{segment}</b>", **arrow, **box}


def choice_of_k(scores: list[Row]) -> Figure:
    chosen = [score["chosen"] for score in scores]
    line = {
        "type": "scatter",
        "mode": "lines+markers+text",
        "x": [score["k"] for score in scores],
        "y": [score["value"] for score in scores],
        "text": ["chosen" if best else "" for best in chosen],
        "textposition": "top center",
        "cliponaxis": False,
        "hoverinfo": "x+y",
        "line": {"color": BLUE},
        "marker": {
            "size": [14 if best else 7 for best in chosen],
            "color": [ORANGE if best else BLUE for best in chosen],
            "opacity": 1,
        },
    }
    measure = scores[0]["measure"]
    better = "BIC: lower is better" if measure == "bic" else f"{measure.replace('_', ' ')}: higher is better"
    across = titled("number of segments", dtick=1 + len(scores) // 15)
    return figure([line], height=300, margin={"t": 24}, xaxis=across, yaxis=titled(better))


def dendrogram(found: Segmentation) -> Figure:
    """The last merges. Each foot stands for a branch, and bears its number of customers."""
    merges = found.merges
    every = {merge["node"]: merge for merge in merges}
    shown = {merge["node"] for merge in merges[-MOST_MERGES:]}
    feet: list[str] = []
    lines: dict[int | None, list[tuple[float | None, float | None]]] = {}

    def draw(node: int, above: Row | None = None, beside: int = 0) -> tuple[float, float]:
        if node not in shown:
            size = every[node]["size"] if node in every else None
            if size is None and above is not None and beside in every:
                size = above["size"] - every[beside]["size"]
            feet.append("" if size is None else f"{size:,}")
            return len(feet) - 1, 0
        merge = every[node]
        left, right, height = merge["left_node"], merge["right_node"], merge["height"]
        (x0, y0), (x1, y1) = draw(left, merge, right), draw(right, merge, left)
        lines.setdefault(merge["segment"], []).extend([(x0, y0), (x0, height), (x1, height), (x1, y1), (None, None)])
        return (x0 + x1) / 2, height

    draw(merges[-1]["node"])
    traces = [
        {
            "type": "scatter",
            "mode": "lines",
            "name": "above the cut" if segment is None else str(segment),
            "x": [x for x, _ in points],
            "y": [y for _, y in points],
            "hoverinfo": "name+y",
            "line": {"color": GREY if segment is None else colour(found, segment), "width": 2},
        }
        for segment, points in sorted(lines.items(), key=lambda line: line[0] or 0)
    ]
    across = named_axis(feet, **titled("customers in the branch"), showgrid=False, tickangle=-90, tickfont={"size": 9})
    return figure(traces, height=300, showlegend=True, xaxis=across, yaxis=titled("distance"))


def k_distances(curve: list[Row], summary: SegmentSummary) -> Figure:
    ranks, eps = [point["rank"] for point in curve], summary["eps"]
    traces = [
        {"x": ranks, "y": [point["distance"] for point in curve], "name": "customers", "line": {"color": BLUE}},
        {
            "x": [min(ranks), max(ranks)],
            "y": [eps, eps],
            "name": f"eps = {eps:.3g}",
            "line": {"color": ORANGE, "dash": "dash"},
        },
    ]
    return figure(
        [{"type": "scatter", "mode": "lines", "hoverinfo": "x+y", **trace} for trace in traces],
        height=300,
        showlegend=True,
        xaxis=titled("customers, from the most crowded"),
        yaxis=titled(f"distance to neighbour {summary['min_neighbors']}"),
    )
