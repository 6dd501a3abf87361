"""What a refit keeps, and whose doing a move is."""

import duckdb
import numpy as np
import pandas as pd
import pytest

from basket.cli import main


def cloud(seed=0):
    return pd.DataFrame(np.random.default_rng(seed).normal(size=(600, 3)), columns=list("abc")).reset_index(names="id")


def drifted(frame, seed):
    return frame + cloud(seed).assign(id=0) * [0, 0.25, 0.25, 0.25]


@pytest.mark.parametrize("flags", [{}, {"method": "gaussian", "k": 3}, {"method": "kmedoids", "k": 5}], ids=str)
def test_a_refit_on_a_continuum_moves_hardly_more_than_assign(shared_shop, flags):
    first, twin = (shared_shop.fit(cloud(), id="id", **flags) for _ in range(2))
    later = drifted(cloud(), 1).astype({"id": int})
    assigned = shared_shop.assign(later, name=twin.name).summary["moved_customers"]
    refit = shared_shop.segment(later, id="id", name=first.name, **flags)
    assert refit.summary["k"] == first.summary["k"]
    assert 0 < len(shared_shop.view("segment_moves", refit)) <= 1.1 * assigned
    assert len(shared_shop.view("segment_moves", shared_shop.segment(later, id="id", name=first.name, **flags))) == 0


def test_features_are_kept_until_fresh(shared_shop, people):
    frame = people()[["id", "age", "spend"]]
    name = shared_shop.fit(frame, id="id").name
    wider = frame.assign(visits=np.arange(300) % 7)

    def features(**flags):
        return shared_shop.segment(wider, id="id", name=name, k=3, **flags).summary["features"]

    assert features() == ["age", "spend"]
    assert features(features="age") == features() == ["age"]
    assert features(fresh=True) == ["age", "spend", "visits"]


def test_moves_are_the_customers_or_the_boundaries(shared_shop):
    frame = pd.DataFrame({"id": range(400), "x": np.repeat([0.0, 10, 20, 60], 100) + np.arange(400) % 10 / 10})
    name = shared_shop.fit(frame, id="id", k=2, scale="none").name
    frame.loc[0, "x"] = 60
    frame.loc[200:299, "x"] += 8  # nearer to the far group, but on their side of the old boundary
    refit = shared_shop.segment(frame, id="id", name=name, k=3, scale="none")
    moves = shared_shop.view("segment_moves", refit).astype({"id": int})
    assert dict(zip(moves["id"], moves["cause"], strict=True)) == {0: "customer"} | dict.fromkeys(
        range(200, 300), "boundary"
    )
    assert refit.summary["refit"]["moved_by_boundaries"] == 100

    frame.loc[250, "x"] = 0
    moves = shared_shop.view("segment_moves", shared_shop.assign(frame, name=name))
    assert moves[["id", "cause"]].values.tolist() == [["250", "customer"]]


def test_a_clearly_better_k_is_taken_and_said(tmp_path, people, capsys):
    frame, file = people()[["id", "age", "spend", "kind"]], str(tmp_path / "shop.duckdb")
    with duckdb.connect(file) as connection:
        connection.from_df(frame).create("people")
    command = ["segment", file, "--table", "people", "--id", "id", "--features", "age,spend"]
    assert main([*command, "--where", "kind < 2"]) == main(command) == 0
    printed = capsys.readouterr().out
    assert "3 segments are now clearly better than the earlier 2" in printed
    assert "These segments are distinct groups" in printed
    assert main([*command, "--k", "2"]) == main(["diff", file]) == 0
    assert "Of those who moved, 0 changed, and for" in capsys.readouterr().out
