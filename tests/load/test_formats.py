import json
import zipfile
from datetime import datetime
from decimal import Decimal

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from basket.errors import InputError

NAMES = ["order_id", "item", "customer_id", "price", "date"]
NOON = datetime(2024, 3, 4, 12)
CELLS = [[536365, "007", 17850.0, 1.125, NOON], [536366, " tea", None, 2, NOON]]
ROWS = [("536365", "007", "17850", 1.125, NOON), ("536366", "tea", None, 2, NOON)]


def workbook(shop, merge=None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        for cells in merge or ():
            sheet.merge_cells(cells)
    book.save(shop.folder / "sales.xlsx")
    return shop.folder / "sales.xlsx"


def parquet(shop, name="sales.parquet", **columns):
    pq.write_table(pa.table(columns), shop.folder / name)
    return shop.folder / name


def test_a_workbook_with_notes_a_title_and_margins(shop):
    table = [
        [],
        [None, "Sales"],
        [],
        *([None, *row] for row in [NAMES, CELLS[0], [], CELLS[1], ["Total", None, None, 3]]),
    ]
    shop.load_file(workbook(shop, Notes=[["By", "Ann"], ["On", "Monday"]], Data=table))
    assert shop.rows() == ROWS


def test_a_fault_in_a_workbook_names_sheet_and_row(shop):
    with pytest.raises(InputError, match='sheet "May", row 6: "free"'):
        shop.load_file(workbook(shop, May=[[], [], NAMES, *CELLS, [1, "a", 1, "free", NOON]]))


def test_a_formula_error_is_named(shop, caplog):
    shop.load_file(workbook(shop, May=[["order_id", "price"], [1, 2.5], [2, "#DIV/0!"]]))
    assert shop.rows() == [("1", 2.5), ("2", None)]
    assert "as in row 3" in caplog.text


def test_an_id_merged_over_rows_counts_for_each_but_an_amount_does_not(shop):
    rows = [[], ["order_id", "item", "amount"], [1, "a", 5], [None, "b"], [2, "c", 6]]
    shop.load_file(workbook(shop, merge=["A3:A4", "C3:C4"], May=rows))
    assert shop.rows() == [("1", "a", 5), ("1", "b", None), ("2", "c", 6)]


def test_several_sheets_of_sales_need_the_flag(shop):
    path = workbook(shop, May=[NAMES, CELLS[0]], June=[NAMES, CELLS[1]])
    with pytest.raises(InputError, match="--sheet"):
        shop.load_file(path)
    with pytest.raises(InputError, match='Did you mean "June"'):
        shop.load_file(path, sheet="Juni")
    shop.load_file(path, sheet=["May", "June"])
    assert sorted(shop.rows()) == ROWS


def test_a_stored_number_is_not_read_by_the_decimal_flag(shop):
    shop.load_file(workbook(shop, May=[["quantity", "price"], ["1.200", 1.125]]), decimal=",")
    assert shop.rows() == [(1200, 1.125)]


def test_a_stray_cell_far_from_the_table_is_refused(shop):
    path = workbook(shop, May=[NAMES, *CELLS])
    book = openpyxl.load_workbook(path)
    book["May"]["ZZ100000"] = "x"
    book.save(path)
    with pytest.raises(InputError, match="limit"):
        shop.load_file(path)


def test_a_matrix_in_a_workbook(shop):
    shop.load_file(workbook(shop, May=[["id", 101, "tea"], [7, 1, None], [8, True, 2]]), layout="matrix")
    assert shop.baskets() == {"7": ["101"], "8": ["101", "tea"]}


def test_an_open_document_workbook_with_a_merged_id(shop):
    def row(*texts, first=""):
        cells = (
            f'<table:table-cell office:value-type="string"><text:p>{text}</text:p></table:table-cell>' for text in texts
        )
        return f"<table:table-row>{first}{''.join(cells)}</table:table-row>"

    merged = '<table:table-cell table:number-rows-spanned="2" office:value-type="float" office:value="7"/>'
    rows = row("order_id", "item") + row("tea", first=merged) + row("jam", first="<table:covered-table-cell/>")
    spaces = " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text"))
    with zipfile.ZipFile(shop.folder / "sales.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f'<office:document-content {spaces}><office:body><office:spreadsheet><table:table table:name="May">'
            f"{rows}</table:table></office:spreadsheet></office:body></office:document-content>",
        )
    shop.load_file(shop.folder / "sales.ods")
    assert shop.rows() == [("7", "tea"), ("7", "jam")]


def test_the_sheets_of_one_workbook_are_each_applied_once(shop):
    path = workbook(shop, May=[NAMES, CELLS[0]], June=[NAMES, CELLS[1]])
    for sheets in (["May"], ["June"], ["May", "June"]):
        shop.load_file(path, sheet=sheets, append=True, basket="none")
    assert shop.rows() == ROWS


def test_json_lines_and_arrays(shop):
    records = [{name: cell for name, cell in zip(NAMES, row, strict=True) if cell is not None} for row in CELLS]
    records[1] = dict(reversed(records[1].items()))
    assert shop.read("\n\n".join(json.dumps(record, default=str) for record in records), "s.jsonl") == ROWS
    assert shop.read(json.dumps(records, default=str, indent=2), "s.json") == ROWS


def test_a_key_that_first_comes_late(shop):
    rows = shop.read('{"item": 1}\n' * 3_000 + '{"item": "007", "quantity": 2}', "s.jsonl")
    assert rows[-2:] == [("1", None), ("007", 2)]


@pytest.mark.parametrize("line", ['{"item": ', "12", '{"item": "\\ud800"}'])
def test_a_broken_json_line(shop, line):
    with pytest.raises(InputError, match="line 3"):
        shop.load('{"item": 1}\n\n' + line + "\n", "s.jsonl")


def test_parquet_keeps_its_types_except_for_ids(shop):
    shop.load_file(
        parquet(
            shop,
            order_id=[1],
            customer_id=[17850.0],
            item=[" 007"],
            price=[Decimal("1.10")],
            quantity=["2"],
            size=["12"],
            date=[NOON],
        )
    )
    assert shop.rows() == [("1", "17850", "007", Decimal("1.10"), 2, "12", NOON)]


def test_parquet_with_lists_of_items(shop):
    shop.load_file(parquet(shop, order_id=[5, 6], bought=[[1, 2], [3]], note=["a", "b"]), layout="baskets")
    assert shop.baskets() == {"5": ["1", "2"], "6": ["3"]}


def test_formats_mix_in_one_load(shop):
    first = parquet(shop, order_id=[1], quantity=[0.125])
    shop.load_file([first, shop.write("Quantity,Order ID\n2,007\n")])
    assert sorted(shop.rows()) == [("007", 2), ("1", 0.125)]


@pytest.mark.parametrize("name", ["s.xlsx", "s.xls", "s.parquet", "s.csv.gz", "s.zip", "s.jsonl"])
def test_a_file_that_is_not_what_its_name_says(shop, name):
    with pytest.raises(InputError, match=name):
        shop.load("order_id,item\n1,tea\n", name)
