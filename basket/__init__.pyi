# Written by docs/make_cli.py from the options. Do not edit.
"""Market-basket analysis and customer segmentation inside your database. `connect` leads to everything."""

from basket.db.connect import Target
from basket.errors import BasketError as BasketError
from basket.errors import BusyError as BusyError
from basket.errors import InputError as InputError
from basket.errors import ResourceError as ResourceError
from basket.errors import SearchTooLargeError as SearchTooLargeError
from basket.lines.inspection import Inspection
from basket.load.command import LoadSummary
from basket.report.command import Reported
from basket.runs.export.command import Exported
from basket.runs.prune import OldRun
from basket.runs.runs import Run
from collections.abc import Sequence
from datetime import date
from os import PathLike
from typing import Any
from typing import Literal
from typing import Self
from typing import overload
import pandas as pd

__all__ = ['BasketError', 'BusyError', 'Evaluation', 'InputError', 'MiningRun', 'ResourceError', 'ReviewRun', 'SearchTooLargeError', 'SegmentRun', 'Session', 'connect', 'run_job']

class Evaluation(Run[dict[str, Any]]):
    """What `evaluate` published: a test of rules and offers, or of segments, on later data."""

    def rules(self) -> pd.DataFrame:
        """The rules of the earlier baskets, each with how it fared in the later ones."""

    def offers(self) -> pd.DataFrame:
        """Each kind of offer, scored beside a baseline."""

    def segments(self) -> pd.DataFrame:
        """Each segment's later spend and return rate, beside those of RFM tiers."""

    def export(
        self,
        out: str | PathLike[str] | None = None,
        *,
        into: str | None = None,
        to: Any = None,
        replace: bool | None = False,
        view: str | None = None,
        format: Literal['csv', 'parquet', 'pmml'] | None = None,
        where: str | None = None,
    ) -> Exported:
        """Write the tested rules or segments, or another view of this test, to a file or a table.

        Args:
            out: Ends in .csv, .parquet or .pmml.
            into: Write this table instead of a file.
            to: The database of that table. Default: DB.
            replace: Replace the table of into, if it exists.
            view: rules, top_rules, itemsets, rule_items, segments, or another results view.
            format: Default: what the file's name ends in.
            where: Only the rows that meet this condition.
        """

    def view(
        self,
        name: str,
        *,
        where: str | None = None,
    ) -> pd.DataFrame:
        """This run's rows of a results view, such as "rule_measures"; `where` is a condition in SQL."""

class MiningRun(Run[dict[str, Any]]):
    """What `mine` published. Its methods read this run, whatever has been mined since."""

    def rules(
        self,
        *,
        all: bool | None = False,
        sort: str | None = None,
        measure: str | Sequence[str] | set[str] | None = (),
        across: str | None = None,
        next: bool | None = False,
        item: str | int | Sequence[str | int] | set[str] | set[int] | None = (),
        limit: int | None = None,
    ) -> pd.DataFrame:
        """The trusted short list, best first; with `all=True`, every rule.

        Args:
            all: Every rule, not only the short list.
            sort: Best first: lift, revenue, extra_revenue, ... Default: rank; with all=True, lift.
            measure: Also show this measure, or "all". One, or a list.
            across: Only rules whose sides differ in this category, such as department.
            next: What customers go on to buy, as found by basket mine --next.
            item: Only those with this item, category or "*pattern*". One, or a list.
            limit: How many; 0 for all. Default: 20 in a printed table, otherwise all.
        """

    def itemsets(
        self,
        *,
        only: Literal['closed', 'maximal', 'generators'] | None = None,
        sort: str | None = 'count',
        item: str | int | Sequence[str | int] | set[str] | set[int] | None = (),
        limit: int | None = None,
    ) -> pd.DataFrame:
        """The frequent itemsets, commonest first.

        Args:
            only: Only the itemsets of this kind.
            sort: Highest first: count or size.
            item: Only those with this item, category or "*pattern*". One, or a list.
            limit: How many; 0 for all. Default: 20 in a printed table, otherwise all.
        """

    def items(
        self,
        *,
        sort: str | None = None,
        item: str | int | Sequence[str | int] | set[str] | set[int] | None = (),
        limit: int | None = None,
    ) -> pd.DataFrame:
        """Each item's scorecard.

        Args:
            sort: Highest first: count, customers, repeat_rate, revenue, rest_ratio, ... Default: partner_revenue, or
                count.
            item: Only those with this item, category or "*pattern*". One, or a list.
            limit: How many; 0 for all. Default: 20 in a printed table, otherwise all.
        """

    def substitutes(
        self,
        *,
        sort: str | None = 'shortfall',
        item: str | int | Sequence[str | int] | set[str] | set[int] | None = (),
        limit: int | None = None,
    ) -> pd.DataFrame:
        """The pairs that a run with `substitutes=True` found.

        Args:
            sort: shortfall, adjusted_lift or size_p_value.
            item: Only those with this item, category or "*pattern*". One, or a list.
            limit: How many; 0 for all. Default: 20 in a printed table, otherwise all.
        """

    def groups(
        self,
        *,
        show: Literal['differences', 'rules'] | None = 'differences',
        all: bool | None = False,
        group: str | None = None,
        sort: str | None = None,
        item: str | int | Sequence[str | int] | set[str] | set[int] | None = (),
        limit: int | None = None,
    ) -> pd.DataFrame:
        """The rules that differ between the groups of a run with `by=`.

        Args:
            show: The rules that really differ, or the trusted rules of the groups.
            all: With show="rules": every rule, not only the trusted ones.
            group: Only this group.
            sort: Default: evidence; for rules, extra_revenue, or with all=True lift.
            item: Only those with this item, category or "*pattern*". One, or a list.
            limit: How many; 0 for all. Default: 20 in a printed table, otherwise all.
        """

    def baskets(
        self,
        rule_id: str | None = None,
        *,
        lhs: str | int | Sequence[str | int] | set[str] | set[int] | None = (),
        rhs: str | int | Sequence[str | int] | set[str] | set[int] | None = (),
        table: Any = None,
        stream: bool | None = False,
    ) -> pd.DataFrame:
        """The baskets behind a rule.

        Args:
            rule_id: A rule's id, or the start of it.
            lhs: Or its left side: an item, or any of a category or pattern. One, or a list.
            rhs: And its right side. One, or a list.
            table: Default: the table that was mined.
            stream: Copy the lines from the server to a temporary DuckDB, and work there.
        """

    @overload
    def recommend(
        self,
        items: Any = (),
        *,
        limit: int | None = 10,
        without: Any = (),
        fee: Any = (),
        skip_unknown: bool | None = False,
        for_: Any = None,
        offer: Literal['new', 'again', 'any'] | None = None,
        time: str | None = None,
        table: Any = None,
        query: str | None = None,
        where: str | None = None,
        customers: bool | None = False,
        out: None = None,
        into: None = None,
        replace: bool | None = False,
        basket: str | Sequence[str] | set[str] | None = (),
        item: str | None = None,
        quantity: str | None = None,
        customer: str | None = None,
        status: str | Sequence[str] | set[str] | None = (),
        sold: str | Sequence[str] | set[str] | None = (),
        discount: str | Sequence[str] | set[str] | None = (),
        refund: str | Sequence[str] | set[str] | None = (),
        currency: str | None = None,
        stream: bool | None = False,
        memory_limit: str | None = None,
        threads: int | None = None,
    ) -> pd.DataFrame:
        """Items that this run's rules offer. With `out=` or `into=`, the number of rows written.

        Args:
            items: The cart, by code or label.
            limit: How many for each cart; 0 for all.
            without: Never recommend this item, category or pattern. One, or a list.
            fee: Treat this as a fee too; 'none' offers the run's fees. One, or a list.
            skip_unknown: Go on without items that were never mined.
            for_: Whose cart it is: their earlier purchases join in.
            offer: With customers=True or for_: items that are new to them (the default), to buy again, or either.
            time: The date or time of the sale, in the customers' lines.
            table: Many carts: a row for each cart and item.
            query: A SELECT of the carts, instead of a table.
            where: Read only the rows of carts that meet this condition.
            customers: For every customer, from all they bought. Default table: the one mined.
            out: For many carts: write a .csv or .parquet file.
            into: For many carts: write a table beside them.
            replace: Replace the table of into, if it exists.
            basket: The basket id. Repeat it for a key of several columns.
            item: The item code.
            quantity: Units bought; below zero for returns.
            customer: The customer id.
            status: An order's status, an event type, or a flag like is_test. One, or a list.
            sold: A status that is a sale; the column's other values are not. One, or a list.
            discount: A discount. Say its kind as COLUMN:share, :percent, :price, :unit, :line or :order. One, or a
                list.
            refund: What was given back, as COLUMN:units, :line or :order; or COLUMN=VALUE for refund lines.
            currency: The currency of the price or amount.
            stream: Copy the lines from the server to a temporary DuckDB, and work there.
            memory_limit: Such as 2GB. Past it, work spills to disk.
            threads: Default: all cores.
        """

    @overload
    def recommend(
        self,
        items: Any = (),
        *,
        limit: int | None = 10,
        without: Any = (),
        fee: Any = (),
        skip_unknown: bool | None = False,
        for_: Any = None,
        offer: Literal['new', 'again', 'any'] | None = None,
        time: str | None = None,
        table: Any = None,
        query: str | None = None,
        where: str | None = None,
        customers: bool | None = False,
        out: str | PathLike[str],
        into: str | None = None,
        replace: bool | None = False,
        basket: str | Sequence[str] | set[str] | None = (),
        item: str | None = None,
        quantity: str | None = None,
        customer: str | None = None,
        status: str | Sequence[str] | set[str] | None = (),
        sold: str | Sequence[str] | set[str] | None = (),
        discount: str | Sequence[str] | set[str] | None = (),
        refund: str | Sequence[str] | set[str] | None = (),
        currency: str | None = None,
        stream: bool | None = False,
        memory_limit: str | None = None,
        threads: int | None = None,
    ) -> int:
        """Items that this run's rules offer. With `out=` or `into=`, the number of rows written.

        Args:
            items: The cart, by code or label.
            limit: How many for each cart; 0 for all.
            without: Never recommend this item, category or pattern. One, or a list.
            fee: Treat this as a fee too; 'none' offers the run's fees. One, or a list.
            skip_unknown: Go on without items that were never mined.
            for_: Whose cart it is: their earlier purchases join in.
            offer: With customers=True or for_: items that are new to them (the default), to buy again, or either.
            time: The date or time of the sale, in the customers' lines.
            table: Many carts: a row for each cart and item.
            query: A SELECT of the carts, instead of a table.
            where: Read only the rows of carts that meet this condition.
            customers: For every customer, from all they bought. Default table: the one mined.
            out: For many carts: write a .csv or .parquet file.
            into: For many carts: write a table beside them.
            replace: Replace the table of into, if it exists.
            basket: The basket id. Repeat it for a key of several columns.
            item: The item code.
            quantity: Units bought; below zero for returns.
            customer: The customer id.
            status: An order's status, an event type, or a flag like is_test. One, or a list.
            sold: A status that is a sale; the column's other values are not. One, or a list.
            discount: A discount. Say its kind as COLUMN:share, :percent, :price, :unit, :line or :order. One, or a
                list.
            refund: What was given back, as COLUMN:units, :line or :order; or COLUMN=VALUE for refund lines.
            currency: The currency of the price or amount.
            stream: Copy the lines from the server to a temporary DuckDB, and work there.
            memory_limit: Such as 2GB. Past it, work spills to disk.
            threads: Default: all cores.
        """

    @overload
    def recommend(
        self,
        items: Any = (),
        *,
        limit: int | None = 10,
        without: Any = (),
        fee: Any = (),
        skip_unknown: bool | None = False,
        for_: Any = None,
        offer: Literal['new', 'again', 'any'] | None = None,
        time: str | None = None,
        table: Any = None,
        query: str | None = None,
        where: str | None = None,
        customers: bool | None = False,
        out: str | PathLike[str] | None = None,
        into: str,
        replace: bool | None = False,
        basket: str | Sequence[str] | set[str] | None = (),
        item: str | None = None,
        quantity: str | None = None,
        customer: str | None = None,
        status: str | Sequence[str] | set[str] | None = (),
        sold: str | Sequence[str] | set[str] | None = (),
        discount: str | Sequence[str] | set[str] | None = (),
        refund: str | Sequence[str] | set[str] | None = (),
        currency: str | None = None,
        stream: bool | None = False,
        memory_limit: str | None = None,
        threads: int | None = None,
    ) -> int:
        """Items that this run's rules offer. With `out=` or `into=`, the number of rows written.

        Args:
            items: The cart, by code or label.
            limit: How many for each cart; 0 for all.
            without: Never recommend this item, category or pattern. One, or a list.
            fee: Treat this as a fee too; 'none' offers the run's fees. One, or a list.
            skip_unknown: Go on without items that were never mined.
            for_: Whose cart it is: their earlier purchases join in.
            offer: With customers=True or for_: items that are new to them (the default), to buy again, or either.
            time: The date or time of the sale, in the customers' lines.
            table: Many carts: a row for each cart and item.
            query: A SELECT of the carts, instead of a table.
            where: Read only the rows of carts that meet this condition.
            customers: For every customer, from all they bought. Default table: the one mined.
            out: For many carts: write a .csv or .parquet file.
            into: For many carts: write a table beside them.
            replace: Replace the table of into, if it exists.
            basket: The basket id. Repeat it for a key of several columns.
            item: The item code.
            quantity: Units bought; below zero for returns.
            customer: The customer id.
            status: An order's status, an event type, or a flag like is_test. One, or a list.
            sold: A status that is a sale; the column's other values are not. One, or a list.
            discount: A discount. Say its kind as COLUMN:share, :percent, :price, :unit, :line or :order. One, or a
                list.
            refund: What was given back, as COLUMN:units, :line or :order; or COLUMN=VALUE for refund lines.
            currency: The currency of the price or amount.
            stream: Copy the lines from the server to a temporary DuckDB, and work there.
            memory_limit: Such as 2GB. Past it, work spills to disk.
            threads: Default: all cores.
        """

    def evaluate(
        self,
        *,
        holdout: float | None = 0.2,
        top: int | None = 10,
        seed: int | None = 0,
        where: str | None = None,
        basket: str | Sequence[str] | set[str] | None = (),
        item: str | None = None,
        quantity: str | None = None,
        customer: str | None = None,
        label: str | None = None,
        price: str | None = None,
        amount: str | None = None,
        time: str | None = None,
        store: str | None = None,
        timezone: str | None = None,
        status: str | Sequence[str] | set[str] | None = (),
        sold: str | Sequence[str] | set[str] | None = (),
        discount: str | Sequence[str] | set[str] | None = (),
        refund: str | Sequence[str] | set[str] | None = (),
        currency: str | None = None,
        products: Any = None,
        orders: Any = None,
        join: str | Sequence[str] | set[str] | None = (),
        item_map: Any = None,
        fold_case: bool | None = False,
        fee: str | int | Sequence[str | int] | set[str] | set[int] | None = (),
        level: str | None = None,
        hierarchy: Any = None,
        attribute: str | Sequence[str] | set[str] | None = (),
        min_support: float | None = None,
        min_count: int | None = None,
        min_confidence: float | None = None,
        top_k: int | None = None,
        max_length: int | None = None,
        max_rhs: int | None = 1,
        lhs: str | int | Sequence[str | int] | set[str] | set[int] | None = (),
        rhs: str | int | Sequence[str | int] | set[str] | set[int] | None = (),
        exclude: str | int | Sequence[str | int] | set[str] | set[int] | None = (),
        max_itemsets: int | None = 10000000,
        significance: float | None = 0.05,
        control: str | Sequence[str] | set[str] | None = (),
        promotions: Any = None,
        examine: Literal['promising', 'all', 'none'] | None = 'promising',
        next: str | None = None,
        show_sql: str | PathLike[str] | None = None,
        stream: bool | None = False,
        memory_limit: str | None = None,
        threads: int | None = None,
    ) -> Evaluation:
        """Mine the earlier baskets with this run's settings, and test the rules on the later ones.

        Args:
            holdout: The share of baskets to test on; with segments=True, of days.
            top: A hit is a hidden item among this many recommendations.
            seed: Chooses the hidden items, and a split without a time.
            where: Read only the rows that meet this condition.
            basket: The basket id. Repeat it for a key of several columns.
            item: The item code.
            quantity: Units bought; below zero for returns.
            customer: The customer id.
            label: A readable name of the item.
            price: The price of one unit.
            amount: The value of the whole line.
            time: The date or time of the sale.
            store: The store, or the country, where it was sold.
            timezone: The shop's, such as Europe/Paris, for times that have a zone.
            status: An order's status, an event type, or a flag like is_test. One, or a list.
            sold: A status that is a sale; the column's other values are not. One, or a list.
            discount: A discount. Say its kind as COLUMN:share, :percent, :price, :unit, :line or :order. One, or a
                list.
            refund: What was given back, as COLUMN:units, :line or :order; or COLUMN=VALUE for refund lines.
            currency: The currency of the price or amount.
            products: A table with a row for each item: its name and categories.
            orders: A table with a row for each basket: its customer, time and store.
            join: How to reach products, orders, categories or customers. One, or a list. "none" guesses neither of the
                last two.
            item_map: A table of two columns: a code, and the code to count it as.
            fold_case: Merge item codes that differ only in letter case or outer spaces.
            fee: An item that is no product: never trusted or offered. One, or a list.
            level: Mine categories in place of products: a column such as category.
            hierarchy: A table of item codes and their categories, which all become items.
            attribute: Count a basket's value as an item: a column, weekday, month or hour. One, or a list.
            min_support: The least share of baskets. Default: proposed from the data.
            min_count: The same, as a number of baskets.
            min_confidence: The least confidence. Default: 0.25, or proposed along with the support.
            top_k: Find the N commonest rules; no support is needed.
            max_length: The most items in a rule. Default: no cap.
            max_rhs: The most items on a rule's right side.
            lhs: Only these items or categories on the left; "*bread*" is a pattern. One, or a list.
            rhs: Only these items or categories on the right. One, or a list.
            exclude: Keep this item or category out of all rules. One, or a list.
            max_itemsets: Refuse a search that would find more.
            significance: The chance of any false rule on the short list, given what the run could control for.
            control: Control for this column too, such as a channel. It needs one value for each basket. One, or a list.
            promotions: What was promoted: an item, a week or dates, perhaps a store. Found by name; "none" turns that
                off.
            examine: Which rules get a verdict, and the figures of judging.
            next: Also find what customers go on to buy within a time, such as "30 days".
            show_sql: Write the statements that ran, with their times, to this script.
            stream: Copy the lines from the server to a temporary DuckDB, and work there.
            memory_limit: Such as 2GB. Past it, work spills to disk.
            threads: Default: all cores.
        """

    def diff(
        self,
        *,
        against: int | None = None,
        since: str | None = None,
        change: str | Sequence[str] | set[str] | None = (),
        item: str | int | Sequence[str | int] | set[str] | set[int] | None = (),
        all: bool | None = False,
        limit: int | None = None,
    ) -> pd.DataFrame:
        """How the rules changed from the run before to this one.

        Args:
            against: Compare with this run, not the one before.
            since: Compare with the run of that long ago, such as "30 days".
            change: Only new, gone, collapsed, weaker, stronger, "sales fell", "sales rose", slipped, "too rare",
                settings or moved. One, or a list.
            item: Only the rules with this item, category or pattern. One, or a list.
            all: Every rule, not only those that are or were on the short list.
            limit: How many of each sort; 0 for all. Default: 5 in a table, otherwise all.
        """

    def export(
        self,
        out: str | PathLike[str] | None = None,
        *,
        into: str | None = None,
        to: Any = None,
        replace: bool | None = False,
        view: str | None = 'rules',
        format: Literal['csv', 'parquet', 'pmml'] | None = None,
        where: str | None = None,
    ) -> Exported:
        """Write the rules, or another view of this run, to a file or a table.

        Args:
            out: Ends in .csv, .parquet or .pmml.
            into: Write this table instead of a file.
            to: The database of that table. Default: DB.
            replace: Replace the table of into, if it exists.
            view: rules, top_rules, itemsets, rule_items, segments, or another results view.
            format: Default: what the file's name ends in.
            where: Only the rows that meet this condition.
        """

    def report(
        self,
        out: str | PathLike[str] | None = 'report.html',
        *,
        title: str | None = None,
        review: str | None = None,
        segments: str | None = None,
        categories: Any = None,
        show_values: str | Sequence[str] | set[str] | None = (),
        customer_ids: bool | None = False,
    ) -> Reported:
        """Write this run, with the current segments of its name, as one HTML file.

        Args:
            out: Ends in .html.
            title: The heading. Default: the name of the results.
            review: The category review to show, if its name differs from the rules'.
            segments: The segmentation to show, if its name differs from the rules'.
            categories: For the matrix: a table of two columns, an item and its category.
            show_values: Show all values of this column, though they might name people. One, or a list.
            customer_ids: Allow customer ids, and all other values, in the file.
        """

    def charts(
        self,
        *,
        item: str | None = None,
        segments: str | None = None,
        categories: Any = None,
        show_values: str | Sequence[str] | set[str] | None = (),
        customer_ids: bool | None = False,
    ) -> dict[str, Any]:
        """The charts of this run's report as Plotly figures, by name.

        Args:
            item: Only the rules with this item, by code or label.
            segments: The segmentation to show, if its name differs from the rules'.
            categories: For the matrix: a table of two columns, an item and its category.
            show_values: Show all values of this column, though they might name people. One, or a list.
            customer_ids: Allow customer ids, and all other values, in the file.
        """

    def view(
        self,
        name: str,
        *,
        where: str | None = None,
    ) -> pd.DataFrame:
        """This run's rows of a results view, such as "rule_measures"; `where` is a condition in SQL."""

class ReviewRun(Run[dict[str, Any]]):
    """What `review` published. A method gives the categories of this run, or any reviewed ones that it is passed."""

    def categories(self, category: str | Sequence[str] | None = None) -> pd.DataFrame:
        """Each category's size and reach, the largest first."""

    def partners(self, category: str | Sequence[str] | None = None) -> pd.DataFrame:
        """The categories and types that are trusted to sell with each, best first."""

    def switching(self, category: str | Sequence[str] | None = None) -> pd.DataFrame:
        """For each product, the ten to which most of its buyers' other purchases in the category go."""

    def assortment(self, category: str | Sequence[str] | None = None) -> pd.DataFrame:
        """Each product with its buyers and its replacement; `is_candidate` marks those that could go."""

    def tree(self, category: str | Sequence[str] | None = None) -> pd.DataFrame:
        """The products by the branches into which shoppers divide them."""

    def export(
        self,
        out: str | PathLike[str] | None = None,
        *,
        into: str | None = None,
        to: Any = None,
        replace: bool | None = False,
        view: str | None = 'assortment',
        format: Literal['csv', 'parquet', 'pmml'] | None = None,
        where: str | None = None,
    ) -> Exported:
        """Write the assortment of all categories reviewed so far, or another view, to a file or a table.

        Args:
            out: Ends in .csv, .parquet or .pmml.
            into: Write this table instead of a file.
            to: The database of that table. Default: DB.
            replace: Replace the table of into, if it exists.
            view: rules, top_rules, itemsets, rule_items, segments, or another results view.
            format: Default: what the file's name ends in.
            where: Only the rows that meet this condition.
        """

    def view(
        self,
        name: str,
        *,
        where: str | None = None,
    ) -> pd.DataFrame:
        """This run's rows of a results view, such as "rule_measures"; `where` is a condition in SQL."""

class SegmentRun(Run[dict[str, Any]]):
    """What `segment` or `assign` published. Its methods read this run, whatever has been fitted since."""

    def profiles(self) -> pd.DataFrame:
        """A row for each segment."""

    def members(self) -> pd.DataFrame:
        """A row for each customer, with their segment."""

    def fading_customers(self) -> pd.DataFrame:
        """A row for each customer whose spend has clearly fallen, the largest shortfall first."""

    def segments(
        self,
        *,
        show: Literal['profiles', 'traits', 'members', 'fading', 'memberships', 'features', 'scores', 'merges', 'k-distances', 'parameters', 'descriptions'] | None = 'profiles',
    ) -> pd.DataFrame:
        """The profiles, or what else `show` names.

        Args:
            show: What to show.
        """

    def assign(
        self,
        table: Any = None,
        *,
        update: bool | None = False,
        query: str | None = None,
        where: str | None = None,
        as_of: str | date | None = None,
        stream: bool | None = False,
        memory_limit: str | None = None,
        threads: int | None = None,
    ) -> SegmentRun:
        """Place customers in these segments, beside those placed so far, and publish that as the name's next run.

        Args:
            table: The table or view to read.
            update: Place known customers anew from other order lines than the fit's.
            query: A SELECT to read instead of a table.
            where: Read only the rows that meet this condition.
            as_of: Count recency from this day. Default: the last day of trading.
            stream: Copy the lines from the server to a temporary DuckDB, and work there.
            memory_limit: Such as 2GB. Past it, work spills to disk.
            threads: Default: all cores.
        """

    def evaluate(
        self,
        *,
        holdout: float | None = 0.2,
        seed: int | None = 0,
        where: str | None = None,
        basket: str | Sequence[str] | set[str] | None = (),
        item: str | None = None,
        quantity: str | None = None,
        customer: str | None = None,
        price: str | None = None,
        amount: str | None = None,
        time: str | None = None,
        store: str | None = None,
        timezone: str | None = None,
        status: str | Sequence[str] | set[str] | None = (),
        sold: str | Sequence[str] | set[str] | None = (),
        discount: str | Sequence[str] | set[str] | None = (),
        refund: str | Sequence[str] | set[str] | None = (),
        currency: str | None = None,
        products: Any = None,
        orders: Any = None,
        join: str | Sequence[str] | set[str] | None = (),
        item_map: Any = None,
        fold_case: bool | None = False,
        fee: str | int | Sequence[str | int] | set[str] | set[int] | None = (),
        exclude: str | int | Sequence[str | int] | set[str] | set[int] | None = (),
        as_of: str | date | None = None,
        method: str | None = None,
        k: int | None = None,
        show_sql: str | PathLike[str] | None = None,
        stream: bool | None = False,
        memory_limit: str | None = None,
        threads: int | None = None,
    ) -> Evaluation:
        """Fit with this run's settings at an earlier date, and see what each segment did later.

        Args:
            holdout: The share of baskets to test on; with segments=True, of days.
            seed: Chooses the hidden items, and a split without a time.
            where: Read only the rows that meet this condition.
            basket: The basket id. Repeat it for a key of several columns.
            item: The item code.
            quantity: Units bought; below zero for returns.
            customer: The customer id.
            price: The price of one unit.
            amount: The value of the whole line.
            time: The date or time of the sale.
            store: The store, or the country, where it was sold.
            timezone: The shop's, such as Europe/Paris, for times that have a zone.
            status: An order's status, an event type, or a flag like is_test. One, or a list.
            sold: A status that is a sale; the column's other values are not. One, or a list.
            discount: A discount. Say its kind as COLUMN:share, :percent, :price, :unit, :line or :order. One, or a
                list.
            refund: What was given back, as COLUMN:units, :line or :order; or COLUMN=VALUE for refund lines.
            currency: The currency of the price or amount.
            products: A table with a row for each item: its name and categories.
            orders: A table with a row for each basket: its customer, time and store.
            join: How to reach products, orders, categories or customers. One, or a list. "none" guesses neither of the
                last two.
            item_map: A table of two columns: a code, and the code to count it as.
            fold_case: Merge item codes that differ only in letter case or outer spaces.
            fee: An item that is no product: never trusted or offered. One, or a list.
            exclude: Keep this item or category out of all rules. One, or a list.
            as_of: With segments=True: fit as of this day. Default: by holdout.
            method: With segments=True: as in basket segment.
            k: With segments=True: as in basket segment.
            show_sql: Write the statements that ran, with their times, to this script.
            stream: Copy the lines from the server to a temporary DuckDB, and work there.
            memory_limit: Such as 2GB. Past it, work spills to disk.
            threads: Default: all cores.
        """

    def diff(
        self,
        *,
        against: int | None = None,
        since: str | None = None,
        change: str | Sequence[str] | set[str] | None = (),
        limit: int | None = None,
    ) -> pd.DataFrame:
        """The customers who moved from the run before to this one.

        Args:
            against: Compare with this run, not the one before.
            since: Compare with the run of that long ago, such as "30 days".
            change: Only new, gone, collapsed, weaker, stronger, "sales fell", "sales rose", slipped, "too rare",
                settings or moved. One, or a list.
            limit: How many of each sort; 0 for all. Default: 5 in a table, otherwise all.
        """

    def export(
        self,
        out: str | PathLike[str] | None = None,
        *,
        into: str | None = None,
        to: Any = None,
        replace: bool | None = False,
        view: str | None = 'segments',
        format: Literal['csv', 'parquet', 'pmml'] | None = None,
        where: str | None = None,
    ) -> Exported:
        """Write each customer's segment, or another view of this run, to a file or a table.

        Args:
            out: Ends in .csv, .parquet or .pmml.
            into: Write this table instead of a file.
            to: The database of that table. Default: DB.
            replace: Replace the table of into, if it exists.
            view: rules, top_rules, itemsets, rule_items, segments, or another results view.
            format: Default: what the file's name ends in.
            where: Only the rows that meet this condition.
        """

    def report(
        self,
        out: str | PathLike[str] | None = 'report.html',
        *,
        title: str | None = None,
        review: str | None = None,
        categories: Any = None,
        show_values: str | Sequence[str] | set[str] | None = (),
        customer_ids: bool | None = False,
    ) -> Reported:
        """Write these segments, with the current rules of their name, as one HTML file.

        Args:
            out: Ends in .html.
            title: The heading. Default: the name of the results.
            review: The category review to show, if its name differs from the rules'.
            categories: For the matrix: a table of two columns, an item and its category.
            show_values: Show all values of this column, though they might name people. One, or a list.
            customer_ids: Allow customer ids, and all other values, in the file.
        """

    def charts(
        self,
        *,
        item: str | None = None,
        categories: Any = None,
        show_values: str | Sequence[str] | set[str] | None = (),
        customer_ids: bool | None = False,
    ) -> dict[str, Any]:
        """The charts of this run's report as Plotly figures, by name.

        Args:
            item: Only the rules with this item, by code or label.
            categories: For the matrix: a table of two columns, an item and its category.
            show_values: Show all values of this column, though they might name people. One, or a list.
            customer_ids: Allow customer ids, and all other values, in the file.
        """

    def view(
        self,
        name: str,
        *,
        where: str | None = None,
    ) -> pd.DataFrame:
        """This run's rows of a results view, such as "rule_measures"; `where` is a condition in SQL."""

class Session:
    """A file is open, and so locked, only during a call. A live connection is never closed."""

    def load(
        self,
        file: Any,
        table: str,
        *,
        layout: Literal['lines', 'baskets', 'matrix'] | None = 'lines',
        append: bool | None = False,
        replace: bool | None = False,
        replace_baskets: bool | None = False,
        split_baskets: bool | None = False,
        repeats: Literal['skip', 'keep'] | None = None,
        basket: str | Sequence[str] | set[str] | None = (),
        status: str | Sequence[str] | set[str] | None = (),
        sheet: str | Sequence[str] | set[str] | None = (),
        encoding: str | None = 'utf-8',
        delimiter: str | None = None,
        no_quotes: bool | None = False,
        skip: int | None = None,
        columns: str | Sequence[str] | set[str] | None = (),
        decimal: str | None = None,
        date_format: str | None = None,
        text: str | Sequence[str] | set[str] | None = (),
        number: str | Sequence[str] | set[str] | None = (),
        date: str | Sequence[str] | set[str] | None = (),
        memory_limit: str | None = None,
        threads: int | None = None,
    ) -> LoadSummary:
        """Load a file, a glob or a list of files into a table.

        Args:
            file: CSV, TSV, JSON Lines, Parquet or Excel files, or globs.
            table: The table to load into.
            layout: A row is an order line (or any record), a list of items, or a 0/1 cell for each item.
            append: Add to the table. Baskets that it has are skipped.
            replace: Overwrite the table.
            replace_baskets: Add to the table, and take changed baskets for corrections.
            split_baskets: Add to the table, and join the parts of baskets that several files share.
            repeats: Add to the table. Where nothing tells, rows that equal stored ones are the same sales (skip) or not
                (keep).
            basket: The basket key; repeat it for several columns. "none" for no key.
            status: A later export may change this column of a sale. One, or a list.
            sheet: The sheet to read. One, or a list.
            encoding: The one that the file was saved in, such as cp1252, gbk or utf-16.
            delimiter: A character, tab or space. Default: found from the file.
            no_quotes: Take quotes for ordinary characters.
            skip: The number of lines above the table. Default: found from the file.
            columns: The column names of a file without a header.
            decimal: The decimal mark: . or ,
            date_format: Such as %d/%m/%Y or %m/%d/%Y.
            text: Keep this column as text. One, or a list.
            number: This column holds numbers. One, or a list.
            date: This column holds dates. One, or a list.
            memory_limit: Such as 2GB. Past it, work spills to disk.
            threads: Default: all cores.
        """

    def demo(
        self,
        *,
        schema: str | None = 'mined',
    ) -> tuple[MiningRun, SegmentRun]:
        """Create the synthetic shop, mine it and segment its customers.

        Args:
            schema: The schema of the results.
        """

    def inspect(
        self,
        table: Any = None,
        *,
        query: str | None = None,
        where: str | None = None,
        basket: str | Sequence[str] | set[str] | None = (),
        item: str | None = None,
        quantity: str | None = None,
        customer: str | None = None,
        label: str | None = None,
        price: str | None = None,
        amount: str | None = None,
        time: str | None = None,
        store: str | None = None,
        timezone: str | None = None,
        status: str | Sequence[str] | set[str] | None = (),
        sold: str | Sequence[str] | set[str] | None = (),
        discount: str | Sequence[str] | set[str] | None = (),
        refund: str | Sequence[str] | set[str] | None = (),
        currency: str | None = None,
        products: Any = None,
        orders: Any = None,
        join: str | Sequence[str] | set[str] | None = (),
        item_map: Any = None,
        fold_case: bool | None = False,
        fee: str | int | Sequence[str | int] | set[str] | set[int] | None = (),
        level: str | None = None,
        show_sql: str | PathLike[str] | None = None,
        stream: bool | None = False,
        memory_limit: str | None = None,
        threads: int | None = None,
    ) -> Inspection:
        """How order lines would be read: tables, columns, what is left out, and the totals. It writes nothing.

        Args:
            table: The table or view to read.
            query: A SELECT to read instead of a table.
            where: Read only the rows that meet this condition.
            basket: The basket id. Repeat it for a key of several columns.
            item: The item code.
            quantity: Units bought; below zero for returns.
            customer: The customer id.
            label: A readable name of the item.
            price: The price of one unit.
            amount: The value of the whole line.
            time: The date or time of the sale.
            store: The store, or the country, where it was sold.
            timezone: The shop's, such as Europe/Paris, for times that have a zone.
            status: An order's status, an event type, or a flag like is_test. One, or a list.
            sold: A status that is a sale; the column's other values are not. One, or a list.
            discount: A discount. Say its kind as COLUMN:share, :percent, :price, :unit, :line or :order. One, or a
                list.
            refund: What was given back, as COLUMN:units, :line or :order; or COLUMN=VALUE for refund lines.
            currency: The currency of the price or amount.
            products: A table with a row for each item: its name and categories.
            orders: A table with a row for each basket: its customer, time and store.
            join: How to reach products, orders, categories or customers. One, or a list. "none" guesses neither of the
                last two.
            item_map: A table of two columns: a code, and the code to count it as.
            fold_case: Merge item codes that differ only in letter case or outer spaces.
            fee: An item that is no product: never trusted or offered. One, or a list.
            level: Mine categories in place of products: a column such as category.
            show_sql: Write the statements that ran, with their times, to this script.
            stream: Copy the lines from the server to a temporary DuckDB, and work there.
            memory_limit: Such as 2GB. Past it, work spills to disk.
            threads: Default: all cores.
        """

    def mine(
        self,
        table: Any = None,
        *,
        query: str | None = None,
        where: str | None = None,
        name: str | None = None,
        basket: str | Sequence[str] | set[str] | None = (),
        item: str | None = None,
        quantity: str | None = None,
        customer: str | None = None,
        label: str | None = None,
        price: str | None = None,
        amount: str | None = None,
        time: str | None = None,
        store: str | None = None,
        timezone: str | None = None,
        status: str | Sequence[str] | set[str] | None = (),
        sold: str | Sequence[str] | set[str] | None = (),
        discount: str | Sequence[str] | set[str] | None = (),
        refund: str | Sequence[str] | set[str] | None = (),
        currency: str | None = None,
        products: Any = None,
        orders: Any = None,
        join: str | Sequence[str] | set[str] | None = (),
        item_map: Any = None,
        fold_case: bool | None = False,
        fee: str | int | Sequence[str | int] | set[str] | set[int] | None = (),
        level: str | None = None,
        hierarchy: Any = None,
        attribute: str | Sequence[str] | set[str] | None = (),
        min_support: float | None = None,
        min_count: int | None = None,
        min_confidence: float | None = None,
        top_k: int | None = None,
        max_length: int | None = None,
        max_rhs: int | None = 1,
        lhs: str | int | Sequence[str | int] | set[str] | set[int] | None = (),
        rhs: str | int | Sequence[str | int] | set[str] | set[int] | None = (),
        exclude: str | int | Sequence[str | int] | set[str] | set[int] | None = (),
        max_itemsets: int | None = 10000000,
        refresh: bool | None = False,
        significance: float | None = 0.05,
        control: str | Sequence[str] | set[str] | None = (),
        promotions: Any = None,
        examine: Literal['promising', 'all', 'none'] | None = 'promising',
        substitutes: bool | None = False,
        popular_items: int | None = 200,
        next: str | None = None,
        by: str | None = None,
        group_min_count: int | None = None,
        show_sql: str | PathLike[str] | None = None,
        schema: str | None = 'mined',
        results: Any = None,
        stream: bool | None = False,
        memory_limit: str | None = None,
        threads: int | None = None,
    ) -> MiningRun:
        """Mine a table, a view, a DataFrame or `query=`, and publish its itemsets and rules.

        Args:
            table: The table or view to read.
            query: A SELECT to read instead of a table.
            where: Read only the rows that meet this condition.
            name: The name of the results. Default: the table's.
            basket: The basket id. Repeat it for a key of several columns.
            item: The item code.
            quantity: Units bought; below zero for returns.
            customer: The customer id.
            label: A readable name of the item.
            price: The price of one unit.
            amount: The value of the whole line.
            time: The date or time of the sale.
            store: The store, or the country, where it was sold.
            timezone: The shop's, such as Europe/Paris, for times that have a zone.
            status: An order's status, an event type, or a flag like is_test. One, or a list.
            sold: A status that is a sale; the column's other values are not. One, or a list.
            discount: A discount. Say its kind as COLUMN:share, :percent, :price, :unit, :line or :order. One, or a
                list.
            refund: What was given back, as COLUMN:units, :line or :order; or COLUMN=VALUE for refund lines.
            currency: The currency of the price or amount.
            products: A table with a row for each item: its name and categories.
            orders: A table with a row for each basket: its customer, time and store.
            join: How to reach products, orders, categories or customers. One, or a list. "none" guesses neither of the
                last two.
            item_map: A table of two columns: a code, and the code to count it as.
            fold_case: Merge item codes that differ only in letter case or outer spaces.
            fee: An item that is no product: never trusted or offered. One, or a list.
            level: Mine categories in place of products: a column such as category.
            hierarchy: A table of item codes and their categories, which all become items.
            attribute: Count a basket's value as an item: a column, weekday, month or hour. One, or a list.
            min_support: The least share of baskets. Default: proposed from the data.
            min_count: The same, as a number of baskets.
            min_confidence: The least confidence. Default: 0.25, or proposed along with the support.
            top_k: Find the N commonest rules; no support is needed.
            max_length: The most items in a rule. Default: no cap.
            max_rhs: The most items on a rule's right side.
            lhs: Only these items or categories on the left; "*bread*" is a pattern. One, or a list.
            rhs: Only these items or categories on the right. One, or a list.
            exclude: Keep this item or category out of all rules. One, or a list.
            max_itemsets: Refuse a search that would find more.
            refresh: Reuse the work of the last refresh=True run. The results equal a full run's.
            significance: The chance of any false rule on the short list, given what the run could control for.
            control: Control for this column too, such as a channel. It needs one value for each basket. One, or a list.
            promotions: What was promoted: an item, a week or dates, perhaps a store. Found by name; "none" turns that
                off.
            examine: Which rules get a verdict, and the figures of judging.
            substitutes: Also find pairs that the same customers buy, but seldom together.
            popular_items: How many best-sellers substitutes=True compares.
            next: Also find what customers go on to buy within a time, such as "30 days".
            by: Also mine each group: by a column, "segment" or "segment:NAME".
            group_min_count: The least count of a rule in a group, however small the group.
            show_sql: Write the statements that ran, with their times, to this script.
            schema: The schema of the results.
            results: Keep the results in this database, and only read DB.
            stream: Copy the lines from the server to a temporary DuckDB, and work there.
            memory_limit: Such as 2GB. Past it, work spills to disk.
            threads: Default: all cores.
        """

    def rules(
        self,
        *,
        all: bool | None = False,
        sort: str | None = None,
        measure: str | Sequence[str] | set[str] | None = (),
        across: str | None = None,
        next: bool | None = False,
        item: str | int | Sequence[str | int] | set[str] | set[int] | None = (),
        limit: int | None = None,
        name: str | None = None,
        run: int | None = None,
        schema: str | None = 'mined',
    ) -> pd.DataFrame:
        """The trusted short list of the newest run, best first; with `all=True`, every rule.

        Args:
            all: Every rule, not only the short list.
            sort: Best first: lift, revenue, extra_revenue, ... Default: rank; with all=True, lift.
            measure: Also show this measure, or "all". One, or a list.
            across: Only rules whose sides differ in this category, such as department.
            next: What customers go on to buy, as found by basket mine --next.
            item: Only those with this item, category or "*pattern*". One, or a list.
            limit: How many; 0 for all. Default: 20 in a printed table, otherwise all.
            name: Which results, where there are several.
            run: Read this run, not the newest.
            schema: The schema of the results.
        """

    def judge(
        self,
        table: Any = None,
        *,
        lhs: str | int | Sequence[str | int] | set[str] | set[int] | None = (),
        rhs: str | int | Sequence[str | int] | set[str] | set[int] | None = (),
        rules: Any = None,
        name: str | None = None,
        significance: float | None = 0.05,
        query: str | None = None,
        where: str | None = None,
        basket: str | Sequence[str] | set[str] | None = (),
        item: str | None = None,
        quantity: str | None = None,
        customer: str | None = None,
        label: str | None = None,
        price: str | None = None,
        amount: str | None = None,
        time: str | None = None,
        store: str | None = None,
        timezone: str | None = None,
        status: str | Sequence[str] | set[str] | None = (),
        sold: str | Sequence[str] | set[str] | None = (),
        discount: str | Sequence[str] | set[str] | None = (),
        refund: str | Sequence[str] | set[str] | None = (),
        currency: str | None = None,
        products: Any = None,
        orders: Any = None,
        join: str | Sequence[str] | set[str] | None = (),
        item_map: Any = None,
        fold_case: bool | None = False,
        fee: str | int | Sequence[str | int] | set[str] | set[int] | None = (),
        level: str | None = None,
        hierarchy: Any = None,
        attribute: str | Sequence[str] | set[str] | None = (),
        control: str | Sequence[str] | set[str] | None = (),
        promotions: Any = None,
        show_sql: str | PathLike[str] | None = None,
        schema: str | None = 'mined',
        results: Any = None,
        stream: bool | None = False,
        memory_limit: str | None = None,
        threads: int | None = None,
    ) -> pd.DataFrame:
        """Counts, verdicts and figures for your own rules: one by `lhs=` and `rhs=`, or a DataFrame by `rules=`.

        Args:
            table: The table or view to read.
            lhs: An item of the left side, by code or label. One, or a list.
            rhs: An item of the right side. One, or a list.
            rules: Or many rules, as mlxtend or arules write them: a table, CSV or Parquet file.
            name: Without table: the run whose lines to read, where there are several.
            significance: The chance that any of the given rules passes though it is false.
            query: A SELECT to read instead of a table.
            where: Read only the rows that meet this condition.
            basket: The basket id. Repeat it for a key of several columns.
            item: The item code.
            quantity: Units bought; below zero for returns.
            customer: The customer id.
            label: A readable name of the item.
            price: The price of one unit.
            amount: The value of the whole line.
            time: The date or time of the sale.
            store: The store, or the country, where it was sold.
            timezone: The shop's, such as Europe/Paris, for times that have a zone.
            status: An order's status, an event type, or a flag like is_test. One, or a list.
            sold: A status that is a sale; the column's other values are not. One, or a list.
            discount: A discount. Say its kind as COLUMN:share, :percent, :price, :unit, :line or :order. One, or a
                list.
            refund: What was given back, as COLUMN:units, :line or :order; or COLUMN=VALUE for refund lines.
            currency: The currency of the price or amount.
            products: A table with a row for each item: its name and categories.
            orders: A table with a row for each basket: its customer, time and store.
            join: How to reach products, orders, categories or customers. One, or a list. "none" guesses neither of the
                last two.
            item_map: A table of two columns: a code, and the code to count it as.
            fold_case: Merge item codes that differ only in letter case or outer spaces.
            fee: An item that is no product: never trusted or offered. One, or a list.
            level: Mine categories in place of products: a column such as category.
            hierarchy: A table of item codes and their categories, which all become items.
            attribute: Count a basket's value as an item: a column, weekday, month or hour. One, or a list.
            control: Control for this column too, such as a channel. It needs one value for each basket. One, or a list.
            promotions: What was promoted: an item, a week or dates, perhaps a store. Found by name; "none" turns that
                off.
            show_sql: Write the statements that ran, with their times, to this script.
            schema: The schema of the results.
            results: Keep the results in this database, and only read DB.
            stream: Copy the lines from the server to a temporary DuckDB, and work there.
            memory_limit: Such as 2GB. Past it, work spills to disk.
            threads: Default: all cores.
        """

    def review(
        self,
        category: str | Sequence[str] | set[str] | None = (),
        table: Any = None,
        *,
        level: str | None = None,
        hierarchy: Any = None,
        significance: float | None = 0.05,
        query: str | None = None,
        where: str | None = None,
        name: str | None = None,
        basket: str | Sequence[str] | set[str] | None = (),
        item: str | None = None,
        quantity: str | None = None,
        customer: str | None = None,
        label: str | None = None,
        price: str | None = None,
        amount: str | None = None,
        time: str | None = None,
        store: str | None = None,
        timezone: str | None = None,
        status: str | Sequence[str] | set[str] | None = (),
        sold: str | Sequence[str] | set[str] | None = (),
        discount: str | Sequence[str] | set[str] | None = (),
        refund: str | Sequence[str] | set[str] | None = (),
        currency: str | None = None,
        products: Any = None,
        orders: Any = None,
        join: str | Sequence[str] | set[str] | None = (),
        item_map: Any = None,
        fold_case: bool | None = False,
        fee: str | int | Sequence[str | int] | set[str] | set[int] | None = (),
        control: str | Sequence[str] | set[str] | None = (),
        promotions: Any = None,
        show_sql: str | PathLike[str] | None = None,
        schema: str | None = 'mined',
        results: Any = None,
        stream: bool | None = False,
        memory_limit: str | None = None,
        threads: int | None = None,
    ) -> ReviewRun:
        """Review categories: what sells with each, what replaces what, how shoppers divide it, and what could go.

        Args:
            category: A category, type or department, or products like "*mug*". Default: all.
            table: The table or view to read.
            level: The level of the catalogue that counts as its categories.
            hierarchy: A table of item codes and their categories, in place of the products'.
            significance: The chance that any of the trusted partners is false.
            query: A SELECT to read instead of a table.
            where: Read only the rows that meet this condition.
            name: The name of the results. Default: the table's.
            basket: The basket id. Repeat it for a key of several columns.
            item: The item code.
            quantity: Units bought; below zero for returns.
            customer: The customer id.
            label: A readable name of the item.
            price: The price of one unit.
            amount: The value of the whole line.
            time: The date or time of the sale.
            store: The store, or the country, where it was sold.
            timezone: The shop's, such as Europe/Paris, for times that have a zone.
            status: An order's status, an event type, or a flag like is_test. One, or a list.
            sold: A status that is a sale; the column's other values are not. One, or a list.
            discount: A discount. Say its kind as COLUMN:share, :percent, :price, :unit, :line or :order. One, or a
                list.
            refund: What was given back, as COLUMN:units, :line or :order; or COLUMN=VALUE for refund lines.
            currency: The currency of the price or amount.
            products: A table with a row for each item: its name and categories.
            orders: A table with a row for each basket: its customer, time and store.
            join: How to reach products, orders, categories or customers. One, or a list. "none" guesses neither of the
                last two.
            item_map: A table of two columns: a code, and the code to count it as.
            fold_case: Merge item codes that differ only in letter case or outer spaces.
            fee: An item that is no product: never trusted or offered. One, or a list.
            control: Control for this column too, such as a channel. It needs one value for each basket. One, or a list.
            promotions: What was promoted: an item, a week or dates, perhaps a store. Found by name; "none" turns that
                off.
            show_sql: Write the statements that ran, with their times, to this script.
            schema: The schema of the results.
            results: Keep the results in this database, and only read DB.
            stream: Copy the lines from the server to a temporary DuckDB, and work there.
            memory_limit: Such as 2GB. Past it, work spills to disk.
            threads: Default: all cores.
        """

    def itemsets(
        self,
        *,
        only: Literal['closed', 'maximal', 'generators'] | None = None,
        sort: str | None = 'count',
        item: str | int | Sequence[str | int] | set[str] | set[int] | None = (),
        limit: int | None = None,
        name: str | None = None,
        run: int | None = None,
        schema: str | None = 'mined',
    ) -> pd.DataFrame:
        """The frequent itemsets of the newest run, commonest first.

        Args:
            only: Only the itemsets of this kind.
            sort: Highest first: count or size.
            item: Only those with this item, category or "*pattern*". One, or a list.
            limit: How many; 0 for all. Default: 20 in a printed table, otherwise all.
            name: Which results, where there are several.
            run: Read this run, not the newest.
            schema: The schema of the results.
        """

    def items(
        self,
        *,
        sort: str | None = None,
        item: str | int | Sequence[str | int] | set[str] | set[int] | None = (),
        limit: int | None = None,
        name: str | None = None,
        run: int | None = None,
        schema: str | None = 'mined',
    ) -> pd.DataFrame:
        """Each item's scorecard: who buys it, what it earns, and what sells with it.

        Args:
            sort: Highest first: count, customers, repeat_rate, revenue, rest_ratio, ... Default: partner_revenue, or
                count.
            item: Only those with this item, category or "*pattern*". One, or a list.
            limit: How many; 0 for all. Default: 20 in a printed table, otherwise all.
            name: Which results, where there are several.
            run: Read this run, not the newest.
            schema: The schema of the results.
        """

    def substitutes(
        self,
        *,
        sort: str | None = 'shortfall',
        item: str | int | Sequence[str | int] | set[str] | set[int] | None = (),
        limit: int | None = None,
        name: str | None = None,
        run: int | None = None,
        schema: str | None = 'mined',
    ) -> pd.DataFrame:
        """Popular pairs that are bought together far less often than chance allows for.

        Args:
            sort: shortfall, adjusted_lift or size_p_value.
            item: Only those with this item, category or "*pattern*". One, or a list.
            limit: How many; 0 for all. Default: 20 in a printed table, otherwise all.
            name: Which results, where there are several.
            run: Read this run, not the newest.
            schema: The schema of the results.
        """

    def groups(
        self,
        *,
        show: Literal['differences', 'rules'] | None = 'differences',
        all: bool | None = False,
        group: str | None = None,
        sort: str | None = None,
        item: str | int | Sequence[str | int] | set[str] | set[int] | None = (),
        limit: int | None = None,
        name: str | None = None,
        run: int | None = None,
        schema: str | None = 'mined',
    ) -> pd.DataFrame:
        """The rules that differ between the groups of a run with `by=`.

        Args:
            show: The rules that really differ, or the trusted rules of the groups.
            all: With show="rules": every rule, not only the trusted ones.
            group: Only this group.
            sort: Default: evidence; for rules, extra_revenue, or with all=True lift.
            item: Only those with this item, category or "*pattern*". One, or a list.
            limit: How many; 0 for all. Default: 20 in a printed table, otherwise all.
            name: Which results, where there are several.
            run: Read this run, not the newest.
            schema: The schema of the results.
        """

    def baskets(
        self,
        rule_id: str | None = None,
        *,
        lhs: str | int | Sequence[str | int] | set[str] | set[int] | None = (),
        rhs: str | int | Sequence[str | int] | set[str] | set[int] | None = (),
        table: Any = None,
        name: str | None = None,
        run: int | None = None,
        schema: str | None = 'mined',
        results: Any = None,
        stream: bool | None = False,
    ) -> pd.DataFrame:
        """The baskets behind a rule.

        Args:
            rule_id: A rule's id, or the start of it.
            lhs: Or its left side: an item, or any of a category or pattern. One, or a list.
            rhs: And its right side. One, or a list.
            table: Default: the table that was mined.
            name: Which results, where there are several.
            run: Read this run, not the newest.
            schema: The schema of the results.
            results: Keep the results in this database, and only read DB.
            stream: Copy the lines from the server to a temporary DuckDB, and work there.
        """

    @overload
    def recommend(
        self,
        items: Any = (),
        *,
        limit: int | None = 10,
        without: Any = (),
        fee: Any = (),
        skip_unknown: bool | None = False,
        for_: Any = None,
        offer: Literal['new', 'again', 'any'] | None = None,
        time: str | None = None,
        table: Any = None,
        query: str | None = None,
        where: str | None = None,
        customers: bool | None = False,
        out: None = None,
        into: None = None,
        replace: bool | None = False,
        basket: str | Sequence[str] | set[str] | None = (),
        item: str | None = None,
        quantity: str | None = None,
        customer: str | None = None,
        status: str | Sequence[str] | set[str] | None = (),
        sold: str | Sequence[str] | set[str] | None = (),
        discount: str | Sequence[str] | set[str] | None = (),
        refund: str | Sequence[str] | set[str] | None = (),
        currency: str | None = None,
        name: str | None = None,
        run: int | None = None,
        schema: str | None = 'mined',
        results: Any = None,
        stream: bool | None = False,
        memory_limit: str | None = None,
        threads: int | None = None,
    ) -> pd.DataFrame:
        """Items to offer with a cart, or with many. With `out=` or `into=`, the number of rows written.

        Args:
            items: The cart, by code or label.
            limit: How many for each cart; 0 for all.
            without: Never recommend this item, category or pattern. One, or a list.
            fee: Treat this as a fee too; 'none' offers the run's fees. One, or a list.
            skip_unknown: Go on without items that were never mined.
            for_: Whose cart it is: their earlier purchases join in.
            offer: With customers=True or for_: items that are new to them (the default), to buy again, or either.
            time: The date or time of the sale, in the customers' lines.
            table: Many carts: a row for each cart and item.
            query: A SELECT of the carts, instead of a table.
            where: Read only the rows of carts that meet this condition.
            customers: For every customer, from all they bought. Default table: the one mined.
            out: For many carts: write a .csv or .parquet file.
            into: For many carts: write a table beside them.
            replace: Replace the table of into, if it exists.
            basket: The basket id. Repeat it for a key of several columns.
            item: The item code.
            quantity: Units bought; below zero for returns.
            customer: The customer id.
            status: An order's status, an event type, or a flag like is_test. One, or a list.
            sold: A status that is a sale; the column's other values are not. One, or a list.
            discount: A discount. Say its kind as COLUMN:share, :percent, :price, :unit, :line or :order. One, or a
                list.
            refund: What was given back, as COLUMN:units, :line or :order; or COLUMN=VALUE for refund lines.
            currency: The currency of the price or amount.
            name: Which results, where there are several.
            run: Read this run, not the newest.
            schema: The schema of the results.
            results: Keep the results in this database, and only read DB.
            stream: Copy the lines from the server to a temporary DuckDB, and work there.
            memory_limit: Such as 2GB. Past it, work spills to disk.
            threads: Default: all cores.
        """

    @overload
    def recommend(
        self,
        items: Any = (),
        *,
        limit: int | None = 10,
        without: Any = (),
        fee: Any = (),
        skip_unknown: bool | None = False,
        for_: Any = None,
        offer: Literal['new', 'again', 'any'] | None = None,
        time: str | None = None,
        table: Any = None,
        query: str | None = None,
        where: str | None = None,
        customers: bool | None = False,
        out: str | PathLike[str],
        into: str | None = None,
        replace: bool | None = False,
        basket: str | Sequence[str] | set[str] | None = (),
        item: str | None = None,
        quantity: str | None = None,
        customer: str | None = None,
        status: str | Sequence[str] | set[str] | None = (),
        sold: str | Sequence[str] | set[str] | None = (),
        discount: str | Sequence[str] | set[str] | None = (),
        refund: str | Sequence[str] | set[str] | None = (),
        currency: str | None = None,
        name: str | None = None,
        run: int | None = None,
        schema: str | None = 'mined',
        results: Any = None,
        stream: bool | None = False,
        memory_limit: str | None = None,
        threads: int | None = None,
    ) -> int:
        """Items to offer with a cart, or with many. With `out=` or `into=`, the number of rows written.

        Args:
            items: The cart, by code or label.
            limit: How many for each cart; 0 for all.
            without: Never recommend this item, category or pattern. One, or a list.
            fee: Treat this as a fee too; 'none' offers the run's fees. One, or a list.
            skip_unknown: Go on without items that were never mined.
            for_: Whose cart it is: their earlier purchases join in.
            offer: With customers=True or for_: items that are new to them (the default), to buy again, or either.
            time: The date or time of the sale, in the customers' lines.
            table: Many carts: a row for each cart and item.
            query: A SELECT of the carts, instead of a table.
            where: Read only the rows of carts that meet this condition.
            customers: For every customer, from all they bought. Default table: the one mined.
            out: For many carts: write a .csv or .parquet file.
            into: For many carts: write a table beside them.
            replace: Replace the table of into, if it exists.
            basket: The basket id. Repeat it for a key of several columns.
            item: The item code.
            quantity: Units bought; below zero for returns.
            customer: The customer id.
            status: An order's status, an event type, or a flag like is_test. One, or a list.
            sold: A status that is a sale; the column's other values are not. One, or a list.
            discount: A discount. Say its kind as COLUMN:share, :percent, :price, :unit, :line or :order. One, or a
                list.
            refund: What was given back, as COLUMN:units, :line or :order; or COLUMN=VALUE for refund lines.
            currency: The currency of the price or amount.
            name: Which results, where there are several.
            run: Read this run, not the newest.
            schema: The schema of the results.
            results: Keep the results in this database, and only read DB.
            stream: Copy the lines from the server to a temporary DuckDB, and work there.
            memory_limit: Such as 2GB. Past it, work spills to disk.
            threads: Default: all cores.
        """

    @overload
    def recommend(
        self,
        items: Any = (),
        *,
        limit: int | None = 10,
        without: Any = (),
        fee: Any = (),
        skip_unknown: bool | None = False,
        for_: Any = None,
        offer: Literal['new', 'again', 'any'] | None = None,
        time: str | None = None,
        table: Any = None,
        query: str | None = None,
        where: str | None = None,
        customers: bool | None = False,
        out: str | PathLike[str] | None = None,
        into: str,
        replace: bool | None = False,
        basket: str | Sequence[str] | set[str] | None = (),
        item: str | None = None,
        quantity: str | None = None,
        customer: str | None = None,
        status: str | Sequence[str] | set[str] | None = (),
        sold: str | Sequence[str] | set[str] | None = (),
        discount: str | Sequence[str] | set[str] | None = (),
        refund: str | Sequence[str] | set[str] | None = (),
        currency: str | None = None,
        name: str | None = None,
        run: int | None = None,
        schema: str | None = 'mined',
        results: Any = None,
        stream: bool | None = False,
        memory_limit: str | None = None,
        threads: int | None = None,
    ) -> int:
        """Items to offer with a cart, or with many. With `out=` or `into=`, the number of rows written.

        Args:
            items: The cart, by code or label.
            limit: How many for each cart; 0 for all.
            without: Never recommend this item, category or pattern. One, or a list.
            fee: Treat this as a fee too; 'none' offers the run's fees. One, or a list.
            skip_unknown: Go on without items that were never mined.
            for_: Whose cart it is: their earlier purchases join in.
            offer: With customers=True or for_: items that are new to them (the default), to buy again, or either.
            time: The date or time of the sale, in the customers' lines.
            table: Many carts: a row for each cart and item.
            query: A SELECT of the carts, instead of a table.
            where: Read only the rows of carts that meet this condition.
            customers: For every customer, from all they bought. Default table: the one mined.
            out: For many carts: write a .csv or .parquet file.
            into: For many carts: write a table beside them.
            replace: Replace the table of into, if it exists.
            basket: The basket id. Repeat it for a key of several columns.
            item: The item code.
            quantity: Units bought; below zero for returns.
            customer: The customer id.
            status: An order's status, an event type, or a flag like is_test. One, or a list.
            sold: A status that is a sale; the column's other values are not. One, or a list.
            discount: A discount. Say its kind as COLUMN:share, :percent, :price, :unit, :line or :order. One, or a
                list.
            refund: What was given back, as COLUMN:units, :line or :order; or COLUMN=VALUE for refund lines.
            currency: The currency of the price or amount.
            name: Which results, where there are several.
            run: Read this run, not the newest.
            schema: The schema of the results.
            results: Keep the results in this database, and only read DB.
            stream: Copy the lines from the server to a temporary DuckDB, and work there.
            memory_limit: Such as 2GB. Past it, work spills to disk.
            threads: Default: all cores.
        """

    def evaluate(
        self,
        table: Any = None,
        *,
        name: str | None = None,
        run: int | None = None,
        holdout: float | None = 0.2,
        top: int | None = 10,
        seed: int | None = 0,
        query: str | None = None,
        where: str | None = None,
        basket: str | Sequence[str] | set[str] | None = (),
        item: str | None = None,
        quantity: str | None = None,
        customer: str | None = None,
        label: str | None = None,
        price: str | None = None,
        amount: str | None = None,
        time: str | None = None,
        store: str | None = None,
        timezone: str | None = None,
        status: str | Sequence[str] | set[str] | None = (),
        sold: str | Sequence[str] | set[str] | None = (),
        discount: str | Sequence[str] | set[str] | None = (),
        refund: str | Sequence[str] | set[str] | None = (),
        currency: str | None = None,
        products: Any = None,
        orders: Any = None,
        join: str | Sequence[str] | set[str] | None = (),
        item_map: Any = None,
        fold_case: bool | None = False,
        fee: str | int | Sequence[str | int] | set[str] | set[int] | None = (),
        level: str | None = None,
        hierarchy: Any = None,
        attribute: str | Sequence[str] | set[str] | None = (),
        min_support: float | None = None,
        min_count: int | None = None,
        min_confidence: float | None = None,
        top_k: int | None = None,
        max_length: int | None = None,
        max_rhs: int | None = 1,
        lhs: str | int | Sequence[str | int] | set[str] | set[int] | None = (),
        rhs: str | int | Sequence[str | int] | set[str] | set[int] | None = (),
        exclude: str | int | Sequence[str | int] | set[str] | set[int] | None = (),
        max_itemsets: int | None = 10000000,
        significance: float | None = 0.05,
        control: str | Sequence[str] | set[str] | None = (),
        promotions: Any = None,
        examine: Literal['promising', 'all', 'none'] | None = 'promising',
        next: str | None = None,
        segments: bool | None = False,
        as_of: str | date | None = None,
        method: str | None = None,
        k: int | None = None,
        show_sql: str | PathLike[str] | None = None,
        schema: str | None = 'mined',
        results: Any = None,
        stream: bool | None = False,
        memory_limit: str | None = None,
        threads: int | None = None,
    ) -> Evaluation:
        """Mine the earlier baskets, and test the rules on the later ones.

        Args:
            table: The table or view to read.
            name: Whose settings to test; with table, a name for the test.
            run: Test the settings of this run, not the newest.
            holdout: The share of baskets to test on; with segments=True, of days.
            top: A hit is a hidden item among this many recommendations.
            seed: Chooses the hidden items, and a split without a time.
            query: A SELECT to read instead of a table.
            where: Read only the rows that meet this condition.
            basket: The basket id. Repeat it for a key of several columns.
            item: The item code.
            quantity: Units bought; below zero for returns.
            customer: The customer id.
            label: A readable name of the item.
            price: The price of one unit.
            amount: The value of the whole line.
            time: The date or time of the sale.
            store: The store, or the country, where it was sold.
            timezone: The shop's, such as Europe/Paris, for times that have a zone.
            status: An order's status, an event type, or a flag like is_test. One, or a list.
            sold: A status that is a sale; the column's other values are not. One, or a list.
            discount: A discount. Say its kind as COLUMN:share, :percent, :price, :unit, :line or :order. One, or a
                list.
            refund: What was given back, as COLUMN:units, :line or :order; or COLUMN=VALUE for refund lines.
            currency: The currency of the price or amount.
            products: A table with a row for each item: its name and categories.
            orders: A table with a row for each basket: its customer, time and store.
            join: How to reach products, orders, categories or customers. One, or a list. "none" guesses neither of the
                last two.
            item_map: A table of two columns: a code, and the code to count it as.
            fold_case: Merge item codes that differ only in letter case or outer spaces.
            fee: An item that is no product: never trusted or offered. One, or a list.
            level: Mine categories in place of products: a column such as category.
            hierarchy: A table of item codes and their categories, which all become items.
            attribute: Count a basket's value as an item: a column, weekday, month or hour. One, or a list.
            min_support: The least share of baskets. Default: proposed from the data.
            min_count: The same, as a number of baskets.
            min_confidence: The least confidence. Default: 0.25, or proposed along with the support.
            top_k: Find the N commonest rules; no support is needed.
            max_length: The most items in a rule. Default: no cap.
            max_rhs: The most items on a rule's right side.
            lhs: Only these items or categories on the left; "*bread*" is a pattern. One, or a list.
            rhs: Only these items or categories on the right. One, or a list.
            exclude: Keep this item or category out of all rules. One, or a list.
            max_itemsets: Refuse a search that would find more.
            significance: The chance of any false rule on the short list, given what the run could control for.
            control: Control for this column too, such as a channel. It needs one value for each basket. One, or a list.
            promotions: What was promoted: an item, a week or dates, perhaps a store. Found by name; "none" turns that
                off.
            examine: Which rules get a verdict, and the figures of judging.
            next: Also find what customers go on to buy within a time, such as "30 days".
            segments: Test segments, not rules: each one's later spend and return rate, beside RFM.
            as_of: With segments=True: fit as of this day. Default: by holdout.
            method: With segments=True: as in basket segment.
            k: With segments=True: as in basket segment.
            show_sql: Write the statements that ran, with their times, to this script.
            schema: The schema of the results.
            results: Keep the results in this database, and only read DB.
            stream: Copy the lines from the server to a temporary DuckDB, and work there.
            memory_limit: Such as 2GB. Past it, work spills to disk.
            threads: Default: all cores.
        """

    def export(
        self,
        out: str | PathLike[str] | None = None,
        *,
        into: str | None = None,
        to: Any = None,
        replace: bool | None = False,
        view: str | None = 'rules',
        format: Literal['csv', 'parquet', 'pmml'] | None = None,
        where: str | None = None,
        name: str | None = None,
        run: int | None = None,
        schema: str | None = 'mined',
    ) -> Exported:
        """Write results to a CSV, Parquet or PMML file; or with `into=`, to a table of this database.

        Args:
            out: Ends in .csv, .parquet or .pmml.
            into: Write this table instead of a file.
            to: The database of that table. Default: DB.
            replace: Replace the table of into, if it exists.
            view: rules, top_rules, itemsets, rule_items, segments, or another results view.
            format: Default: what the file's name ends in.
            where: Only the rows that meet this condition.
            name: Which results, where there are several.
            run: Read this run, not the newest.
            schema: The schema of the results.
        """

    def report(
        self,
        out: str | PathLike[str] | None = 'report.html',
        *,
        title: str | None = None,
        review: str | None = None,
        segments: str | None = None,
        categories: Any = None,
        show_values: str | Sequence[str] | set[str] | None = (),
        customer_ids: bool | None = False,
        name: str | None = None,
        run: int | None = None,
        schema: str | None = 'mined',
    ) -> Reported:
        """Write the results as one HTML file that works offline.

        Args:
            out: Ends in .html.
            title: The heading. Default: the name of the results.
            review: The category review to show, if its name differs from the rules'.
            segments: The segmentation to show, if its name differs from the rules'.
            categories: For the matrix: a table of two columns, an item and its category.
            show_values: Show all values of this column, though they might name people. One, or a list.
            customer_ids: Allow customer ids, and all other values, in the file.
            name: Which results, where there are several.
            run: Read this run, not the newest.
            schema: The schema of the results.
        """

    def charts(
        self,
        *,
        item: str | None = None,
        segments: str | None = None,
        categories: Any = None,
        show_values: str | Sequence[str] | set[str] | None = (),
        customer_ids: bool | None = False,
        name: str | None = None,
        run: int | None = None,
        schema: str | None = 'mined',
    ) -> dict[str, Any]:
        """The report's charts as Plotly figures, by name.

        Args:
            item: Only the rules with this item, by code or label.
            segments: The segmentation to show, if its name differs from the rules'.
            categories: For the matrix: a table of two columns, an item and its category.
            show_values: Show all values of this column, though they might name people. One, or a list.
            customer_ids: Allow customer ids, and all other values, in the file.
            name: Which results, where there are several.
            run: Read this run, not the newest.
            schema: The schema of the results.
        """

    def segment(
        self,
        table: Any = None,
        *,
        query: str | None = None,
        where: str | None = None,
        name: str | None = None,
        basket: str | Sequence[str] | set[str] | None = (),
        item: str | None = None,
        quantity: str | None = None,
        customer: str | None = None,
        price: str | None = None,
        amount: str | None = None,
        time: str | None = None,
        store: str | None = None,
        timezone: str | None = None,
        status: str | Sequence[str] | set[str] | None = (),
        sold: str | Sequence[str] | set[str] | None = (),
        discount: str | Sequence[str] | set[str] | None = (),
        refund: str | Sequence[str] | set[str] | None = (),
        currency: str | None = None,
        products: Any = None,
        orders: Any = None,
        join: str | Sequence[str] | set[str] | None = (),
        item_map: Any = None,
        fold_case: bool | None = False,
        fee: str | int | Sequence[str | int] | set[str] | set[int] | None = (),
        as_of: str | date | None = None,
        category: str | None = None,
        id: str | None = None,
        features: str | Sequence[str] | set[str] | None = (),
        nominal: str | Sequence[str] | set[str] | None = (),
        ordinal: str | Sequence[str] | set[str] | dict[str, Any] | None = (),
        exclude: str | Sequence[str] | set[str] | None = (),
        describe: Any = None,
        fresh: bool | None = False,
        truth: str | None = None,
        scale: str | Sequence[str] | set[str] | dict[str, str] | None = (),
        weight: str | Sequence[str] | set[str] | dict[str, float] | None = (),
        nominal_as: str | None = 'match',
        pca: float | None = None,
        select_features: bool | None = False,
        k: int | None = None,
        min_k: int | None = None,
        max_k: int | None = None,
        choose_by: str | None = None,
        method: str | None = 'kmeans',
        metric: str | None = None,
        power: float | None = None,
        linkage: str | None = None,
        height: float | None = None,
        eps: float | None = None,
        min_neighbors: int | None = None,
        min_size: int | None = None,
        breaks: str | Sequence[str] | set[str] | dict[str, Any] | None = (),
        covariance: str | None = None,
        fuzziness: float | None = None,
        restarts: int | None = None,
        stability: int | None = 0,
        seed: int | None = 0,
        show_sql: str | PathLike[str] | None = None,
        schema: str | None = 'mined',
        results: Any = None,
        stream: bool | None = False,
        memory_limit: str | None = None,
        threads: int | None = None,
    ) -> SegmentRun:
        """Segment the customers of order lines, or the rows of a feature table.

        Args:
            table: The table or view to read.
            query: A SELECT to read instead of a table.
            where: Read only the rows that meet this condition.
            name: The name of the results. Default: the table's.
            basket: The basket id. Repeat it for a key of several columns.
            item: The item code.
            quantity: Units bought; below zero for returns.
            customer: The customer id.
            price: The price of one unit.
            amount: The value of the whole line.
            time: The date or time of the sale.
            store: The store, or the country, where it was sold.
            timezone: The shop's, such as Europe/Paris, for times that have a zone.
            status: An order's status, an event type, or a flag like is_test. One, or a list.
            sold: A status that is a sale; the column's other values are not. One, or a list.
            discount: A discount. Say its kind as COLUMN:share, :percent, :price, :unit, :line or :order. One, or a
                list.
            refund: What was given back, as COLUMN:units, :line or :order; or COLUMN=VALUE for refund lines.
            currency: The currency of the price or amount.
            products: A table with a row for each item: its name and categories.
            orders: A table with a row for each basket: its customer, time and store.
            join: How to reach products, orders, categories or customers. One, or a list. "none" guesses neither of the
                last two.
            item_map: A table of two columns: a code, and the code to count it as.
            fold_case: Merge item codes that differ only in letter case or outer spaces.
            fee: An item that is no product: never trusted or offered. One, or a list.
            as_of: Count recency from this day. Default: the last day of trading.
            category: The item's category, for shares of spend.
            id: The id of a ready table with a row a customer.
            features: The features to cluster on.
            nominal: Numbers to read as categories. Text always is.
            ordinal: A feature and its levels in order. One, or a list.
            exclude: Leave out an item or category, such as fuel; of a ready table, a column. One, or a list.
            describe: Profile the segments against this table, which has a row a customer.
            fresh: Do not keep the features, k and boundaries of this name's last fit.
            truth: Known classes to score the segments against.
            scale: auto (default), none, minmax, zscore, robust or log. One, or a list.
            weight: How much a feature counts; 0 only describes. One, or a list.
            nominal_as: match: a mismatch is 1 apart; or one-hot.
            pca: Keep N principal components, or a share of variance below 1.
            select_features: Search for the features that carry clusters; drop the rest.
            k: The number of segments. Default: the best of a range.
            min_k: The fewest to try. Default: 4 for order lines, else 2; 1 for BIC.
            max_k: The most to try. Default: 8 for order lines, else 10, and more while they score better.
            choose_by: silhouette, or bic (the default for mixtures).
            method: One of kmeans, kmedoids, hierarchical, dbscan, hdbscan, gaussian, naive-bayes, fuzzy, rfm.
            metric: euclidean (default), manhattan, minkowski, cosine, jaccard or gower.
            power: The power of the Minkowski distance.
            linkage: ward (default), single, complete, average, centroid or medoid.
            height: Cut the merge tree at this height instead of at k.
            eps: DBSCAN's radius, in scaled units. Default: one at which the segments hold steady.
            min_neighbors: Other points near a core point. Default: 4.
            min_size: The smallest segment of hdbscan. Default: about 2 % of the rows.
            breaks: For rfm: the upper ends of a feature's bands. Default: its quintiles. One, or a list.
            covariance: full, tied, diagonal or spherical. Default: the best by BIC.
            fuzziness: Above 1; higher is softer. Default: 2, or less if need be.
            restarts: How many starts to try.
            stability: Also score the agreement with N refits on resamples.
            seed: Fixes every random choice.
            show_sql: Write the statements that ran, with their times, to this script.
            schema: The schema of the results.
            results: Keep the results in this database, and only read DB.
            stream: Copy the lines from the server to a temporary DuckDB, and work there.
            memory_limit: Such as 2GB. Past it, work spills to disk.
            threads: Default: all cores.
        """

    def segments(
        self,
        name: str | None = None,
        *,
        show: Literal['profiles', 'traits', 'members', 'fading', 'memberships', 'features', 'scores', 'merges', 'k-distances', 'parameters', 'descriptions'] | None = 'profiles',
        run: int | None = None,
        schema: str | None = 'mined',
    ) -> pd.DataFrame:
        """The profiles of a segmentation, or what else `show` names.

        Args:
            name: Which segments, where there are several.
            show: What to show.
            run: Read this run, not the newest.
            schema: The schema of the results.
        """

    def assign(
        self,
        table: Any = None,
        *,
        name: str | None = None,
        update: bool | None = False,
        query: str | None = None,
        where: str | None = None,
        as_of: str | date | None = None,
        schema: str | None = 'mined',
        results: Any = None,
        stream: bool | None = False,
        memory_limit: str | None = None,
        threads: int | None = None,
    ) -> SegmentRun:
        """Place customers in the published segments, without refitting.

        Args:
            table: The table or view to read.
            name: Which segments, where there are several.
            update: Place known customers anew from other order lines than the fit's.
            query: A SELECT to read instead of a table.
            where: Read only the rows that meet this condition.
            as_of: Count recency from this day. Default: the last day of trading.
            schema: The schema of the results.
            results: Keep the results in this database, and only read DB.
            stream: Copy the lines from the server to a temporary DuckDB, and work there.
            memory_limit: Such as 2GB. Past it, work spills to disk.
            threads: Default: all cores.
        """

    def runs(
        self,
        name: str | None = None,
        *,
        schema: str | None = 'mined',
    ) -> pd.DataFrame:
        """All runs, newest first.

        Args:
            name: Only the runs of this name.
            schema: The schema of the results.
        """

    def mining_run(
        self,
        *,
        name: str | None = None,
        run: int | None = None,
        schema: str | None = 'mined',
    ) -> MiningRun:
        """A run that `mine` published earlier: the newest, or the one that is named.

        Args:
            name: Which results, where there are several.
            run: Read this run, not the newest.
            schema: The schema of the results.
        """

    def segment_run(
        self,
        *,
        name: str | None = None,
        run: int | None = None,
        schema: str | None = 'mined',
    ) -> SegmentRun:
        """A run that `segment` or `assign` published earlier: the newest, or the one that is named.

        Args:
            name: Which results, where there are several.
            run: Read this run, not the newest.
            schema: The schema of the results.
        """

    def review_run(
        self,
        *,
        name: str | None = None,
        run: int | None = None,
        schema: str | None = 'mined',
    ) -> ReviewRun:
        """A run that `review` published earlier: the newest, or the one that is named.

        Args:
            name: Which results, where there are several.
            run: Read this run, not the newest.
            schema: The schema of the results.
        """

    def diff(
        self,
        *,
        show: Literal['rules', 'segments'] | None = None,
        against: int | None = None,
        since: str | None = None,
        change: str | Sequence[str] | set[str] | None = (),
        item: str | int | Sequence[str | int] | set[str] | set[int] | None = (),
        all: bool | None = False,
        limit: int | None = None,
        name: str | None = None,
        run: int | None = None,
        schema: str | None = 'mined',
    ) -> pd.DataFrame:
        """What changed since the run before.

        Args:
            show: Default: both in a table; otherwise rules, if there are any.
            against: Compare with this run, not the one before.
            since: Compare with the run of that long ago, such as "30 days".
            change: Only new, gone, collapsed, weaker, stronger, "sales fell", "sales rose", slipped, "too rare",
                settings or moved. One, or a list.
            item: Only the rules with this item, category or pattern. One, or a list.
            all: Every rule, not only those that are or were on the short list.
            limit: How many of each sort; 0 for all. Default: 5 in a table, otherwise all.
            name: Which results, where there are several.
            run: Read this run, not the newest.
            schema: The schema of the results.
        """

    def prune(
        self,
        *,
        name: str | None = None,
        keep: int | None = None,
        older_than: str | None = None,
        release: bool | None = False,
        dry_run: bool | None = False,
        schema: str | None = 'mined',
    ) -> list[OldRun]:
        """Delete old runs, never a name's current one.

        Args:
            name: Only the runs of this name.
            keep: Keep the newest N runs of each kind and name.
            older_than: Delete only runs older than this, such as "90 days".
            release: Free the name of a retired job, so that any run may take it.
            dry_run: List what would be deleted, and change nothing.
            schema: The schema of the results.
        """

    def sql(self, query: str) -> pd.DataFrame:
        """The result of a SELECT on the database that holds the results."""

    def close(self) -> None:
        """Free a database that `connect` made in memory."""

    def __enter__(self) -> Self:
        ...

    def __exit__(self, *failure: object) -> None:
        ...

def connect(
    db: Target | None = None,
    *,
    results: Target | None = None,
    schema: str = 'mined',
) -> Session:
    """`db` is a DuckDB file or connection, a lake's path, a SQLAlchemy URL or Engine, or a Spark session.

    None gives a database in memory. `results` and `schema` say where results are written and read.
    """

def run_job(
    path: Any,
    *,
    step: str | Sequence[str] | set[str] | None = (),
    dry_run: bool | None = False,
    accept_shrink: bool | None = False,
) -> dict[str, Any]:
    """Run a job file, which names its own databases, and return its summary. An exception has it as `summary`.

    Args:
        path: The job file.
        step: Run only this step, such as mine. One, or a list.
        dry_run: Check the job against its files and tables, and change nothing.
        accept_shrink: Publish though the source has shrunk, or lost a column or table.
    """
