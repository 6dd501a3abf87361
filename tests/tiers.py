"""Marks each test by what it needs, going by its fixtures, or as slow. A test that needs none of it is `quick`."""

import pytest

FIXTURES = {
    "server": {"server", "postgres", "streamed", "pooled", "mariadb_url", "mariadb"},
    "spark": {"spark_session", "spark"},
    "browser": {"browser"},
    "dbt": {"dbt_programs"},
    "public_data": {"shared_data"},
    "slow": {"shop_tables", "demo_file"},
}
# In these folders and files, nearly every test mines or segments several times, or starts processes.
SLOW_PATHS = (
    "tests/changes/",
    "tests/engines/test_following_customers.py",
    "tests/engines/test_lines_on_engines.py",
    "tests/engines/test_segments_on_engines.py",
    "tests/evaluation/",
    "tests/faults/",
    "tests/groups/",
    "tests/judging/test_confounders.py",
    "tests/judging/test_first_page.py",
    "tests/jobs/test_running.py",
    "tests/mining/refresh/",
    "tests/report/test_file.py",
    "tests/report/test_privacy.py",
    "tests/runs/test_recipes.py",
    "tests/segments/test_commands.py",
    "tests/segments/test_evaluation.py",
    "tests/segments/test_later_runs.py",
    "tests/segments/test_refits.py",
    "tests/segments/test_structure_and_search.py",
    "tests/test_docs.py::test_examples_run[docs/",
)


def mark_tier(item):
    used = set(item.fixturenames)
    if "place" in used:  # its parameter names a fixture
        used.add(item.callspec.params["place"])
    for marker, fixtures in FIXTURES.items():
        if used & fixtures:
            item.add_marker(marker)
    if item.nodeid.startswith(SLOW_PATHS):
        item.add_marker("slow")
    if item.get_closest_marker("spark"):
        item.add_marker(pytest.mark.xdist_group("spark"))  # one process starts Spark for all
    if not any(item.get_closest_marker(marker) for marker in FIXTURES):
        item.add_marker("quick")
