"""The two statements that fill a work table, for engines that have to carry them out their own way."""

from __future__ import annotations

import re
from typing import NamedTuple

from basket.db.templates import WORK_PREFIX

_HEAD = re.compile(
    rf"(?P<comment>(?:--.*\n|\n)*)"
    rf"(?:CREATE OR REPLACE TEMP TABLE (?P<new>{WORK_PREFIX}\w+)(?P<numbered> /\* with rowid \*/)? AS"
    rf"|INSERT INTO (?P<old>{WORK_PREFIX}\w+))\s"
)


class Filling(NamedTuple):
    comment: str
    table: str
    appends: bool
    numbered: bool  # whether it needs what all of DuckDB's tables have: a `rowid` that counts from 0 without gaps
    select: str


def as_filling(sql: str) -> Filling | None:
    head = _HEAD.match(sql)
    if head is None:
        return None
    return Filling(
        head["comment"], head["new"] or head["old"], not head["new"], bool(head["numbered"]), sql[head.end() :]
    )
