"""Puts the report together as one HTML file."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from basket.report import words
from basket.report.cart import Votes
from basket.report.facts import facts_of, ruled_out, table_of_lines
from basket.report.next_steps import next_steps
from basket.report.payload import packed, payload, top_rules
from basket.report.profiles import description_lines, profile_rows, score_bands
from basket.report.rules import MinedRules
from basket.report.segment_charts import colour
from basket.report.segments import Segmentation

SCRIPTS: tuple[str, ...] = ("dom", "charts", "picker", "table", "csv", "address")
SCRIPTS += ("item", "top_rules", "rule_table", "next", "changes", "cart", "segments", "main")


@dataclass(frozen=True)
class Content:
    title: str
    mined: MinedRules | None
    votes: Votes | None
    segments: Segmentation | None
    names: dict[str, list[str]]  # of all results, by kind of run
    shows_ids: bool
    most_items: int


def page(content: Content) -> str:
    from plotly.offline import get_plotlyjs

    mined, found = content.mined, content.segments
    data = payload(mined, content.votes, found, content.most_items)
    has_charts = bool(found or (mined and mined.items))
    return (
        templates()
        .get_template("page.html")
        .render(
            title=content.title,
            mined=mined,
            mined_facts=mined and facts_of(mined.run, shows_ids=content.shows_ids),
            top=mined and top_rules(mined),
            steps=next_steps(mined, found),
            votes=content.votes,
            segments=found,
            segment_facts=found and facts_of(found.run, shows_ids=content.shows_ids),
            segment_charts=found and data["segments"]["charts"],
            profile_rows=found and profile_rows(found),
            names=content.names,
            shows_ids=content.shows_ids,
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
