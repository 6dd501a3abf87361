"""Marks each test by what it needs, going by its fixtures. A test that needs none of it is `quick`."""

import pytest

FIXTURES = {
    "server": {"server", "postgres", "streamed", "pooled", "mariadb_url", "mariadb"},
    "spark": {"spark_session", "spark"},
    "browser": {"browser"},
    "dbt": {"dbt_programs"},
    "public_data": {"shared_data"},
}


def mark_tier(item):
    used = set(item.fixturenames)
    if "place" in used:  # its parameter names a fixture
        used.add(item.callspec.params["place"])
    for marker, fixtures in FIXTURES.items():
        if used & fixtures:
            item.add_marker(marker)
    if item.get_closest_marker("spark"):
        item.add_marker(pytest.mark.xdist_group("spark"))  # one process starts Spark for all
    if not any(item.get_closest_marker(marker) for marker in (*FIXTURES, "slow")):
        item.add_marker("quick")
