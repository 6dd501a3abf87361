"""An append changes or removes a stored line only on proof, or when told to for that basket."""

import re

import pyarrow as pa
import pytest
from pyarrow import parquet

from basket.cli import main
from basket.errors import InputError
from basket.load import ledger

HEADER = "order_id,item,quantity\n"
STATUS = "order_id,item,status\n"
LEFT_IN_A_SCRIPT = [{}, {"replace_baskets": True}]


def items(shop):
    return sorted(item for (item,) in shop.rows("SELECT item FROM sales"))


@pytest.mark.parametrize("flags", LEFT_IN_A_SCRIPT)
@pytest.mark.parametrize(
    ("column", "first", "second", "item"),
    [
        ("business_date", "2024-01-21", "2024-01-22", "bun"),
        ("shift", "Mon", "Tue", "tea"),
        ("kiosk", "A", "B", "tea"),
        ("state", "OK", "NY", "tea"),
        ("desk", "Front", "Returns", "tea"),
        ("bon", "7", "8", "tea"),
    ],
)
def test_a_number_that_comes_again_is_asked_about(shop, flags, column, first, second, item):
    header = f"receipt,item,qty,{column}\n"
    shop.load(f"{header}1,tea,1,{first}\n", "today.csv", **flags)
    question = shop.asked(f"{header}1,{item},1,{second}\n", "today.csv", **flags)
    assert f'--basket "{column}" --basket "receipt"' in question
    shop.load_file(shop.folder / "today.csv", append=True, basket=[column, "receipt"], **flags)
    assert items(shop) == sorted(["tea", item])


def test_line_numbers_that_restart_replace_nothing(shop):
    shop.load("id,bon,sku\n1,7,tea\n2,7,jam\n")
    assert '"bon"' in shop.asked("id,bon,sku\n1,8,tea\n2,8,jam\n", "2.csv")
    assert shop.load_file(shop.folder / "2.csv", append=True, basket="bon").table_rows == 4


@pytest.mark.parametrize("flags", LEFT_IN_A_SCRIPT)
@pytest.mark.parametrize("part", ["2,milk,1\n", "2,jam,-1\n", "2,bun,2\n", "2,jam,2\n2,milk,1\n"])
def test_the_other_half_of_a_basket_is_no_correction(shop, flags, part):
    shop.load(HEADER + "2,jam,1\n2,bun,1\n", "today.csv", **flags)
    assert "--split-baskets" in shop.asked(HEADER + part, "today.csv", **flags)
    summary = shop.load_file(shop.folder / "today.csv", append=True, split_baskets=True)
    assert (summary.table_rows, summary.baskets_joined) == (2 + part.count("\n"), 1)


def test_a_line_that_may_be_a_second_sale_is_asked_about(shop):
    shop.load(HEADER + "2,jam,1\n2,bun,1\n")
    assert "--repeats keep" in shop.asked(HEADER + "2,jam,1\n", "2.csv")
    shop.load_file(shop.folder / "2.csv", repeats="keep")
    assert items(shop) == ["bun", "jam", "jam"]


@pytest.mark.parametrize("flags", [{}, {"replace_baskets": True}, {"split_baskets": True}, {"repeats": "keep"}])
def test_a_window_may_start_and_end_inside_an_order(shop, flags):
    shop.load(HEADER + "1,tea,1\n1,jam,1\n2,oil,1\n3,ham,1\n", "last7.csv")
    summary = shop.load(HEADER + "1,jam,1\n2,oil,1\n3,ham,1\n3,egg,1\n4,pie,1\n", "last7.csv", append=True, **flags)
    assert items(shop) == ["egg", "ham", "jam", "oil", "pie", "tea"]
    assert summary.rows_read == summary.rows_loaded + summary.rows_skipped["repeated"]


def test_a_job_takes_new_figures_but_no_other_half_and_says_so(shop, capsys):
    job = 'name = "n"\nsource = "shop.duckdb"\ntable = "sales"\n[load]\nfile = "today.csv"\nreplace_baskets = true\n'
    statuses = []
    for lines in ("1,tea,1\n1,jam,1\n2,oil,1\n", "1,jam,3\n1,tea,1\n2,oil,1\n", "1,milk,1\n"):
        shop.write(HEADER + lines, "today.csv")
        statuses.append(main(["run", str(shop.write(job, "job.toml"))]))
    assert statuses == [0, 0, 2]
    said = capsys.readouterr().out
    assert re.search(r"Skipped 1 row .*1 unchanged basket.*Replaced 1 changed basket.*place of 2 stored", said, re.S)


@pytest.mark.parametrize(("answer", "rows"), [("keep", 8), ("skip", 6)])
def test_equal_rows_without_a_key_are_asked_about(shop, answer, rows):
    shop.load("item\ntea\njam\nbun\nham\n", "today.csv", basket="none")
    assert "--repeats" in shop.asked("item\ntea\njam\negg\npie\n", "today.csv", basket="none")
    assert shop.load_file(shop.folder / "today.csv", append=True, basket="none", repeats=answer).table_rows == rows


@pytest.mark.parametrize(
    ("left", "first", "second"),
    [
        (
            "keep",
            "date,item\n2024-01-01,tea\n2024-01-02,jam\n2024-01-02,bun\n",
            "date,item\n2024-01-02,jam\n2024-01-02,bun\n",
        ),
        ("skip", "item\ntea\njam\n", "item\negg\ntea\npie\n"),
    ],
)
def test_repeats_left_in_a_script_neither_doubles_nor_drops(shop, left, first, second):
    shop.load(first, "1.csv", basket="none", repeats=left)
    assert "by hand" in shop.asked(second, "2.csv", basket="none", repeats=left)


@pytest.mark.parametrize("together", [False, True])
def test_a_file_that_has_grown_adds_its_new_rows(shop, together):
    if not together:
        shop.night({"1.csv": "item\ntea\njam\n"}, basket="none")
    shop.night({"1.csv": "item\ntea\njam\n", "2.csv": "item\ntea\njam\ntea\n"}, basket="none")
    assert items(shop) == ["jam", "tea", "tea"]


@pytest.mark.parametrize("names", ["abc", "aaa"])
@pytest.mark.parametrize("together", [False, True])
def test_a_status_can_go_back(shop, names, together):
    for name, status in zip(names, ["paid", "disputed", "paid"], strict=True):
        shop.write(f"{STATUS}1,tea,{status}\n", f"exports/{name}.csv")
        if not together:
            shop.night()
            assert shop.rows() == [("1", "tea", status)]
    shop.night()
    assert shop.rows() == [("1", "tea", "paid")]


def test_neither_a_renamed_file_nor_an_export_undoes_a_status(shop):
    shop.night({"1.csv": STATUS + "1,tea,paid\n2,jam,paid\n"})
    shop.connection.execute("UPDATE sales SET status = 'void' WHERE item = 'jam'")
    assert shop.night({"2.csv": STATUS + "1,tea,shipped\n2,jam,shipped\n"}).baskets_outdated == 1
    (shop.folder / "exports/1.csv").rename(shop.folder / "exports/old.csv")
    shop.night()
    assert sorted(shop.rows()) == [("1", "tea", "shipped"), ("2", "jam", "void")]


@pytest.mark.parametrize(("column", "sale", "refund"), [("status", "paid", "REFUND"), ("is_refund", "no", "yes")])
def test_a_refund_is_no_new_status_of_its_sale(shop, column, sale, refund):
    shop.load(f"order_id,item,{column}\n1,tea,{sale}\n")
    shop.asked(f"order_id,item,{column}\n1,tea,{refund}\n", "2.csv")
    assert shop.night({"2.csv": f"order_id,item,{column}\n1,tea,{refund}\n"}, split_baskets=True).table_rows == 2


def test_a_stated_status_is_remembered(shop):
    shop.load("order_id,item,stufe\n1,tea,a\n")
    assert '--status "stufe"' in shop.asked("order_id,item,stufe\n1,tea,b\n", "2.csv")
    shop.load_file(shop.folder / "2.csv", append=True, status="stufe")
    shop.load("order_id,item,stufe\n1,tea,c\n", "3.csv", append=True)
    assert shop.rows() == [("1", "tea", "c")]


@pytest.mark.parametrize(
    "statement",
    [
        "COMMENT ON TABLE sales IS 'Ours'",
        "CREATE OR REPLACE TABLE sales AS FROM sales",
        "CREATE TABLE new AS FROM sales; DROP TABLE sales; ALTER TABLE new RENAME TO sales",
    ],
)
def test_a_deleted_order_stays_so_when_the_table_loses_its_comment(shop, statement):
    shop.night({"1.csv": HEADER + "1,tea,1\n2,jam,1\n"})
    shop.connection.execute(f"DELETE FROM sales WHERE item = 'jam'; {statement}")
    shop.night({"2.csv": HEADER + "2,jam,1\n3,oil,1\n"})
    assert items(shop) == ["oil", "tea"]


@pytest.mark.parametrize(("choice", "rows"), [(0, 0), (1, 2)])
def test_a_table_that_was_replaced_by_an_empty_one_is_asked_about(shop, choice, rows):
    shop.night({"1.csv": HEADER + "1,tea,1\n2,jam,1\n"})
    shop.connection.execute("CREATE OR REPLACE TABLE sales AS FROM sales LIMIT 0")
    with pytest.raises(InputError, match="--replace") as error:
        shop.night()
    shop.connection.execute("COMMENT ON TABLE sales IS " + re.findall(r"'\[.*?\]'", str(error.value))[choice])
    assert shop.night().table_rows == rows


@pytest.mark.parametrize("change", ["DuckDB's hash", "a column"])
def test_when_the_digests_begin_anew_a_deleted_order_is_asked_about(shop, change):
    shop.load(HEADER + "1,tea,1\n2,jam,1\n")
    shop.connection.execute("DELETE FROM sales WHERE item = 'jam'")
    if change == "a column":
        shop.connection.execute("ALTER TABLE sales ALTER quantity TYPE TEXT")
    else:
        shop.connection.execute(
            f"""UPDATE {ledger.LEDGER_SCHEMA}.tables SET settled = replace(settled, '"hashing": "', '"hashing": "1');
            UPDATE {ledger.LEDGER_SCHEMA}.lines SET digest = hash(digest)"""
        )
    shop.load(HEADER + "3,oil,1\n1,tea,1\n", "2.csv", append=True)
    assert "--repeats skip" in shop.asked(HEADER + "2,jam,1\n", "3.csv")
    shop.load_file(shop.folder / "3.csv", repeats="skip")
    assert items(shop) == ["oil", "tea"]


@pytest.mark.parametrize("together", [False, True])
def test_later_exports_may_gain_columns(shop, together):
    files = {
        "1.csv": HEADER + "1,tea,1\n2,jam,1\n",
        "2.csv": "kiosk,order_id,item,quantity,tip\nA,2,jam,1,\nA,3,oil,1,2\n",
    }
    if not together:
        shop.night({"1.csv": files["1.csv"]})
    shop.night(files)
    shop.night({"3.csv": HEADER + "3,oil,1\n4,ham,1\n"})
    assert sorted(shop.rows("SELECT order_id, kiosk, tip FROM sales")) == [
        ("1", None, None), ("2", "A", None), ("3", "A", 2), ("4", None, None),
    ]  # fmt: skip
    assert '"kiosk"' in shop.asked("kiosk,order_id,item,quantity,tip\nB,2,jam,1,\n", "4.csv")


@pytest.mark.parametrize("change", ["DROP quantity", "RENAME quantity TO pieces"])
def test_a_column_that_the_user_took_away_does_not_come_back(shop, change):
    shop.load(HEADER + "1,tea,1\n")
    shop.connection.execute(f"ALTER TABLE sales {change}")
    assert 'has "quantity"' in shop.asked(HEADER + "2,jam,1\n", "2.csv")


@pytest.mark.parametrize("pattern", ["", "**/*.parquet"])
def test_the_folders_of_parquet_files_are_columns(shop, pattern):
    lines = {"order_id": [1, 1, 2], "item": ["tea"] * 3, "store": ["A", "B/C", None], "order_date": ["2024-01-01"] * 3}
    parquet.write_to_dataset(pa.table(lines), shop.folder / "sales", partition_cols=["store", "order_date"])
    for _ in range(2):
        shop.load_file(shop.folder / "sales" / pattern, append=True, basket=["store", "order_id"])
        assert shop.rows("SELECT order_id, store, day(order_date) FROM sales") == [
            ("1", "A", 1), ("1", "B/C", 1), ("2", None, 1),
        ]  # fmt: skip


SKIPS = {"basket": "none", "repeats": "skip"}


def dated(*days):
    """A day's sales are the letters of a word."""
    return "date,item\n" + "".join(f"2024-01-{n + 1:02},{item}\n" for n, day in enumerate(days) for item in day)


@pytest.mark.parametrize("other_till", ["xcy", "xbcy", "abx", "xfg", "g", "gfedc"])
@pytest.mark.parametrize("together", [False, True])
def test_another_tills_equal_sales_are_no_overlap(shop, other_till, together):
    shop.load(dated("z").replace("2024", "2023"), "0.csv", **SKIPS)
    if not together:
        shop.night({"1.csv": dated("abcdefg")}, **SKIPS)
    before = shop.everything()
    with pytest.raises(InputError, match="by hand"):
        shop.night({"1.csv": dated("abcdefg"), "2.csv": dated(other_till)}, **SKIPS)
    assert shop.everything() == before


@pytest.mark.parametrize("later", [("", "hxg"), ("", "gh", "x"), ("fg", "hg", "x"), ("abcde", "x")])
def test_repeats_left_in_a_script_skips_an_overlap(shop, later):
    shop.night({"1.csv": dated("abcdefg", "hg")}, **SKIPS)
    assert shop.night({"2.csv": dated(*later)}, **SKIPS).table_rows == 10


@pytest.mark.parametrize("later", ["2,rye,2\n3,tea,1\n", "1,tea,3\n", "2,rye,2\n1,tea,1\n"])
def test_other_figures_alone_are_no_correction(shop, later):
    shop.load(HEADER + "1,tea,1\n2,rye,1\n", "today.csv", replace_baskets=True)
    assert "by hand" in shop.asked(HEADER + later, "today.csv", replace_baskets=True)


@pytest.mark.parametrize("later", ["1,tea,1\n1,jam,1\n2,rye,2\n", "1,tea,2\n1,jam,1\n"])
def test_a_correction_beside_unchanged_lines_is_applied(shop, later):
    shop.load(HEADER + "1,tea,1\n1,jam,1\n2,rye,1\n", "today.csv", replace_baskets=True)
    assert shop.load(HEADER + later, "today.csv", replace_baskets=True).baskets_replaced == 1
    assert shop.rows("SELECT count(*), sum(quantity) FROM sales") == [(3, 4)]


def paid(column, time, status="open"):
    time = time and f"2024-01-31 {time}"
    return f"order_id,date,item,status,{column},updated_at\n1,2024-01-31,tea,{status},{time},{time}\n"


@pytest.mark.parametrize("flags", LEFT_IN_A_SCRIPT)
@pytest.mark.parametrize(("column", "later"), [("paid_at", "15:31"), ("date_completed", "15:31"), ("Shipped On", "")])
def test_an_event_at_another_time_is_another_sale(shop, flags, column, later):
    shop.load(paid(column, "08:01"), "today.csv", **flags)
    assert f'differs in "{column}"' in shop.asked(paid(column, later), "today.csv", **flags)
    if later:
        assert shop.load_file(shop.folder / "today.csv", append=True, basket=[column, "order_id"]).table_rows == 2


def test_the_time_of_an_event_may_be_filled_or_move_with_the_status(shop):
    shop.load(paid("paid_at", ""))
    for later in (paid("paid_at", "08:01"), paid("paid_at", "09:00", "paid")):
        summary = shop.load(later, append=True)
        assert (summary.baskets_updated, summary.baskets_replaced, summary.table_rows) == (1, 0, 1)
    shop.asked(paid("paid_at", "10:00", "paid"), "2.csv")
    assert shop.load_file(shop.folder / "2.csv", append=True, status="paid_at").baskets_updated == 1


@pytest.mark.parametrize("flags", LEFT_IN_A_SCRIPT)
def test_a_window_may_start_inside_one_order_and_complete_the_next(shop, flags):
    shop.load(HEADER + "1,tea,1\n1,jam,1\n2,oil,1\n", "last.csv", **flags)
    shop.load(
        "item,order_id,quantity,tip\njam,1,1,2\noil,2,1,2\nham,2,1,2\npie,3,1,2\n", "last.csv", append=True, **flags
    )
    assert items(shop) == ["ham", "jam", "oil", "pie", "tea"]


def test_a_new_column_is_announced_only_once_it_is_there(shop, caplog):
    caplog.set_level("INFO", "basket")
    shop.load(HEADER + "1,tea,1\n")
    shop.asked("order_id,item,quantity,tip\n1,jam,1.5,2\n", "2.csv")
    assert "gained" not in caplog.text and "is now" not in caplog.text
    summary = shop.load("order_id,item,quantity,tip\n1,tea,1,2\n2,jam,1.5,2\n", "3.csv", append=True)
    assert (summary.baskets_filled, summary.baskets_updated, summary.baskets_replaced) == (1, 0, 0)
    assert 'gained the column "tip"' in caplog.text and '"quantity" is now DOUBLE' in caplog.text


@pytest.mark.parametrize(("day", "key"), [("01", {}), ("02", {"basket": "order_id"})])
def test_the_question_about_a_refund_says_so(shop, day, key):
    header = "order_id,date,item,quantity\n"
    shop.load(header + "1,2024-01-01,tea,1\n")
    question = shop.asked(f"{header}1,2024-01-{day},tea,-1\n", "2.csv")
    assert "refunds" in question and "--split-baskets" in question and ("--basket " in question) == bool(key)
    assert shop.load_file(shop.folder / "2.csv", split_baskets=True, **key).table_rows == 2


def test_a_job_asks_for_its_keys_and_for_flags_by_hand(shop, capsys):
    job = shop.write('name = "n"\nsource = "shop.duckdb"\ntable = "sales"\n[load]\nfile = "today.csv"\n', "job.toml")
    for lines in ("1,jam,1\n1,tea,1\n2,oil,1\n", "1,tea,1\n"):
        shop.write(HEADER + lines, "today.csv")
        main(["run", str(job)])
    said = capsys.readouterr().err
    assert 'Pass repeats = "skip" if' in said and "pass split_baskets = true." in said
    assert "by hand with --replace-baskets and without --append" in said
