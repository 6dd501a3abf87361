"""Passes the parts of a report that come from mining runs through the gate."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from basket.lines.personal import Evidence, proposed_subject
from basket.lines.subjects import MANY_CUSTOMERS, Holders, Role, Signs, is_impersonal, subject_of
from basket.report.cart import Votes
from basket.report.categories import Categories, find_categories
from basket.report.privacy.gate import NO_CUSTOMERS, NOT_RECORDED, PERSONAL, Gate
from basket.report.privacy.settings import differences, screened_run
from basket.report.rules import MinedRules, RuleChanges, read_items, read_scores
from basket.report.segment_rules import SegmentRules
from basket.report.words import Row
from basket.runs.runs import Run
from basket.runs.schema import Results

MOST_CATEGORIES = 3  # of one item at one level; a column with more lists the item's buyers


@dataclass(frozen=True)
class ShownItems:
    items: dict[str, Row]  # by each item's real code: the item with the code and the label that the report may show
    categories: Categories

    def code(self, code: str | None) -> str | None:
        return None if code is None else str(self.items[code]["code"])

    def rules(self, rules: Iterable[Row]) -> list[Row]:
        def side(rule: Row, name: str) -> Row:
            items = [self.items[code] for code in rule[name]]
            return {name: [item["code"] for item in items], f"{name}_labels": [item["label"] for item in items]}

        return [rule | side(rule, "lhs") | side(rule, "rhs") for rule in rules]


def screen_rules(
    gate: Gate, results: Results, mined: MinedRules, votes: Votes | None
) -> tuple[MinedRules, Votes | None, ShownItems]:
    shown = screen_items(gate, results, mined.run, mined.items, mined.categories)

    def by_item(rows: Mapping[str, Row], *links: str) -> dict[str, Row]:
        renamed = (row | {link: shown.code(row[link]) for link in ("item", *links)} for row in rows.values())
        return {str(row["item"]): row for row in renamed}

    screened = MinedRules(
        screened_run(gate, mined.run, shown.items),
        {item["code"]: item for item in shown.items.values()},
        shown.rules(mined.rules),
        shown.categories,
        by_item(mined.totals),
        by_item(mined.scores, "best_partner", "nearest_substitute"),
        shown.rules(mined.next_rules),
        mined.changes and _changes(gate, results, mined.run, mined.changes, shown),
    )
    if votes:
        rows = [
            vote | {"lhs": list(map(shown.code, vote["lhs"])), "rhs": shown.code(vote["rhs"])} for vote in votes.rows
        ]
        votes = replace(votes, rows=rows)
    return screened, votes, shown


def screen_segment_rules(gate: Gate, results: Results, rules: SegmentRules) -> SegmentRules:
    shown = _screen_other_run(gate, results, rules.run)
    run = screened_run(gate, rules.run, shown.items)
    return SegmentRules(run, shown.rules(rules.differences), shown.rules(rules.own))


def _changes(gate: Gate, results: Results, run: Run, changes: RuleChanges, shown: ShownItems) -> RuleChanges:
    """An item that only the earlier run has is judged by what that run knew."""
    earlier = _screen_other_run(gate, results, changes.earlier, apart_from=shown.items)
    return replace(
        changes,
        earlier=screened_run(gate, changes.earlier, {}),
        rows=replace(shown, items=earlier.items | shown.items).rules(changes.rows),
        differences=differences(gate, changes.earlier, run),
        gone_items=list(earlier.items.values()),
    )


def _screen_other_run(gate: Gate, results: Results, run: Run, apart_from: Iterable[str] = ()) -> ShownItems:
    items = read_items(results, run)
    return screen_items(gate, results, run, items, find_categories(results, run, items, None), set(apart_from))


def screen_items(
    gate: Gate,
    results: Results,
    run: Run,
    items: Mapping[str, Row],
    categories: Categories,
    apart_from: Iterable[str] = (),
) -> ShownItems:
    columns = _Columns(gate, results, run, items)
    hidden = columns.hidden_items(categories)
    labels = columns.shown_labels(categories)
    shown = {}
    for code in (code for code in items if code not in apart_from):
        item = items[code]
        if code in hidden:
            stand_in = gate.stand_in(hidden[code], code, columns.why)
            item = item | {"code": stand_in, "label": f"{hidden[code]} {stand_in}"}
        elif item["kind"] == "product" and item["label"] not in (code, labels.get(code)):
            gate.leave_out(columns.label or columns.item, columns.why)
            item = item | {"label": code}
        shown[code] = item
    levels = {}
    for level, by_item in categories.levels.items():
        allowed = columns.shown_categories(level, by_item)
        own = {code: names for code, names in by_item.items() if code in shown and code not in hidden}
        if any(name not in allowed for names in own.values() for name in names):
            gate.leave_out(level)
        if kept := {code: known for code, names in own.items() if (known := [n for n in names if n in allowed])}:
            levels[level] = kept
    return ShownItems(shown, Categories(levels))


class _Columns:
    """The columns that a run's items, labels and categories came from."""

    def __init__(self, gate: Gate, results: Results, run: Run, items: Mapping[str, Row]) -> None:
        self._gate, self._results, self._run, self._items = gate, results, run, items
        self._products = {code: item for code, item in items.items() if item["kind"] == "product"}
        self._role: Role = "level" if run.settings.get("level") else "item"
        self.item: str = run.settings[self._role]
        self.label: str | None = run.settings.get("label")
        self._recorded = run.summary.get("personal_attributes", {})
        self._has_evidence = isinstance(self._recorded.get(self.item), dict)
        self.why = (
            NO_CUSTOMERS if not run.settings.get("customer") else PERSONAL if self._has_evidence else NOT_RECORDED
        )
        self._of_item = self._evidence(self.item, self._role)
        self._categories: dict[str, set[str]] = {}

    def hidden_items(self, categories: Categories) -> dict[str, str]:
        """The column of each item whose value is left out, by its code."""
        groups: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
        answers = self._survey_answers()
        for code, item in self._items.items():
            if item["kind"] == "product" and code not in answers:
                groups["product", self.item][code] = code
            else:
                column, value = self._split(code)
                groups["answer" if code in answers else item["kind"], column][code] = value
        hidden: dict[str, str] = {}
        for (kind, column), values in groups.items():
            if kind == "category":
                shown = self.shown_categories(column, categories.levels.get(column))
            elif kind == "answer":
                shown = self._gate.shown(column, values.values(), Evidence())
                shown = set(values.values()) if self._gate.is_open(self.item) else shown
            else:
                evidence = self._of_item if kind == "product" else self._evidence(column, "attribute")
                shown = self._gate.shown(column, values.values(), evidence)
            hidden |= {code: column for code, value in values.items() if value not in shown}
        return hidden

    def shown_labels(self, categories: Categories) -> dict[str, str]:
        """By code. Labels that no column of the lines gave are the products' names, or made of their categories."""
        labels = {code: item["label"].removesuffix(f" [{code}]") for code, item in self._products.items()}
        evidence = self._evidence(self.label, "label") if self.label else Evidence(is_impersonal=True)
        shown = self._gate.shown(self.label or self.item, labels.values(), evidence)
        labels = {code: label for code, label in labels.items() if label in shown}
        for level, by_item in () if self.label else categories.levels.items():
            allowed = self.shown_categories(level, by_item)
            for code, names in by_item.items():
                if any(name not in allowed and name in labels.get(code, "") for name in names):
                    del labels[code]
        return {code: self._products[code]["label"] for code in labels}

    def shown_categories(self, level: str, by_item: Mapping[str, list[str]] | None) -> set[str]:
        """A category describes products if it holds for most that are sold, or for one that is sold often."""
        if by_item is None:  # the run did not store which items lie in it
            by_item = self._all_in_each(level)
        if level not in self._categories:
            placed = {c: by_item[c] for c in self._products if 0 < len(by_item.get(c, ())) <= MOST_CATEGORIES}
            sold = Counter({code: item["count"] for code, item in self._products.items()})
            names = {name for own in by_item.values() for name in own}
            known = names
            if 2 * sum(sold[code] for code in placed) < sold.total():
                known = {name for code, own in placed.items() if sold[code] >= 2 * MANY_CUSTOMERS for name in own}
            are_products = self._of_item.is_impersonal or self._gate.is_open(self.item)
            is_known = are_products and subject_of(level) != "person" and level != self._run.settings.get("customer")
            evidence = Evidence(is_known, ids=sorted(names - known))
            self._categories[level] = self._gate.shown(level, names, evidence)
        return self._categories[level]

    def _all_in_each(self, level: str) -> dict[str, list[str]]:
        return {code: [code.removeprefix(f"{level}=")] for code in self._items if code.startswith(f"{level}=")}

    def _split(self, code: str) -> tuple[str, str]:
        """The column and the value of a code column=value. Either may have an = of its own."""
        named = [name for name in self._recorded if code.startswith(f"{name}=")]
        column = max(named, key=len, default=code.partition("=")[0])
        return column, code[len(column) + 1 :]

    def _survey_answers(self) -> set[str]:
        """The items of a table whose every value became one, as column=value. Nothing makes those products."""
        answers = {code for code in self._products if code.find("=") > 0} if self.item == "item" else set()
        questions = {code.partition("=")[0] for code in answers}
        return answers if len(questions) < len(answers) or len(answers) == len(self._products) else set()

    def _evidence(self, column: str, role: Role) -> Evidence:
        """A run of release 0.2.0 or before recorded at most whether an attribute's values were one customer's each."""
        recorded, settings = self._recorded.get(column), self._run.settings
        if self._has_evidence:
            return Evidence(**(recorded or {}).get(role, {}))
        roles = {name: settings.get(name) for name in ("customer", "store")}
        subject = proposed_subject(column, role, basket=settings.get("basket") or (), **roles)
        if role == "attribute":
            return Evidence(subject in ("store", "time") and not recorded)
        if role == "label":
            return Evidence(subject == "product" and self._of_item.is_impersonal)
        return Evidence(is_impersonal(subject, role, self._stored_signs()))

    def _stored_signs(self) -> Signs:
        """A basket's further lines brought either a further item, or the same one again."""
        summary = self._run.summary
        further = max(0, sum(item["count"] for item in self._products.values()) - summary["baskets"])
        lines = further + summary["left_out"].get("repeated", 0)
        scores = [score for score in read_scores(self._results, self._run).values() if score["customers"]]
        weights: Counter[int] = Counter()
        for score in scores:
            weights[score["customers"]] += self._items[score["item"]]["count"]
        customers = round(scores[0]["customers"] / scores[0]["customer_share"]) if scores else 0
        return Signs(further / lines if lines else None, is_owned=Holders(customers, weights).are_owned)
