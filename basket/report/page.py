"""Puts the report together as one HTML file."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from basket import wording
from basket.recommend.votes import Votes
from basket.report import words
from basket.report.facts import facts_of, fading_sentence, fee_names, ruled_out, segment_facts, source_sentence
from basket.report.next_steps import next_steps
from basket.report.pairing import find_riders
from basket.report.payload import as_json, packed, payload, top_rules
from basket.report.privacy.screening import Screened
from basket.report.privacy.settings import HIDDEN
from basket.report.profiles import description_lines, description_table, profile_table
from basket.report.ranges import largest_ranges
from basket.report.settings import ReportSettings
from basket.report.shell_commands import Commands, is_apart
from basket.runs.summaries import spend_measure, was_judged

SCRIPTS: tuple[str, ...] = ("dom", "charts", "picker", "table", "csv", "address")
SCRIPTS += ("item", "top_rules", "rule_table", "next", "changes", "cart", "segments", "main")


@dataclass(frozen=True)
class Content:
    title: str
    shown: Screened
    votes: Votes | None  # only numbers, so they need no screening
    names: dict[str, list[str]]  # of all results, by kind of run
    commands: Commands
    settings: ReportSettings
    most_items: int


def page(content: Content) -> str:
    from plotly.offline import get_plotlyjs

    mined, votes, found = content.shown.mined, content.votes, content.shown.segments
    data, numbers = payload(mined, votes, found, content.most_items)
    ranges, riders = (largest_ranges(mined), find_riders(mined)) if mined else ([], [])
    has_charts = bool(found or (mined and mined.items))
    return (
        templates()
        .get_template("page.html")
        .render(
            title=content.title,
            mined=mined,
            mined_facts=mined and facts_of(mined.run),
            top=mined and top_rules(mined),
            steps=next_steps(mined, ranges, riders, found),
            ranges=ranges,
            riders=riders,
            reading=content.shown.reading,
            command=content.commands,
            review_name=content.settings.review,
            segments=found,
            segment_facts=found and segment_facts(found),
            segment_charts=found and data["segments"]["charts"],
            names=content.names,
            shows_ids=content.settings.customer_ids,
            shows_values=content.settings.show_values,
            left_out=content.shown.left_out,
            style=_asset("report.css"),
            data=packed(as_json(data)),
            numbers=packed(numbers),
            plotly=packed(get_plotlyjs().encode()) if has_charts else None,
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
        hidden=HIDDEN,
        profile_table=profile_table,
        description_table=description_table,
        fee_names=fee_names,
        fading_sentence=fading_sentence,
        spend_measure=spend_measure,
        ruled_out=ruled_out,
        source_sentence=source_sentence,
        description_lines=description_lines,
    )
    environment.filters["is_apart"] = is_apart
    environment.filters["n"] = "{:,}".format
    return environment


def _asset(name: str) -> Markup:
    return Markup(files("basket.report").joinpath("assets", name).read_text("utf-8"))
