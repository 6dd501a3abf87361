"""Tables whose rows are baskets or orders."""

import random
from collections import Counter

import pandas as pd
import pyarrow as pa
import pytest

from basket import InputError
from tests.lines.shops import sold_lines

BASKETS = [["tea", "jam"], ["tea"], [], ["jam", "tea", "oil"]]


@pytest.mark.parametrize(
    "table",
    [
        pd.DataFrame({"id": [5, 6, 7, 8], "items": BASKETS, "description": list("wxyz"), "amount": 9.5}),
        pd.DataFrame({"order_id": list("abcd"), "bought": BASKETS}),
        pa.table({"item": BASKETS}),
        pd.Series(BASKETS),
        BASKETS,
    ],
)
def test_a_list_column_holds_baskets(shop, table):
    run = shop.mine(table)
    assert shop.items("label", "count") == {"tea": ("tea", 3), "jam": ("jam", 2), "oil": ("oil", 1)}
    assert (run.summary["baskets"], run.settings["amount"]) == (3, None)


def test_a_stored_table_of_lists_can_be_filtered_and_opened_again(shop):
    shop.put(sales=pd.DataFrame({"items": BASKETS, "town": list("aaab")}))
    shop.mine(where="town = 'a'")
    assert shop.items() == {"tea": 2, "jam": 1}
    assert len(shop.db.baskets(lhs="tea", rhs="jam", name="run")) == 2


def survey():
    draw = random.Random(1)
    answers = [
        {
            "respondent": number,
            "sex": draw.choice(["f", "m", None]),
            "country": draw.choice(["fr", "de"]),
            "score": draw.randint(1, 5),
            "smoker": draw.random() < 0.3,
            "age": 20 + number // 2,
        }
        for number in range(60)
    ]
    return pd.DataFrame(answers)


def test_a_table_of_categories_has_a_basket_in_each_row(shop):
    frame = survey()
    shop.put(sales=frame)
    assert shop.mine().summary["baskets"] == 60
    expected = Counter(f"{name}={value}" for name in ("sex", "country", "score") for value in frame[name].dropna())
    expected |= {"smoker": frame.smoker.sum(), "age=[20,30)": 20, "age=[30,40)": 20, "age=[40,49]": 20}
    assert shop.items() == expected
    both = shop.db.baskets(lhs="country=fr", rhs="sex=f", name="run")
    assert len(both) == (frame.country == "fr").sum()


def test_order_lines_under_unusual_names_do_not_pass_for_a_survey(shop):
    shop.put(sales=pd.DataFrame([(line.order, line.name) for line in sold_lines()], columns=["Beleg", "Ware"]))
    with pytest.raises(InputError, match=r'Pass one of "Beleg", "Ware" with --basket.*--basket none'):
        shop.mine()
    shop.put(sales=survey().rename(columns={"country": "product"}))
    shop.mine(basket="none")
    assert shop.items()["product=fr"] == (survey().country == "fr").sum()


@pytest.mark.parametrize("with_id", [False, True])
@pytest.mark.slow
def test_a_table_with_a_row_for_each_order_can_be_segmented(shop, with_id):
    lines = pd.DataFrame([vars(line) | {"amount": line.amount} for line in sold_lines()])
    orders = lines.groupby("order").agg(
        user_id=("customer", "first"), subtotal_amount=("amount", "sum"), created_at=("time", "first")
    )
    shop.put(orders=orders.rename_axis("order_id").reset_index(drop=not with_id))
    shop.db.segment("orders", k=2, name="orders")
    features = shop.db.sql("FROM mined.segment_features WHERE name = 'orders'").pivot(
        index="id", columns="feature", values="value"
    )
    expected = orders.groupby(orders.user_id.astype(str)).subtotal_amount
    assert features.spend.to_dict() == pytest.approx(expected.sum().to_dict())
    assert features.frequency.to_dict() == expected.size().to_dict()
    assert "basket_size" not in features


@pytest.mark.parametrize("orders", [4, 60])
def test_headers_in_another_language_are_no_evidence_of_a_survey(shop, orders):
    rows = [(line.order, line.name, line.quantity, line.price) for line in sold_lines(orders)]
    with pytest.raises(InputError, match="with --basket, and one with --item"):
        shop.mine(pd.DataFrame(rows, columns=["Pedido", "Produto", "Quantidade", "Valor"]))


@pytest.mark.parametrize("columns", [["Item 1", "Item 2"], [0, 1], ["V1", "V2"]])
def test_a_padded_frame_has_a_basket_in_each_row(shop, columns):
    shop.mine(pd.DataFrame([["tea", "jam"], ["no. 5 oil", None], ["jam", "tea"]], columns=columns))
    assert shop.items() == {"tea": 2, "jam": 2, "no. 5 oil": 1}


def test_a_missing_value_in_a_list_is_no_item(shop):
    shop.mine([["tea", "jam"], ["tea", float("nan"), pd.NA]])
    assert shop.items() == {"tea": 2, "jam": 1}
