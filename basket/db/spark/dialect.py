"""Spark's words and forms. basket/db/duckdb/dialect.py defines each form."""

from datetime import datetime

from basket.db.dialect import LOG_FACTORIAL, SPACES, Costs, Dialect
from basket.db.quoting import Sql, literal

_TIME_PARTS = {"weekday": "EEE", "month": "MMM", "hour": "HH"}


def _quote(*parts: str) -> Sql:
    return Sql(".".join("`" + part.replace("`", "``") + "`" for part in parts))


def _literal(value: object) -> Sql:
    match value:
        case str() if not hasattr(value, "__html__"):
            # Spark would also replace ${name} inside a string.
            return Sql("'" + value.replace("\\", "\\\\").replace("'", "\\'").replace("${", "$\\u007B") + "'")
        case float():
            return Sql(f"CAST('{value!r}' AS DOUBLE)")
        case datetime():
            return Sql(f"TIMESTAMP_NTZ '{value.isoformat(sep=' ')}'")
        case list() | tuple():
            return Sql(f"array({', '.join(map(_literal, value))})")
    return literal(value)


SPARK = Dialect(
    "spark",
    {
        "array": lambda *elements: f"array({', '.join(map(str, elements))})",
        "at": "try_element_at({0}, CAST({1} AS INTEGER))",
        "head": "slice({0}, 1, CAST({1} AS INTEGER))",
        "tail": "slice({0}, CAST({1} AS INTEGER), size({0}))",
        "sort": "sort_array({0})",
        "sort_text": "sort_array({0})",
        "sort_down": "sort_array({0}, FALSE)",
        "without_nulls": "array_compact({0})",
        "replaced": "transform({0}, element -> CASE WHEN element = {1} THEN {2} ELSE element END)",
        "has": "array_contains({0}, {1})",
        "sorted_list": "sort_array(collect_list({0}))",
        "list_by": "sort_array(collect_list(named_struct('key', {1}, 'element', {0}))).element",
        "gather": "sort_array(collect_list({0}))",
        "distinct": "array_distinct({0})",
        "enumerate": "posexplode({0}) AS ({2}, {1})",
        "side_by_side": "inline(arrays_zip({0}, {1})) AS ({2}, {3})",
        "count_up": "explode(sequence(CAST(0 AS BIGINT), {0} - 1))",
        "bit": "shiftleft(CAST(1 AS BIGINT), CAST({0} AS INTEGER))",
        "no_bits": "CAST(0 AS BIGINT)",
        "all_bits": "CAST(-1 AS BIGINT)",
        "has_bit": "bit_get({0}, {1}) = 1",
        "count_bits": "bit_count({0})",
        "as_double": "CAST({0} AS DOUBLE)",
        "ratio": "(CAST({0} AS DOUBLE) / ({1}))",
        "about_distinct": "approx_count_distinct({0})",
        "hash": "(xxhash64({0}) & 9223372036854775807)",
        "wide_hash": "xxhash64(CAST({0} AS BIGINT))",
        "round": "round(CAST({0} AS DOUBLE), {1})",
        "exp": "exp({0})",
        "log_factorial": lambda n: LOG_FACTORIAL.format(n, n=f"CAST({n} AS DOUBLE)", double="DOUBLE"),
        "nested_sum": (
            "CASE WHEN {1} < {0} THEN 1D ELSE aggregate(sequence({1}, {0}, -1), 1D, (sum, j) -> 1 + sum * {2}) END"
        ),
        "median": "median({0})",
        "exact_text": "collate(CAST({0} AS STRING), 'UTF8_BINARY')",
        "uncollated": "{0}",
        "float_text": (
            "CASE WHEN {0} = floor(try_cast({0} AS DECIMAL(38, 6))) THEN CAST(CAST({0} AS DECIMAL(38, 0)) AS STRING) "
            "WHEN {0} - {0} = 0 THEN CAST({0} AS STRING) END"
        ),
        "only_spaces": r"{0} RLIKE r'\A[\s\p{{Z}}]*\z'",
        "trim": f"btrim({{0}}, '{SPACES}')",
        "lower": "replace(lower(replace({0}, 'İ', 'i')), 'ς', 'σ')",
        "read_decimal": "try_cast({0} AS DECIMAL(18, 6))",
        "read_double": "try_cast({0} AS DOUBLE)",
        "try_decimal": "try_cast({0} AS DECIMAL(18, {1}))",
        "read_timestamp": "try_cast(replace({0}, '/', '-') AS TIMESTAMP_NTZ)",
        "read_instant": "try_cast({0} AS TIMESTAMP)",
        "matches": "({0} RLIKE {1})",
        "from_utc": "convert_timezone('UTC', {1}, {0})",
        "in_utc": "timestampadd(SECOND, unix_seconds({0}), TIMESTAMP_NTZ '1970-01-01 00:00:00')",
        "time_part": lambda time, part: f"date_format({time}, '{_TIME_PARTS[part]}')",
        "days_between": "datediff({1}, {0})",
        "optimiser_fence": "",
        "clustered_by": "",
    },
    words={
        "double": "DOUBLE",
        "text": "STRING",
        "timestamp": "TIMESTAMP_NTZ",
        "hash_type": "BIGINT",
        "huge_integer": "DECIMAL(38, 0)",
        "div": "DIV",
        "materialized": "",
        "inlined": "",
        "any_value": "any_value",
        "join": "array_join",
        "len": "size",
        "list": "collect_list",
        "split": "split",
        "starts_with": "startswith",
        "strpos": "instr",
        "unnest": "explode",
        "xor": "`^`",
    },
    quote=_quote,
    literal=_literal,
    costs=Costs(
        statement=600e6,
        unnest_entry=60,
        hash_occurrence=250,
        array_occurrence=None,
        pair_candidate=1500,
        renumber_entry=1500,
        projected_occurrence=50,
        candidate_row=(150, 4.0),
        parent_row=(250, 8.0),
        global_bit=(150, 12.0),
        projected_bit=(250, 12.0),
        planned_join=(100e6, 10e6),
        masks=None,
        word_choices=(2, 4, 8, 16, 32),
    ),
)
