"""Python's messages name keywords; the command line's name flags, and a job file's its keys."""

import logging

import pytest

import basket
from basket.cli import main
from basket.spelling import as_keywords


@pytest.mark.parametrize(
    ("written", "respelled"),
    [
        ("Pass --min-count 2, or raise --max-itemsets.", "Pass min_count=2, or raise max_itemsets=."),
        ("--min-count 1 (--min-support 1e-05)", "min_count=1 (min_support=1e-05)"),
        ("Pass --products none.", 'Pass products="none".'),
        ("Pass --append or --dry-run.", "Pass append=True or dry_run=True."),
        ("Leave --for out.", "Leave for_= out."),
        ('Columns: --basket "a b" --basket "c" --item "d"', 'Columns: basket=["a b", "c"], item="d"'),
        ("Pass --basket member --basket date.", 'Pass basket=["member", "date"].'),
        ("Pass --method dbscan, or --examine all.", 'Pass method="dbscan", or examine="all".'),
        ("Pass --timezone Europe/Paris or --decimal ,", 'Pass timezone="Europe/Paris" or decimal=","'),
        ('Mine it with --next "30 days".', 'Mine it with next="30 days".'),
        ("Pass --describe a table. --where cannot be run.", "Pass describe= a table. where= cannot be run."),
        ("The shop's lines' --time isn't set.", "The shop's lines' time= isn't set."),
        ('No item "12" pizza". Pass --skip-unknown.', 'No item "12" pizza". Pass skip_unknown=True.'),
        ("Run basket mine first, or pass --results.", "Run basket mine first, or pass results=."),
        ("As basket rules --format csv prints, or --lhs.", "As basket rules --format csv prints, or lhs=."),
        ("--by: basket abc is split. Add a --basket.", "by=: basket abc is split. Add a basket=."),
    ],
)
def test_flags_become_keywords(written, respelled):
    assert as_keywords(written) == respelled


@pytest.mark.parametrize(
    "text",
    [
        'No item "--limit", "a --all b" or \'--top 3\'.',
        "--x is no option, nor are a--all, /tmp/--all and --all.csv.",
        "Load it first: basket load my shop.duckdb FILE --table sales",
        'Type basket prune DB --name "x" --release to free it.',
        "Try `basket mine db --all`, or pip install --upgrade duckdb.",
        "Failed.\nLINE 1: SELECT 1 --limit 3\nIn the statement: -- A row is a group of --by.",
    ],
)
def test_other_text_stays(text):
    assert as_keywords(text) == text


@pytest.fixture(scope="module")
def run(orders):
    return basket.connect().mine(orders(("--limit", "B"), "CD"), min_count=5, examine="none")


def test_an_error_names_keywords_and_keeps_the_users_text(run):
    for item in ("--all", 'a 12" --all pizza', "--x"):
        with pytest.raises(basket.InputError) as raised:
            run.recommend(item)
        assert f'no item "{item}".' in str(raised.value) and str(raised.value).endswith("pass skip_unknown=True.")
    with pytest.raises(basket.InputError, match='Did you mean "--limit"'):
        run.rules(item="limit")
    with pytest.raises(basket.InputError, match=r"^where= cannot be run.*\"nope\""):
        run.view("rules", where="nope --all of them\n = 1")
    with pytest.raises(basket.BasketError, match="statement: SELECT nope --limit 3"):
        basket.connect().sql("SELECT nope --limit 3")


def test_an_error_keeps_its_class_and_attributes(orders):
    with pytest.raises(basket.SearchTooLargeError) as raised:
        basket.connect().mine(orders("ABCDEF", "G"), min_count=1, max_itemsets=10)
    assert f"Pass min_count={raised.value.min_count}" in str(raised.value)


def test_notices_name_keywords_only_during_a_call(run, caplog):
    run.items()
    logging.getLogger("basket").warning("Pass %s.", "--all")
    assert 'mined with examine="none"' in caplog.messages[0] and caplog.messages[-1] == "Pass --all."


def test_each_way_in_has_its_own_spelling(tmp_path, capsys):
    db, job = str(tmp_path / "shop.duckdb"), tmp_path / "job.toml"
    with pytest.raises(basket.InputError, match=r"^min_support=10 is .* pass min_count=10\.$"):
        basket.connect(db).mine("sales", min_support=10)
    job.write_text('name = "shop"\nsource = "shop.duckdb"\ntable = "sales"\n[mine]\nmin_support = 10\n')
    with pytest.raises(basket.InputError, match=r"min_support 10 is .* pass min_count 10\.$"):
        basket.run_job(job)
    assert main(["run", str(job)]) == 2 and "pass min_count 10." in capsys.readouterr().err
    with basket.connect(db) as session:
        (tmp_path / "a.csv").write_text("order_id,sku\n1,a\n")
        session.load(tmp_path / "a.csv", "sales")
    assert main(["mine", db, "--table", "sales", "--item", "nope"]) == 2
    assert "Pass it with --item." in capsys.readouterr().err
