"""DuckDB's forms and words. The comments here define each for all engines."""

from basket.db.dialect import Dialect

_TIME_PARTS = {"weekday": "%a", "month": "%b", "hour": "%H"}

DUCKDB = Dialect(
    "duckdb",
    {
        # Lists. Positions count from 1.
        "array": lambda *elements: f"[{', '.join(map(str, elements))}]",
        "at": "({0})[{1}]",  # NULL past the end
        "head": "{0}[:{1}]",
        "tail": "{0}[{1}:]",
        "sort": "list_sort({0})",
        # Byte by byte, for views, where a plain sort would follow the reader's collation.
        "sort_text": (
            "list_transform(list_sort(list_transform({0}, lambda text: encode(text)), 'ASC', 'NULLS LAST'), "
            "lambda bytes: decode(bytes))"
        ),
        "sort_down": "list_reverse_sort({0})",
        "without_nulls": "list_filter({0}, lambda element: element IS NOT NULL)",
        "replaced": "list_transform({0}, lambda element: CASE WHEN element = {1} THEN {2} ELSE element END)",
        "has": "list_contains({0}, {1})",
        "sorted_list": "list_sort(list({0}))",
        "list_by": "list({0} ORDER BY {1} ASC)",
        # An aggregate, and a function of its result: together they give the distinct values in order.
        "gather": "list_sort(list({0}))",
        "distinct": "list_filter({0}, lambda element, place: element IS DISTINCT FROM {0}[place + 1])",
        # Two columns, and a row for each element: the element, and how many precede it.
        "enumerate": "unnest({0}) AS {1}, unnest(range(len({0}))) AS {2}",
        # Two columns, and a row for each position of two lists of one length.
        "side_by_side": "unnest({0}) AS {2}, unnest({1}) AS {3}",
        "count_up": "unnest(range({0}))",  # a row for each number from 0 to below this
        # Bitmaps. The last argument of the first three is a column's width.
        "bit": "(CAST(1 AS BIGINT) << ({0}))",
        "no_bits": "0",
        "all_bits": "(-1)",
        "has_bit": "({0} >> {1}) & 1 = 1",
        "count_bits": "CAST(bit_count({0}) AS REAL)",  # floats add without a check for overflow, and are exact here
        # Numbers.
        "as_double": "CAST({0} AS DOUBLE)",
        "ratio": "(CAST({0} AS DOUBLE) / ({1}))",
        "about_distinct": "approx_count_distinct({0})",
        "hash": "hash({0})",  # of one or more values; not below 0
        "wide_hash": "hash(CAST({0} AS INTEGER))",  # all 64 bits
        "round": "round({0}, {1})",
        "exp": "exp({0})",  # 0 or nearly, where it would underflow
        "log_factorial": "lgamma({0} + 1)",
        # 1 + r(a) + r(a) r(a + 1) + ..., for j from a to b in the expression r.
        # Given an initial value, the list_reduce of DuckDB 1.4 mixes up the columns of different rows.
        "nested_sum": (
            "list_reduce(list_prepend(CAST(1 AS DOUBLE), range({1}, {0} - 1, -1)), lambda sum, j: 1 + sum * {2})"
        ),
        "median": "median({0})",
        # Users' values.
        "exact_text": 'CAST({0} AS TEXT) COLLATE "binary"',
        # Text made from exact text, for a view to return: DuckDB would refuse to compare it under another collation.
        "uncollated": "decode(encode({0}))",
        "float_text": r"CASE WHEN isfinite({0}) THEN regexp_replace(CAST({0} + 0 AS TEXT), '\.0$', '') END",
        "only_spaces": r"regexp_full_match({0}, '[\s\p{{Z}}]*')",
        "trim": "trim({0})",  # takes off Unicode's space separators
        "lower": "replace(lower({0}), 'ς', 'σ')",  # letter by letter, and with one form of sigma
        "read_decimal": "TRY_CAST({0} AS DECIMAL(18, 6))",  # of text
        "read_double": "TRY_CAST({0} AS DOUBLE)",  # of text
        "try_decimal": "TRY_CAST({0} AS DECIMAL(18, {1}))",  # of a number
        "read_timestamp": "TRY_CAST({0} AS TIMESTAMP)",  # of text
        "read_instant": "TRY_CAST({0} AS TIMESTAMPTZ)",  # of text that ends in an offset
        "matches": "regexp_matches({0}, {1})",  # anywhere in the text; the pattern has no backslash
        "from_utc": "timezone({1}, timezone('UTC', {0}))",  # the clock in a zone
        "in_utc": "timezone('UTC', {0})",
        "time_part": lambda time, part: f"strftime({time}, '{_TIME_PARTS[part]}')",
        "days_between": "({1} - {0})",
        # Ends a subquery whose expressions are costly and used several times, so that each is computed once.
        "optimiser_fence": "",
        # Ends a subquery whose rows fill a large hash table, so that those with one value meet it in the cache.
        "clustered_by": "",
        # Results.
        "is_current": "is_current({0})",
        "json_doubles": "CAST({0} AS DOUBLE[])",
        "without_key": "json_merge_patch({0}, '{{\"{1}\": null}}')",
        "is_name": "lower({0}) = lower({1})",  # whether two texts name the same schema
        "names_from": "",  # a statement after which views find their tables in this schema
        "each": "list_transform({0}, lambda {1}: {2})",
    },
    words={
        "double": "DOUBLE",
        "text": "TEXT",
        "timestamp": "TIMESTAMP",
        "hash_type": "UBIGINT",  # of the form wide_hash
        "huge_integer": "HUGEINT",
        "div": "//",  # divides integers; plain / is for doubles, and the form ratio for anything else
        "materialized": "MATERIALIZED",  # before a CTE that is computed once
        "inlined": "NOT MATERIALIZED",  # before a CTE that is computed where it is used
        "any_value": "any_value",
        "join": "array_to_string",  # a list as text, with a separator
        "len": "len",
        "list": "list",
        "split": "string_split",
        "starts_with": "starts_with",
        "strpos": "strpos",
        "unnest": "unnest",
        "xor": "xor",
    },
)
