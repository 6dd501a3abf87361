"""PostgreSQL's words and forms. basket/db/duckdb/dialect.py defines each form."""

from basket.db.dialect import LOG_FACTORIAL, SPACES, Costs, Dialect
from basket.db.quoting import Sql, literal

_TIME_PARTS = {"weekday": "Dy", "month": "Mon", "hour": "HH24"}
_NUMBER = r"'^\s*[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{{1,3}})?\s*$'"


def _literal(value: object) -> Sql:
    # An empty list has no type to go by, and all of ours that can be empty hold text.
    return Sql("CAST(ARRAY[] AS TEXT[])") if value in ([], ()) else literal(value)


POSTGRES = Dialect(
    "postgres",
    {
        "array": lambda *elements: f"ARRAY[{', '.join(map(str, elements))}]",
        "at": "({0})[{1}]",
        "head": "{0}[:{1}]",
        "tail": "{0}[{1}:]",
        "sort": "ARRAY(SELECT unnest({0}) ORDER BY 1)",
        "sort_text": "ARRAY(SELECT unnest({0}) ORDER BY 1)",
        "sort_down": "ARRAY(SELECT element FROM unnest({0}) AS element ORDER BY 1 DESC)",
        "without_nulls": "array_remove({0}, NULL)",
        "replaced": "array_replace({0}, {1}, {2})",
        "has": "({1} = ANY({0}))",
        "sorted_list": "array_agg({0} ORDER BY {0})",
        "list_by": "array_agg({0} ORDER BY {1})",
        "gather": "array_agg(DISTINCT {0} ORDER BY {0})",
        "distinct": "{0}",
        "enumerate": "unnest({0}) AS {1}, generate_series(0, cardinality({0}) - 1) AS {2}",
        "side_by_side": "unnest({0}) AS {2}, unnest({1}) AS {3}",
        "count_up": "generate_series(0, {0} - 1)",
        "bit": "set_bit(CAST(B'0' AS BIT({1})), CAST({0} AS INTEGER), 1)",
        "no_bits": "CAST(B'0' AS BIT({0}))",
        "all_bits": "(~CAST(B'0' AS BIT({0})))",
        "has_bit": "get_bit({0}, {1}) = 1",
        "count_bits": "CAST(bit_count({0}) AS INTEGER)",
        "as_double": "CAST({0} AS FLOAT8)",
        "ratio": "(CAST({0} AS FLOAT8) / ({1}))",
        "about_distinct": "count(DISTINCT {0})",
        "hash": "(hashtextextended(concat_ws(',', {0}), 0) & 9223372036854775807)",
        "wide_hash": "hashint8extended(CAST({0} AS BIGINT), 0)",
        "round": "(round(CAST({0} AS FLOAT8) * 1e{1}) / 1e{1})",
        "exp": "CASE WHEN {0} < -700 THEN 0 ELSE exp({0}) END",
        "log_factorial": lambda n: LOG_FACTORIAL.format(n, n=f"CAST({n} AS FLOAT8)", double="FLOAT8"),
        "nested_sum": (
            "(SELECT 1 + coalesce(sum(exp(greatest(log_term, -700))), 0) FROM ("
            "SELECT sum(ln(CAST(1 AS FLOAT8) * {2})) OVER (ORDER BY j) AS log_term "
            "FROM generate_series(CAST({0} AS BIGINT), CAST({1} AS BIGINT)) AS j) AS terms)"
        ),
        "median": "percentile_cont(0.5) WITHIN GROUP (ORDER BY {0})",
        "exact_text": '(CAST({0} AS TEXT) COLLATE "C")',
        "uncollated": "{0}",
        "float_text": (
            "(CASE WHEN CAST({0} AS TEXT) NOT IN ('NaN', 'Infinity', '-Infinity') "
            'THEN CAST(trim_scale(CAST(CAST({0} AS TEXT) AS NUMERIC)) AS TEXT) END COLLATE "C")'
        ),
        "only_spaces": r"{0} ~ '^[\s\u00a0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]*$'",
        "trim": f"btrim({{0}}, E'{SPACES}')",
        "lower": """replace(lower(replace({0} COLLATE "und-x-icu", 'İ', 'i')) COLLATE "C", 'ς', 'σ')""",
        "read_decimal": (
            f"CASE WHEN {{0}} ~ {_NUMBER} THEN "
            "CASE WHEN abs(CAST({0} AS NUMERIC)) < 1e12 THEN CAST({0} AS NUMERIC(19, 6)) END END"
        ),
        "read_double": f"CASE WHEN {{0}} ~ {_NUMBER} THEN CAST({{0}} AS FLOAT8) END",
        "try_decimal": lambda number, scale: (
            f"CASE WHEN abs({number}) < 1e{18 - scale} THEN CAST({number} AS NUMERIC(19, {scale})) END"
        ),
        "read_timestamp": r"CASE WHEN {0} ~ '^\s*\d{{4}}[-/]\d\d?[-/]\d\d?' THEN CAST({0} AS TIMESTAMP) END",
        "read_instant": "CAST({0} AS TIMESTAMPTZ)",
        "matches": "({0} ~ {1})",
        "from_utc": "timezone({1}, timezone('UTC', {0}))",
        "in_utc": "timezone('UTC', {0})",
        "time_part": lambda time, part: f"(to_char({time}, '{_TIME_PARTS[part]}') COLLATE \"C\")",
        "days_between": "({1} - {0})",
        "optimiser_fence": "OFFSET 0",
        "clustered_by": "ORDER BY {0}",
        # A function that each publish redefined would escape a reader's snapshot.
        "is_current": (
            "{0} = ANY(ARRAY(SELECT max(run_id) FROM stored_runs WHERE status = 'published' GROUP BY kind, name))"
        ),
        "json_doubles": "CAST(ARRAY(SELECT json_array_elements_text({0})) AS FLOAT8[])",
        "without_key": "CAST(CAST({0} AS JSONB) - '{1}' AS JSON)",
        "is_name": "{0} = {1}",
        "names_from": "SET LOCAL search_path = {0};",
        "each": "ARRAY(SELECT {2} FROM unnest({0}) AS {1})",
    },
    words={
        "double": "FLOAT8",
        "text": "TEXT",
        "timestamp": "TIMESTAMP",
        "hash_type": "BIGINT",
        "huge_integer": "NUMERIC",
        "div": "/",
        "materialized": "MATERIALIZED",
        "inlined": "NOT MATERIALIZED",
        "any_value": "min",
        "join": "array_to_string",
        "len": "cardinality",
        "list": "array_agg",
        "split": "string_to_array",
        "starts_with": "starts_with",
        "strpos": "strpos",
        "unnest": "unnest",
        "xor": "int8xor",
    },
    literal=_literal,
    costs=Costs(
        statement=5e6,
        unnest_entry=200,
        hash_occurrence=500,
        array_occurrence=None,
        pair_candidate=2000,
        renumber_entry=1200,
        projected_occurrence=400,
        candidate_row=(400, 10.0),
        parent_row=(200, 4.5),
        global_bit=(350, 8.0),
        projected_bit=(400, 8.0),
        planned_join=(0.3e6, 0),
        masks=None,
        word_choices=(4, 8, 16, 32, 64, 128, 240),  # a longer value would be compressed
        usual_words=128,
    ),
    bit_strings=True,
)
