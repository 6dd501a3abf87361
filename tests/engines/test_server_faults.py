"""A server's faults get a clear message without the password, and lose nothing."""

import signal
import subprocess
import sys

import pytest

import basket
from basket import mine as mine_workflow
from tests.engines import servers
from tests.engines.places import OnPostgres, Place, lines_of

LINES = lines_of([["a", "b"]] * 3)
SLOW = "SELECT * FROM sales WHERE (SELECT pg_sleep(600)) IS NOT NULL"


def command(*arguments, prelude="pass"):
    script = f"{prelude}\nfrom basket.cli import main\nraise SystemExit(main())"
    return subprocess.Popen([sys.executable, "-c", script, *arguments], stderr=subprocess.PIPE, text=True)


def refusal(url, tmp_path, prelude="pass"):
    with command("mine", url, "--table", "sales", "--results", tmp_path / "r.duckdb", prelude=prelude) as process:
        message = " ".join(process.communicate()[1].split())
    assert process.returncode in (1, 2)
    assert "Traceback" not in message and servers.PASSWORD not in message
    return message


def test_a_wrong_password(server, mariadb_url, tmp_path):
    for url in (server.url(), mariadb_url):
        assert "refused the login" in refusal(url.replace(servers.PASSWORD, servers.PASSWORD + "x"), tmp_path)


@pytest.mark.parametrize("url", ["postgresql://u:{}@127.0.0.1:{}/shop", "mysql+pymysql://u:{}@127.0.0.1:{}/shop"])
def test_a_server_that_is_down(url, tmp_path):
    assert "does not answer" in refusal(url.format(servers.PASSWORD, servers.free_port()), tmp_path)


@pytest.mark.spark
def test_a_spark_that_is_down(tmp_path):
    assert "does not answer" in refusal(f"sc://127.0.0.1:{servers.free_port()}/;token={servers.PASSWORD}", tmp_path)


@pytest.mark.parametrize(
    ("url", "driver", "remedy"),
    [
        ("postgresql://u:{}@127.0.0.1:{}/shop", "psycopg", "[postgres]"),
        ("sc://127.0.0.1:{1}/;token={0}", "pyspark", "[spark]"),
        ("mysql+pymysql://u:{}@127.0.0.1:{}/shop", "pymysql", "pip install pymysql"),
    ],
)
def test_a_missing_extra(url, driver, remedy, tmp_path):
    url = url.format(servers.PASSWORD, servers.free_port())
    assert remedy in refusal(url, tmp_path, f"import sys; sys.modules['{driver}'] = None")


def test_a_missing_privilege(server, database, tmp_path):
    servers.copy_to_postgres(server.url(database), "sales", LINES)
    assert "permission denied for table sales" in refusal(server.url(database, "analyst"), tmp_path)


def test_a_source_that_cannot_hold_results_says_so(sqlite):
    with pytest.raises(basket.InputError, match="pass --results"):
        Place(sqlite.target).mine()


def test_a_server_that_is_lost_in_mid_run(server, monkeypatch):
    with servers.postgres() as own:
        place = OnPostgres(own.url())
        place.put("sales", LINES)
        place.mine(min_count=2)
        judge = mine_workflow.judge
        monkeypatch.setattr(mine_workflow, "judge", lambda *given: own.stop() or judge(*given))
        with pytest.raises(basket.ResourceError, match="was lost") as failure:
            place.mine(min_count=3)
        own.start()
        assert servers.PASSWORD not in str(failure.value)
        assert list(place.view("rules").run_id) == [1, 1]


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_stopped_client_leaves_no_query_and_no_table(server, database, postgres, sent):
    def sessions(condition):
        return server.sql(f"SELECT count(*) FROM pg_stat_activity WHERE datname = '{database}' AND {condition}")[0][0]

    postgres.put("sales", LINES)
    with command("mine", postgres.target, "--query", SLOW) as client:
        servers.wait_for(lambda: sessions("wait_event = 'PgSleep'"))
        client.send_signal(sent)
        assert "Traceback" not in client.communicate(timeout=30)[1]
    servers.wait_for(lambda: not sessions("TRUE"))
    assert server.sql("SELECT relname FROM pg_class WHERE relname LIKE 'basket%'", database) == []
