"""Puts the report together as one HTML file."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from basket import wording
from basket.report import words
from basket.report.facts import facts_of, ruled_out, table_of_lines
from basket.report.next_steps import next_steps
from basket.report.payload import packed, payload, top_rules
from basket.report.privacy.screening import Screened
from basket.report.profiles import description_lines, profile_rows, score_bands
from basket.report.segment_charts import colour
from basket.runs.summaries import was_judged

SCRIPTS: tuple[str, ...] = ("dom", "charts", "picker", "table", "csv", "address")
SCRIPTS += ("item", "top_rules", "rule_table", "next", "changes", "cart", "segments", "main")


@dataclass(frozen=True)
class Content:
    title: str
    shown: Screened
    names: dict[str, list[str]]  # of all results, by kind of run
    shows_ids: bool
    shows_values: Sequence[str]  # the columns that the user allowed
    most_items: int


def page(content: Content) -> str:
    from plotly.offline import get_plotlyjs

    mined, votes, found = content.shown.mined, content.shown.votes, content.shown.segments
    data = payload(mined, votes, found, content.most_items)
    has_charts = bool(found or (mined and mined.items))
    return (
        templates()
        .get_template("page.html")
        .render(
            title=content.title,
            mined=mined,
            mined_facts=mined and facts_of(mined.run),
            top=mined and top_rules(mined),
            steps=next_steps(mined, found),
            votes=votes,
            segments=found,
            segment_facts=found and facts_of(found.run),
            segment_charts=found and data["segments"]["charts"],
            profile_rows=found and profile_rows(found),
            names=content.names,
            shows_ids=content.shows_ids,
            shows_values=content.shows_values,
            left_out=content.shown.left_out,
            style=_asset("report.css"),
            data=packed(data),
            plotly=Markup(get_plotlyjs()) if has_charts else None,
            scripts=[_asset(f"{name}.js") for name in SCRIPTS],
        )
    )


@cache
def templates() -> Environment:
    environment = Environment(
        loader=PackageLoader("basket.report", "assets"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(
        words=words,
        wording=wording,
        was_judged=was_judged,
        colour=colour,
        ruled_out=ruled_out,
        table_of_lines=table_of_lines,
        score_bands=score_bands,
        description_lines=description_lines,
    )
    environment.filters["n"] = "{:,}".format
    return environment


def _asset(name: str) -> Markup:
    return Markup(files("basket.report").joinpath("assets", name).read_text("utf-8"))
