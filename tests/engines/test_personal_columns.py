"""What a run records for its report, and the report's own queries, on other engines."""

import pyarrow as pa
import pytest

from basket.lines import personal
from tests.report.people_shop import MARK, QUICK, order_lines, person
from tests.report.reading import all_text_of


@pytest.mark.parametrize("place", ["postgres", "sqlite"], indirect=True)
def test_products_shared_values_and_people_are_told_apart(place, monkeypatch):
    monkeypatch.setattr(personal, "SAMPLE_LINES", 600)
    lines = order_lines(
        customer_id=lambda buyer, order: f"C{buyer}",
        plan=lambda buyer, order: ("gold", "c7")[buyer % 2],
        x7=lambda buyer, order: person(buyer),
    )
    place.put("sales", pa.Table.from_pandas(lines))
    found = place.mine(attribute=["plan", "x7"], **QUICK).summary["personal_attributes"]
    assert found["sku"]["item"]["is_impersonal"]
    assert found["plan"]["attribute"] == {"is_impersonal": False, "ids": [], "shared": ["gold"]}
    assert found["x7"]["attribute"] == {"is_impersonal": False, "ids": [], "shared": []}


def test_a_report_of_segments_in_postgres(postgres, tmp_path):
    rows = [
        {"id": 71000 + n, "age": n % 2 * 40 + n % 7, "pet": ("cat", "dog")[n % 2], "x7": 71017 + n % 2, "x8": person(n)}
        for n in range(60)
    ]
    postgres.put("accounts", pa.Table.from_pylist(rows))
    postgres.db.segment("accounts", id="id", features="age,pet,x7,x8", k=2)
    postgres.db.report(tmp_path / "report.html")
    text = all_text_of(tmp_path / "report.html")
    assert "pet = cat" in text and "71,017" not in text and MARK not in text


@pytest.mark.parametrize("place", ["postgres", "streamed", "sqlite"], indirect=True)
def test_products_that_point_to_a_person_are_found(place):
    lines = order_lines(20, customer_id=lambda buyer, order: 7300 + buyer, x7=lambda buyer, order: person(buyer))
    lines["recipient"], lines["description"] = "Dr " + lines.x7.str[::-1], "big " + lines.sku
    named = ["DEL-7303", f"Spade for {person(3)}", f"Gift for {lines.recipient.max()}"]
    lines.loc[lines.index[lines.customer_id == 7303][:3], "sku"] = named
    place.put("sales", pa.Table.from_pandas(lines))
    assert place.mine(**QUICK).summary["personal_attributes"]["sku"]["item"]["ids"] == sorted(named)
