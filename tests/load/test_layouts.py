import csv
import gzip
import re

import pytest

from basket.errors import InputError

BASKETS = {"1": ["whole milk", "007"], "2": ["tea"], "3": ["007", "tea"]}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("b.csv", "whole milk,007\ntea\n007,tea\n"),
        ("b.csv", "\ufeffwhole milk; 007;\r\ntea;;\r\n;;\r\n007;tea;\r\n"),
        ("b.txt", "whole milk\t007\n\ntea\n007\ttea"),
        ("b.dat", '"whole milk"  007 \ntea \n007 tea \n'),
        ("b.csv", "# Exported: today\nItem 1,Item 2\nwhole milk,007\ntea,\n007,tea\n"),
        ("b.csv", "order_id,items\n1,whole milk,007\n2,tea\n3,007,tea\n"),
        ("b.csv", 'customer,items,order_id\nann,"whole milk, 007",1\nbob,tea,2\nann,"007, tea",3\n'),
        ("b.jsonl", '["whole milk", "007"]\n["tea"]\n["007", "tea"]\n'),
        (
            "b.json",
            '[{"id": 1, "items": ["whole milk", "007"]}, {"id": 2, "items": ["tea"]},\n'
            '{"id": 3, "items": ["007", "tea"]}]',
        ),
    ],
)
def test_one_basket_a_row(shop, name, content):
    shop.load(content, name, layout="baskets")
    assert shop.baskets() == BASKETS


@pytest.mark.parametrize("name", ["b.csv", "b.txt"])
def test_rows_that_grow_longer_further_down(shop, name):
    shop.load("whole milk\n" * 30_000 + ",".join(map(str, range(500))), name, layout="baskets")
    assert shop.rows("SELECT count(*), count(DISTINCT basket_id) FROM sales") == [(30_500, 30_001)]


TEA_AND_JAM = [["tea", "jam"], ["oil"], ["tea", "rice", "jam"]]
ARFF = "% A shop\n@RELATION shop\n" + "".join(
    f"@attribute '{item}' {{KIND}}\n" for item in ["tea", "rice", "jam", "oil"]
)
DECLARED = {
    "dense": ARFF.replace("KIND", "t")
    + "@attribute total {low, high}\n@data\nt,?,t,?,low\n?,?,?,t,low\nt,t,t,?,high\n",
    "sparse": ARFF.replace("KIND", "0, 1") + "@DATA\n{0 1, 2 1}\n% so far\n{3 1}, {2}\n{0 1,1 1,2 1}\n",
    "spmf": "@CONVERTED_FROM_TEXT\n@ITEM=1=tea\n@ITEM=2=rice\n@ITEM=3=jam\n1 3\n# so far\n4\n1 2 3\n@ITEM=4=oil\n",
}


@pytest.mark.parametrize(
    "content",
    [
        "id,items,note\n1,\"['tea', 'jam']\",a\n2,['oil'],b\n3,\"['tea', 'rice', 'jam']\",c\n",
        ',bought\n0,"[""tea"", ""jam""]"\n1,"[""oil""]"\n2,"[""tea"",""rice"",""jam""]"\n',
        "['tea', 'jam']\n['oil']\n['tea' 'rice' 'jam']\n",
        '"items"\n"{tea,jam}"\n"{oil}"\n"{tea,rice,jam}"\n',
        '"tea,jam"\noil\n"tea,rice,jam"\n',
        "Item(s),Item 1,Item 2,Item 3\n2,tea,jam,\n1,oil,,\n3,tea,rice,jam\n",
        "Count of goods,Item 1,Item 2,Item 3\n2,tea,jam,\n1,oil,,\n3,tea,rice,jam\n",
        "Ware 1,Ware 2,Ware 3,Anzahl\ntea,jam,,2\noil,,,1\ntea,rice,jam,3\n",
        "Item 4,Item 2,Item 1,Count of goods\n,tea,jam,2\n,,oil,1\ntea,rice,jam,3\n",
        "how many,first,second,third\n2,tea,jam,\n1,oil,,\n3,tea,rice,jam\n",
        "2,tea,jam\n1,oil\n3,tea,rice,jam\n",
        "0,tea,jam\n1,oil\n2,tea,rice,jam\n",
        "T100,tea,jam\nT200,oil\nT300,tea,rice,jam\n",
        "1/1/2024,tea,jam\n1/1/2024,oil\n2/1/2024,tea,rice,jam\n",
        "0,1,2\ntea,jam,\noil,,\ntea,rice,jam\n",
        ",0,1,2\n0,tea,jam,\n1,oil,,\n2,tea,rice,jam\n",
        "V1,V2,V3\ntea,jam,\noil,,\ntea,rice,jam\n",
        *DECLARED.values(),
    ],
)
def test_only_items_are_items(shop, content):
    shop.load(content, layout="baskets")
    assert [items for _, items in sorted(shop.baskets().items())] == TEA_AND_JAM


@pytest.mark.parametrize("name", DECLARED)
def test_a_format_that_tells_its_layout_needs_no_flag(shop, name):
    shop.load(DECLARED[name], "baskets.txt")
    assert [items for _, items in sorted(shop.baskets().items())] == TEA_AND_JAM


def test_an_arff_table_stays_a_table(shop):
    content = "@relation r\n@attribute size real\n@attribute 'the kind' string\n@data\n1.5,'it\\'s, so'\n?,b\n"
    assert shop.read(content, "r.arff") == [(1.5, "it's, so"), (None, "b")]


@pytest.mark.parametrize(
    "cell", ["['tea', \"Bob's, big\"]", '["tea","Bob\\u0027s, big"]', '{tea,"Bob\'s, big"}', "('tea' \"Bob's, big\")"]
)
def test_a_list_in_a_cell_is_stored_as_a_list(shop, cell):
    quoted = cell.replace('"', '""')
    content = f'order_id,items,total\n1,"{quoted}",5\n2,[],0\n'
    assert shop.read(content) == [("1", ["tea", "Bob's, big"], 5), ("2", [], 0)]
    assert shop.load(content + "3,[jam],1\n", "more.csv", append=True).rows_loaded == 1


def test_ranges_are_no_lists(shop):
    assert shop.read('order_id,item\n1,"(18,25]"\n1,"(2,4)"\n') == [("1", "(18,25]"), ("1", "(2,4)")]


def test_a_broken_list_among_lists_is_named(shop):
    with pytest.raises(InputError, match=r"line 3.*is not a list of items"):
        shop.load("order_id,items\n1,[tea]\n2,[jam\n3,[oil]\n")


def test_rows_that_share_ids_are_asked_about(shop):
    content = "Transaction,Item 1,Item 2\n" + "7,tea,jam\n8,oil,rice\n" * 5
    with pytest.raises(InputError, match=r'10 rows share 2 values.*--basket none.*--basket "Transaction"'):
        shop.load(content, layout="baskets")
    for basket, baskets in [("none", 10), ("Transaction", 2)]:
        shop.load(content, layout="baskets", basket=basket, replace=True)
        assert len(shop.baskets()) == baskets


def test_numbers_before_words_are_asked_about(shop):
    with pytest.raises(InputError, match="starts with a number"):
        shop.load("7,tea,jam\n7,oil\n9,tea\n", layout="baskets")


@pytest.mark.parametrize(
    ("content", "layout"),
    [
        ("Item 1,Item 2\n4,4\n2,5\n3,3\n", None),
        ("V1,V2\n0.5,1.25\n2.5,0.75\n", None),
        ("name,phone 1,phone 2\nann,a,b\nbob,c,\n", None),
        ("tea,jam\njam,oil\nrice,tea\n", "baskets"),
        ("tea,jam\noil\nrice,tea,jam\n", "baskets"),
        ('id,items\n1,"tea,jam"\n2,oil\n', "baskets"),
        ("tea jam\noil\nrice tea jam\n", "baskets"),
        ("id,tea,jam\n1,1,0\n2,0,1\n", "matrix"),
        ("tea,jam,oil\nTrue,False,True\nFalse,True,True\n", "matrix"),
        ("order_id,item\n1,tea\n", None),
        ("customer_id,visits,spend\n1,1,20\n2,3,0\n", None),
    ],
)
def test_a_file_of_another_layout_is_told_so(shop, caplog, content, layout):
    try:
        shop.load(content, "sales.txt")
        said = caplog.text
    except InputError as error:
        said = str(error)
    assert re.findall(r"--layout (\w+)", said) == ([layout] if layout else [])


@pytest.mark.parametrize("header", ["Item 1,Item 2", "Artikel_1,Artikel_2", "product0,product1"])
def test_numbered_columns_are_no_survey_unless_told(shop, header):
    content = f"{header}\ntea,jam\nno. 5 oil,\n"
    with pytest.raises(InputError, match=r"--layout baskets.*--layout lines"):
        shop.load(content)
    assert shop.read(content, layout="baskets") == [("1", "tea"), ("1", "jam"), ("2", "no. 5 oil")]
    assert shop.read(content, layout="lines") == [("tea", "jam"), ("no. 5 oil", None)]


@pytest.mark.parametrize(
    ("content", "names"),
    [
        ("# order_id,item,quantity\n1,tea,2\n1,jam,1\n", ["order_id", "item", "quantity"]),
        ("# Till 2\n# bon;ware;menge\n1;tea;2\n1;jam;1\n", ["bon", "ware", "menge"]),
        ("# receipt,sku\nA,tea\nB,jam\n", ["receipt", "sku"]),
        ("# made by us, with love\nreceipt,sku\nA,tea\nB,jam\n", ["receipt", "sku"]),
    ],
)
def test_a_header_that_is_written_as_a_comment(shop, content, names):
    summary = shop.load(content)
    assert (list(summary.columns), summary.table_rows) == (names, 2)


def test_a_first_row_that_may_be_a_title_needs_the_flag(shop):
    content = "May report\n\nwhole milk,007\ntea\n007,tea\n"
    with pytest.raises(InputError, match="--skip 1"):
        shop.load(content, layout="baskets")
    shop.load(content, layout="baskets", skip=1)
    assert shop.baskets() == BASKETS


@pytest.mark.parametrize(
    "content",
    [
        "whole milk,007,tea\n1,1,0\n0,0,1\n0,1,1\n",
        "whole milk,007,tea\nTRUE,true,False\nfalse,false,true\nfalse,true,true\n",
        "whole milk,007,tea\n2,1,\n,,12\n,0.5,1\n",
        "whole milk;007;tea\nx;x;\n;;x\n;x;x\n",
        ",whole milk,007,tea\n1,1.0,1.0,0.0\n2,0.0,0.0,1.0\n3,0.0,1.0,1.0\n",
        "May,,,\n\nwhole milk,007,tea,Order No\n0,1,1,3\n1,1,0,1\n0,0,0,4\n0,0,1,2\n",
        "id,customer_id,note,whole milk,007,tea\n1,17850,ok,1,1,0\n2,17850,ok,0,0,1\n3,13047,,0,1,1\nTotal,,,1,2,2\n",
    ],
)
def test_a_matrix_in_any_spelling(shop, content):
    shop.load(content, layout="matrix")
    assert shop.baskets() == BASKETS


def test_an_item_named_like_an_id_stays_an_item(shop):
    shop.load("ticket,tea\n1,0\n0,1\n1,1\n", layout="matrix")
    assert shop.baskets() == {"1": ["ticket"], "2": ["tea"], "3": ["ticket", "tea"]}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a,b\n1,0\n1,maybe\n", 'line 3: "maybe" in column "b"'),
        ("a,b\n1,0 kg\n1,2 kg\n", "line 2"),
        ("1,0,0,1\n0,1,1,0\n", "needs a header"),
    ],
)
def test_a_broken_matrix(shop, content, message):
    with pytest.raises(InputError, match=message):
        shop.load(content, layout="matrix")


def test_groceries_are_the_same_in_both_layouts(shop, shared_data):
    shop.load_file(shared_data / "groceries/lines.csv", table="lines")
    shop.load_file(shared_data / "groceries/baskets.csv", layout="baskets")
    assert sorted(shop.rows()) == sorted(shop.rows("FROM lines"))
    assert shop.rows("SELECT count(DISTINCT basket_id), count(DISTINCT item) FROM sales") == [(9_835, 169)]


def test_a_fimi_file(shop, shared_data):
    path = shared_data / "fimi/chess.dat.gz"
    shop.load_file(path, layout="baskets")
    lines = gzip.decompress(path.read_bytes()).decode().splitlines()
    assert shop.baskets() == {str(number): line.split() for number, line in enumerate(lines, 1)}


@pytest.mark.parametrize(
    "name",
    ["bakery.csv", "groceries/items.csv", "clustering/iris.csv", "clustering/gss82.csv", "clustering/carcinoma.csv"],
)
def test_public_tables_keep_every_cell(shop, shared_data, name):
    shop.load_file(shared_data / name)
    with (shared_data / name).open(newline="") as file:
        expected = [tuple(cell.strip() for cell in row) for row in csv.reader(file)][1:]
    assert shop.rows("SELECT CAST(COLUMNS(*) AS TEXT) FROM sales") == expected


def test_online_retail(shop, shared_data):
    summary = shop.load_file(shared_data / "online_retail.csv.gz")
    assert summary.rows_loaded == 541_909
    assert shop.rows("SELECT CustomerID, Quantity, UnitPrice, hour(InvoiceDate) FROM sales LIMIT 1") == [
        ("17850", 6, 2.55, 8)
    ]


def test_what_may_be_a_header_or_remarks_among_baskets_is_named(shop, caplog):
    shop.load("Waren\n" + "tea,jam\n" * 60 + "# Source: till\n", layout="baskets")
    assert 'no other has "Waren"' in caplog.text
    assert len(shop.baskets()) == 61
    shop.load("tea,Remarks\n" + "tea,ok\njam,ok\n" * 30, layout="baskets", replace=True)
    assert 'after the first has "ok"' in caplog.text
