"""What the stages pass each other: frozen values with the columns that they declare, and nothing that can act."""

from dataclasses import fields, is_dataclass
from typing import get_args, get_type_hints

import basket
from basket import mine
from basket.db.database import Database
from basket.db.templates import bracketed
from basket.db.work_tables import Columns, WorkTable
from basket.judging.money import Money
from basket.judging.shoppers import Shoppers
from basket.judging.verdicts import Verdicts
from basket.mining.baskets import Baskets, Codes, ItemGroups
from basket.mining.focus import NamedItems
from basket.mining.invoices import Invoices, Purchases
from basket.mining.itemsets import Itemsets, Level
from basket.mining.rules import Rules
from basket.mining.visits import Visits
from basket.recommend.partners import Partners
from basket.recommend.ranking import Recommender
from basket.sequences.histories import Histories
from basket.settings import Settings
from tests.db.small_shop import lines
from tests.test_layers import PACKAGE, imported_by

NOUNS = (Baskets, Itemsets, Rules, Verdicts, Histories)
PARTS = (Codes, Invoices, Purchases, ItemGroups, Level, NamedItems, Visits, Shoppers, Money, Partners, Recommender)


def declared_columns(noun):
    hints = get_type_hints(noun, include_extras=True)
    return {name: part.names for name, hint in hints.items() for part in get_args(hint) if isinstance(part, Columns)}


def can_act(value):
    if isinstance(value, Database | Settings):
        return True
    if is_dataclass(value):
        return not value.__dataclass_params__.frozen or any(can_act(getattr(value, f.name)) for f in fields(value))
    parts = value.values() if isinstance(value, dict) else value if isinstance(value, list | tuple) else ()
    return any(map(can_act, parts))


def test_every_noun_of_a_run_has_its_declared_columns_and_no_connection(monkeypatch):
    databases, checked, run = [], set(), mine._mine
    monkeypatch.setattr(mine, "_mine", lambda space, **given: databases.append(space.database) or run(space, **given))

    def checking(make):
        def init(noun, *values, **named):
            make(noun, *values, **named)
            assert not can_act(noun)
            for name, wanted in declared_columns(type(noun)).items():
                if (rows := getattr(noun, name)) is not None:
                    columns = databases[0].columns(rows if isinstance(rows, WorkTable) else bracketed(rows))
                    assert set(wanted) <= {column.name for column in columns}, (type(noun), name)
                    checked.add((type(noun), name))

        return init

    for noun in NOUNS + PARTS:
        monkeypatch.setattr(noun, "__init__", checking(noun.__init__))
    sales = lines()
    shelves = sales[["sku"]].drop_duplicates().assign(shelf=lambda rows: rows.sku.str.isupper().astype(str))
    basket.connect().mine(sales, by="town", hierarchy=shelves, exclude="c", max_length=2)
    assert checked == {(noun, name) for noun in NOUNS + PARTS for name in declared_columns(noun)}


def test_the_search_stays_inside_mining():
    users = {
        file.relative_to(PACKAGE).parts[0]
        for file in PACKAGE.rglob("*.py")
        if any(name.startswith("basket.mining.apriori") for name in imported_by(file))
    }
    assert users == {"mining"}
