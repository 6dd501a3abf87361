"""The Python API: a method for each command. Its keywords are the options of the command's settings class."""

from __future__ import annotations

import sys
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Self

from basket.changes.settings import DiffSettings
from basket.db.lake.places import own_table
from basket.evaluation.settings import EvaluateSettings
from basket.groups.settings import GroupsSettings
from basket.items.settings import ItemsSettings
from basket.jobs.settings import JobSettings
from basket.judging.settings import GivenRulesSettings, MiningRunSettings, RulesSettings, SubstitutesSettings
from basket.keywords import function_of, method_of
from basket.lines.settings import InspectSettings
from basket.load.settings import LoadSettings
from basket.mining.settings import BasketsSettings, ItemsetsSettings
from basket.recommend.settings import RecommendSettings
from basket.report.settings import ChartSettings, ReportSettings
from basket.review.settings import ReviewSettings
from basket.runs.kinds import EVALUATE, EVALUATE_SEGMENTS, MINE, REVIEW, SEGMENT, Kind
from basket.runs.settings import ExportSettings, PruneSettings, RunsSettings
from basket.segments.settings import AssignSettings, SegmentSettings, SegmentsSettings
from basket.settings import DEFAULT_SCHEMA, ChosenRun, Schema, Settings
from basket.spelling import Call, in_keywords

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa

    from basket.api_runs import Evaluation, MiningRun, ReviewRun, SegmentRun
    from basket.changes.command import Comparison
    from basket.db.connect import Target
    from basket.lines.inspection import Inspection
    from basket.load.command import LoadSummary
    from basket.report.command import Reported
    from basket.runs.export.command import Exported
    from basket.runs.prune import OldRun
    from basket.runs.runs import Run

# Methods import what they need, so that `import basket` and `basket --help` stay fast.


def connect(db: Target | None = None, *, results: Target | None = None, schema: str = DEFAULT_SCHEMA) -> Session:
    """`db` is a DuckDB file or connection, a lake's path, a SQLAlchemy URL or Engine, or a Spark session.

    None gives a database in memory. `results` and `schema` say where results are written and read.
    """
    if "IPython" in sys.modules:
        from basket.report.notebook import display_runs

        display_runs()
    if db is None or (isinstance(db, str) and db in (":memory:", "duckdb:///:memory:")):
        import duckdb

        return Session(duckdb.connect(), results, schema, owns_db=True)
    return Session(db, results, schema)


@function_of(JobSettings)
def run_job(settings: JobSettings) -> dict[str, Any]:
    """Run a job file, which names its own databases, and return its summary. An exception has it as `summary`."""
    from basket.jobs.runner import run_job

    return run_job(settings)


class Session:
    """A file is open, and so locked, only during a call. A live connection is never closed."""

    def __init__(self, db: Any, results: Target | None, schema: str, *, owns_db: bool = False) -> None:
        self._db = db
        self._read_from = db if results is None else results
        self._results, self._schema = results, schema
        self._owns_db = owns_db

    @property
    def _defaults(self) -> dict[str, Any]:
        """For every command that has these options."""
        return {"results": self._results, "schema": self._schema, "own_table": own_table(self._db)}

    @method_of(LoadSettings)
    def load(self, settings: LoadSettings) -> LoadSummary:
        """Load a file, a glob or a list of files into a table."""
        from basket.load.command import load

        return load(self._db, settings)

    @method_of(Schema)
    def demo(self, settings: Schema) -> tuple[MiningRun, SegmentRun]:
        """Create the synthetic shop, mine it and segment its customers."""
        from basket.demo.command import demo

        results = self._defaults["results"]
        mined, segmented = demo(self._db, settings.schema, results)
        session = type(self)(self._db, results, settings.schema)
        return _with_methods(mined, session), _with_methods(segmented, session)

    @method_of(InspectSettings)
    def inspect(self, settings: InspectSettings) -> Inspection:
        """How order lines would be read: tables, columns, what is left out, and the totals. It writes nothing."""
        from basket.lines.inspection import inspect

        return inspect(self._db, settings)

    @method_of(MiningRunSettings)
    def mine(self, settings: MiningRunSettings) -> MiningRun:
        """Mine a table, a view, a DataFrame or `query=`, and publish its itemsets and rules."""
        from basket.mine import mine

        return self._bound(mine(self._db, settings), settings)

    @method_of(RulesSettings)
    def rules(self, settings: RulesSettings) -> pd.DataFrame:
        """The trusted short list of the newest run, best first; with `all=True`, every rule."""
        from basket.judging.reading import rules
        from basket.sequences.reading import next_rules

        if settings.next:
            return self._frame(next_rules(self._read_from, settings, settings.sort))
        return self._frame(rules(self._read_from, settings))

    @method_of(GivenRulesSettings)
    def judge(self, settings: GivenRulesSettings) -> pd.DataFrame:
        """Counts, verdicts and figures for your own rules: one by `lhs=` and `rhs=`, or a DataFrame by `rules=`."""
        from basket.judging.given.command import judge_rules

        return self._frame(judge_rules(self._db, settings))

    @method_of(ReviewSettings)
    def review(self, settings: ReviewSettings) -> ReviewRun:
        """Review categories: what sells with each, what replaces what, how shoppers divide it, and what could go."""
        from basket.review.command import review

        return self._bound(review(self._db, settings), settings)

    @method_of(ItemsetsSettings)
    def itemsets(self, settings: ItemsetsSettings) -> pd.DataFrame:
        """The frequent itemsets of the newest run, commonest first."""
        from basket.mining.reading import itemsets

        return self._frame(itemsets(self._read_from, settings))

    @method_of(ItemsSettings)
    def items(self, settings: ItemsSettings) -> pd.DataFrame:
        """Each item's scorecard: who buys it, what it earns, and what sells with it."""
        from basket.items.reading import items

        return self._frame(items(self._read_from, settings))

    @method_of(SubstitutesSettings)
    def substitutes(self, settings: SubstitutesSettings) -> pd.DataFrame:
        """Popular pairs that are bought together far less often than chance allows for."""
        from basket.judging.reading import substitutes

        return self._frame(substitutes(self._read_from, settings))

    @method_of(GroupsSettings)
    def groups(self, settings: GroupsSettings) -> pd.DataFrame:
        """The rules that differ between the groups of a run with `by=`."""
        from basket.groups.reading import groups

        return self._frame(groups(self._read_from, settings))

    @method_of(BasketsSettings)
    def baskets(self, settings: BasketsSettings) -> pd.DataFrame:
        """The baskets behind a rule."""
        from basket.mining.rule_baskets import baskets

        return self._frame(baskets(self._db, settings))

    @method_of(RecommendSettings, counts_with=("out", "into"))
    def recommend(self, settings: RecommendSettings) -> pd.DataFrame | int:
        """Items to offer with a cart, or with many. With `out=` or `into=`, the number of rows written."""
        from basket.recommend.command import recommend

        found = recommend(self._db, settings)
        return found if isinstance(found, int) else self._frame(found)

    @method_of(EvaluateSettings)
    def evaluate(self, settings: EvaluateSettings) -> Evaluation:
        """Mine the earlier baskets, and test the rules on the later ones."""
        from basket.evaluation.command import evaluate

        return self._bound(evaluate(self._db, settings), settings)

    @method_of(ExportSettings)
    def export(self, settings: ExportSettings) -> Exported:
        """Write results to a CSV, Parquet or PMML file; or with `into=`, to a table of this database."""
        from basket.runs.export.command import export

        if settings.into is not None and settings.to is None:
            settings = replace(settings, to=self._db)
        return export(self._read_from, settings)

    @method_of(ReportSettings)
    def report(self, settings: ReportSettings) -> Reported:
        """Write the results as one HTML file that works offline."""
        from basket.api_snapshot import open_snapshot
        from basket.report.command import report

        with open_snapshot(self._read_from, settings.schema) as results:
            return report(results, settings)

    @method_of(ChartSettings)
    def charts(self, settings: ChartSettings) -> dict[str, Any]:
        """The report's charts as Plotly figures, by name."""
        from basket.api_snapshot import open_snapshot
        from basket.report.command import charts

        with open_snapshot(self._read_from, settings.schema) as results:
            return charts(results, settings)

    @method_of(SegmentSettings)
    def segment(self, settings: SegmentSettings) -> SegmentRun:
        """Segment the customers of order lines, or the rows of a feature table."""
        from basket.segments.command import segment

        return self._bound(segment(self._db, settings), settings)

    @method_of(SegmentsSettings)
    def segments(self, settings: SegmentsSettings) -> pd.DataFrame:
        """The profiles of a segmentation, or what else `show` names."""
        from basket.segments.reading import segments

        found = segments(
            self._read_from, settings.name, show=settings.show, schema=settings.schema, run_id=settings.run
        )
        return self._frame(found)

    @method_of(AssignSettings)
    def assign(self, settings: AssignSettings) -> SegmentRun:
        """Place customers in the published segments, without refitting."""
        from basket.segments.assign import assign

        return self._bound(assign(self._db, settings), settings)

    @method_of(RunsSettings)
    def runs(self, settings: RunsSettings) -> pd.DataFrame:
        """All runs, newest first."""
        from basket.runs.reading import runs

        return self._frame(runs(self._read_from, settings))

    @method_of(ChosenRun)
    def mining_run(self, settings: ChosenRun) -> MiningRun:
        """A run that `mine` published earlier: the newest, or the one that is named."""
        return self._found(MINE, settings)

    @method_of(ChosenRun)
    def segment_run(self, settings: ChosenRun) -> SegmentRun:
        """A run that `segment` or `assign` published earlier: the newest, or the one that is named."""
        return self._found(SEGMENT, settings)

    @method_of(ChosenRun)
    def review_run(self, settings: ChosenRun) -> ReviewRun:
        """A run that `review` published earlier: the newest, or the one that is named."""
        return self._found(REVIEW, settings)

    @method_of(DiffSettings)
    def diff(self, settings: DiffSettings) -> pd.DataFrame:
        """What changed since the run before."""
        return self._frame(self._compare(settings, first_only=True)[0].rows)

    @method_of(PruneSettings)
    def prune(self, settings: PruneSettings) -> list[OldRun]:
        """Delete old runs, never a name's current one."""
        from basket.runs.prune import prune

        return prune(self._read_from, settings)

    def sql(self, query: str) -> pd.DataFrame:
        """The result of a SELECT on the database that holds the results."""
        from basket.runs.reading import select

        with in_keywords(Call(values={"query": query})):
            return self._frame(select(self._read_from, query))

    def close(self) -> None:
        """Free a database that `connect` made in memory."""
        if self._owns_db:
            self._db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        self.close()

    def _bound(self, run: Run, settings: Settings) -> Any:
        """A new run, with a session on the results and schema that the call wrote to."""
        given = settings.flags
        session = type(self)(self._db, given.get("results"), given.get("schema", DEFAULT_SCHEMA))
        # What `assign` reads is not what its run was fitted on.
        is_frame = not isinstance(given.get("table"), str | None) and not isinstance(settings, AssignSettings)
        return _with_methods(run, session, given["table"] if is_frame else None, streamed=given.get("stream", False))

    def _found(self, kind: Kind, chosen: ChosenRun) -> Any:
        from basket.runs.reading import open_run

        with open_run(self._read_from, kind, chosen) as (_, run):
            return _with_methods(run, type(self)(self._db, self._defaults["results"], chosen.schema))

    def _compare(self, settings: DiffSettings, *, first_only: bool = False) -> list[Comparison]:
        from basket.changes.command import compare

        return compare(self._read_from, settings, first_only=first_only)

    def _view(self, chosen: ChosenRun, view: str, where: str | None) -> pd.DataFrame:
        from basket.runs.export.command import view_rows

        return self._frame(view_rows(self._read_from, chosen, view, where))

    def _reviewed(self, chosen: ChosenRun, view: str, category: Any) -> pd.DataFrame:
        from basket.review.reading import reviewed_rows

        return self._frame(reviewed_rows(self._read_from, chosen, view, category))

    def _frame(self, table: pa.Table) -> pd.DataFrame:
        """With lists as Python lists, which compare and print as users expect; pandas would make arrays."""
        import pyarrow as pa

        lists = [field.name for field in table.schema if pa.types.is_list(field.type)]
        frame = table.drop_columns(lists).to_pandas()
        if lists:
            import pandas as pd

            frame = frame.assign(**{name: pd.Series(table[name].to_pylist(), dtype=object) for name in lists})
            frame = frame[table.column_names]
        return frame


def _with_methods(run: Run, session: Session, frame: Any = None, *, streamed: bool = False) -> Any:
    from basket.api_runs import BoundRun, Evaluation, MiningRun, ReviewRun, SegmentRun
    from basket.runs.runs import kind_of

    bound: dict[Kind, type[BoundRun]] = {
        MINE: MiningRun,
        SEGMENT: SegmentRun,
        REVIEW: ReviewRun,
        EVALUATE: Evaluation,
        EVALUATE_SEGMENTS: Evaluation,
    }
    return bound[kind_of(run)]._of(run, session, frame, streamed=streamed)
