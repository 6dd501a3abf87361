"""The charts of a segmentation."""

from __future__ import annotations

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

MOST_MERGES = 39


def segment_charts(found: Segmentation) -> dict[str, Figure]:
    charts = {"sizes": sizes(found), "map": customer_map(found)}
    measure = found.run.summary.get("chosen_by")
    if len(scores := [score for score in found.scores if score["measure"] == measure]) > 1:
        charts["k"] = choice_of_k(scores)
    if found.merges:
        charts["dendrogram"] = dendrogram(found.merges)
    if found.k_distances:
        charts["k_distances"] = k_distances(found.k_distances, found.run.summary)
    return charts


def colour(segment: int | None) -> str:
    return GREY if segment is None else COLOURS[(segment - 1) % len(COLOURS)]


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
    names = [wrapped(segment_name(profile["segment"], profile["label"]), 26, 3) for profile in profiles]
    return figure(
        bars,
        height=max(420, 80 + 50 * len(profiles)),
        showlegend=True,
        bargap=0.35,
        xaxis=titled("share of all", tickformat=".0%", range=[0, widest * 1.2]),
        yaxis=named_axis(names, autorange="reversed", showgrid=False, ticklabelstandoff=6),
    )


def customer_map(found: Segmentation) -> Figure:
    traces, numbers = [], []
    for profile in found.profiles:
        segment = profile["segment"]
        points = [point for point in found.points if point["segment"] == segment]
        name = wrapped(segment_name(segment, profile["label"]))
        xs, ys = [point["x"] for point in points], [point["y"] for point in points]
        symbol = "x-open" if segment is None else SYMBOLS[(segment - 1) % len(SYMBOLS)]
        traces.append(
            {
                "type": "scatter",
                "mode": "markers",
                "name": "noise" if segment is None else str(segment),
                "x": xs,
                "y": ys,
                "hovertext": [f"{text(point['id'])}<br>{name}" if "id" in point else name for point in points],
                "hoverinfo": "text",
                "marker": {"color": colour(segment), "symbol": symbol, "size": 5, "opacity": 0.65},
            }
        )
        if points and segment is not None:
            middle = {"x": sorted(xs)[len(xs) // 2], "y": sorted(ys)[len(ys) // 2]}
            numbers.append(
                middle
                | {
                    "text": f"<b>{segment}</b>",
                    "showarrow": False,
                    "bgcolor": "white",
                    "bordercolor": INK,
                    "borderpad": 3,
                }
            )
    return figure(
        traces,
        showlegend=True,
        legend={"itemsizing": "constant"},
        annotations=numbers,
        xaxis=titled("first principal component", showticklabels=False),
        yaxis=titled("second principal component", showticklabels=False),
    )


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
    measure = scores[0]["measure"].replace("_", " ")
    across = titled("number of segments", dtick=1 + len(scores) // 15)
    return figure([line], height=300, margin={"t": 24}, xaxis=across, yaxis=titled(measure))


def dendrogram(merges: list[Row]) -> Figure:
    """The last merges. Each foot stands for a branch, and bears its number of customers."""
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
            "line": {"color": colour(segment), "width": 2},
        }
        for segment, points in sorted(lines.items(), key=lambda line: line[0] or 0)
    ]
    across = named_axis(feet, **titled("customers in the branch"), showgrid=False, tickangle=-90, tickfont={"size": 9})
    return figure(traces, height=300, showlegend=True, xaxis=across, yaxis=titled("distance"))


def k_distances(curve: list[Row], summary: Row) -> Figure:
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
