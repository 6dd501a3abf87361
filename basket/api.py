"""The Python API: a method for each command, with its flags as keywords."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Any, Self

from basket.settings import DEFAULT_SCHEMA

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa

    from basket.db.connect import Target
    from basket.load.command import LoadSummary
    from basket.report.command import Reported
    from basket.runs.export.command import Exported
    from basket.runs.prune import OldRun
    from basket.runs.runs import Run

# Methods import what they need, so that `import basket` and `basket --help` stay fast.


def connect(db: Target | None = None, *, results: Target | None = None, schema: str = DEFAULT_SCHEMA) -> Session:
    """`db` is a DuckDB file or connection, a SQLAlchemy URL or Engine, or a Spark session; none gives one in memory.

    `results` and `schema` say where results are written and read.
    """
    if "IPython" in sys.modules:
        from basket.report.notebook import display_runs

        display_runs()
    return Session(db, results, schema)


def run_job(path: Any, **flags: Any) -> dict[str, Any]:
    """Run a job file, which names its own databases, and return its summary."""
    from basket.jobs.runner import run_job

    return run_job(path, **flags)


class Session:
    """A file is open, and so locked, only during a call. A live connection is never closed."""

    def __init__(self, db: Target | None, results: Target | None, schema: str) -> None:
        self._own = None
        if db is None or (isinstance(db, str) and db in (":memory:", "duckdb:///:memory:")):
            import duckdb

            db = self._own = duckdb.connect()
        self._db = db
        self._results = results
        self._schema = schema

    def load(self, file: Any, table: str, **flags: Any) -> LoadSummary:
        """Load a file, a glob or a list of files into a table."""
        from basket.load.command import LoadSettings, load

        return load(self._db, LoadSettings.from_flags({"file": file, "table": table, **flags}))

    def demo(self) -> list[Run]:
        """Create the synthetic shop, mine it and segment its customers."""
        from basket.demo.command import demo

        return demo(self._db, self._schema)

    def mine(self, table: Any = None, **flags: Any) -> Run:
        """Mine a table, a view, a DataFrame or `query=`, and publish its itemsets and rules."""
        from basket.judging.settings import JudgeSettings
        from basket.mine import mine

        return mine(self._db, JudgeSettings.from_flags(self._writing(flags, table=table)))

    def rules(self, **flags: Any) -> pd.DataFrame:
        """The trusted short list of the newest run, best first; with `all=True`, every rule."""
        from basket.judging.commands import rules
        from basket.runs.reading import ReadSettings

        return _frame(rules(self._read_from, ReadSettings.from_flags(self._reading(flags))))

    def itemsets(self, **flags: Any) -> pd.DataFrame:
        """The frequent itemsets of the newest run, commonest first."""
        from basket.judging.commands import itemsets
        from basket.runs.reading import ReadSettings

        return _frame(itemsets(self._read_from, ReadSettings.from_flags(self._reading(flags))))

    def substitutes(self, **flags: Any) -> pd.DataFrame:
        """Popular pairs that are bought together far less often than chance allows for."""
        from basket.judging.commands import substitutes
        from basket.runs.reading import ReadSettings

        return _frame(substitutes(self._read_from, ReadSettings.from_flags(self._reading(flags))))

    def groups(self, **flags: Any) -> pd.DataFrame:
        """The rules that differ between the groups of a run with `by=`."""
        from basket.judging.commands import groups
        from basket.runs.reading import ReadSettings

        return _frame(groups(self._read_from, ReadSettings.from_flags(self._reading(flags))))

    def baskets(self, rule_id: str | None = None, **flags: Any) -> pd.DataFrame:
        """The baskets behind a rule."""
        from basket.mining.rule_baskets import baskets
        from basket.mining.settings import BasketsSettings

        return _frame(baskets(self._db, BasketsSettings.from_flags(self._writing(flags, rule_id=rule_id))))

    def recommend(self, items: Any = (), **flags: Any) -> pd.DataFrame | int:
        """Items to offer with a cart, or with many. With `out=` or `into=`, the number of rows written."""
        from basket.recommend.command import recommend
        from basket.recommend.settings import RecommendSettings

        found = recommend(self._db, RecommendSettings.from_flags(self._writing(flags, items=items)))
        return found if isinstance(found, int) else _frame(found)

    def evaluate(self, table: Any = None, **flags: Any) -> Run:
        """Mine the earlier baskets, and test the rules on the later ones."""
        from basket.evaluation.command import evaluate
        from basket.evaluation.settings import EvaluateSettings

        return evaluate(self._db, EvaluateSettings.from_flags(self._writing(flags, table=table)))

    def export(self, out: Any = None, **flags: Any) -> Exported:
        """Write results to a CSV, Parquet or PMML file; or with `into=`, to a table of this database."""
        from basket.runs.export.command import export
        from basket.runs.settings import ExportSettings

        if flags.get("into") is not None:
            flags = {"to": self._db} | flags
        return export(self._read_from, ExportSettings.from_flags(self._reading(flags, out=out)))

    def report(self, out: Any = "report.html", **flags: Any) -> Reported:
        """Write the results as one HTML file that works offline."""
        from basket.report.command import report
        from basket.report.settings import ReportSettings

        return report(self._read_from, ReportSettings.from_flags(self._reading(flags, out=out)))

    def charts(self, **flags: Any) -> dict[str, Any]:
        """The report's charts as Plotly figures, by name."""
        from basket.report.command import charts
        from basket.report.settings import ChartSettings

        return charts(self._read_from, ChartSettings.from_flags(self._reading(flags)))

    def segment(self, table: Any = None, **flags: Any) -> Run:
        """Segment the customers of order lines, or the rows of a feature table."""
        from basket.segments.command import segment
        from basket.segments.settings import SegmentSettings

        return segment(self._db, SegmentSettings.from_flags(self._writing(flags, table=table)))

    def segments(self, name: str | None = None, *, show: str = "profiles", run: int | None = None) -> pd.DataFrame:
        """The profiles of a segmentation, or what else `show` names."""
        from basket.segments.command import segments

        return _frame(segments(self._read_from, name, show=show, schema=self._schema, run_id=run))

    def assign(self, table: Any = None, **flags: Any) -> Run:
        """Place customers in the published segments, without refitting."""
        from basket.segments.assign import assign
        from basket.segments.settings import AssignSettings

        return assign(self._db, AssignSettings.from_flags(self._writing(flags, table=table)))

    def runs(self, name: str | None = None) -> pd.DataFrame:
        """All runs, newest first."""
        from basket.judging.commands import runs

        return _frame(runs(self._read_from, name, self._schema))

    def diff(self, **flags: Any) -> pd.DataFrame:
        """What changed since the run before."""
        from basket.changes.command import diff
        from basket.changes.settings import DiffSettings

        return _frame(diff(self._read_from, DiffSettings.from_flags(self._reading(flags))))

    def prune(self, **flags: Any) -> list[OldRun]:
        """Delete old runs, never a name's current one."""
        from basket.runs.prune import prune
        from basket.runs.settings import PruneSettings

        return prune(self._read_from, PruneSettings.from_flags(self._reading(flags)))

    def sql(self, query: str) -> pd.DataFrame:
        """The result of a SELECT on the database that holds the results."""
        from basket.judging.commands import select

        return _frame(select(self._read_from, query))

    def close(self) -> None:
        """Free a database that `connect` made in memory."""
        if self._own is not None:
            self._own.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        self.close()

    @property
    def _read_from(self) -> Target:
        return self._db if self._results is None else self._results

    def _reading(self, flags: dict[str, Any], **arguments: Any) -> dict[str, Any]:
        return {"schema": self._schema, **arguments, **flags}

    def _writing(self, flags: dict[str, Any], **arguments: Any) -> dict[str, Any]:
        return self._reading(flags, results=self._results, **arguments)


def _frame(table: pa.Table) -> pd.DataFrame:
    """With lists as Python lists, which compare and print as users expect; pandas would make arrays."""
    import pyarrow as pa

    lists = [field.name for field in table.schema if pa.types.is_list(field.type)]
    frame = table.drop_columns(lists).to_pandas()
    if lists:
        import pandas as pd

        frame = frame.assign(**{name: pd.Series(table[name].to_pylist(), dtype=object) for name in lists})
        frame = frame[table.column_names]
    return frame
