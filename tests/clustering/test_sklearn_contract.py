import json

import numpy as np
import pandas as pd
import pytest
from sklearn.pipeline import make_pipeline
from sklearn.utils import estimator_checks as checks

from basket import clustering as c
from basket.errors import InputError

CLUSTERERS = [
    *(c.KMeans(3), c.KMedoids(3), c.Hierarchical(), c.DBSCAN(), c.HDBSCAN()),
    *(c.GaussianMixture(2, n_init=1), c.NaiveBayesMixture(n_init=2), c.FuzzyCMeans(3, n_init=1)),
]
TRANSFORMERS = [c.Scaler(), c.PCA(), c.AttributeSearch(2)]
BY_NAME = 'the check takes any class called "Scaler" for scikit-learn\'s own, and sets its with_mean'
DECLARED = {"Scaler": {"check_estimator_sparse_array": BY_NAME, "check_estimator_sparse_matrix": BY_NAME}}


@pytest.mark.parametrize("estimator", CLUSTERERS + TRANSFORMERS, ids=repr)
@pytest.mark.filterwarnings("ignore:.*does not inherit from", "ignore::sklearn.exceptions.SkipTestWarning")
def test_check_estimator(estimator):
    name = type(estimator).__name__
    results = checks.check_estimator(estimator, expected_failed_checks=DECLARED.get(name, {}))
    assert {result["check_name"] for result in results if result["status"] == "xfail"} == set(DECLARED.get(name, {}))
    checks.check_dataframe_column_names_consistency(name, estimator)
    if estimator in CLUSTERERS and name != "NaiveBayesMixture":  # to which the blobs' numbers are categories
        checks.check_clustering(name, estimator)


@pytest.mark.parametrize("estimator", TRANSFORMERS, ids=repr)
@pytest.mark.parametrize(
    "check",
    [
        checks.check_set_output_transform,
        checks.check_set_output_transform_pandas,
        checks.check_global_output_transform_pandas,
        checks.check_set_output_transform_polars,
        checks.check_transformer_get_feature_names_out,
        checks.check_transformer_get_feature_names_out_pandas,
        checks.check_get_feature_names_out_error,
    ],
)
def test_names_and_containers_of_the_output(estimator, check):
    check(type(estimator).__name__, estimator)


def test_reordered_columns_are_refused_even_after_storing(blobs):
    frame = pd.DataFrame(blobs(100)[0], columns=["age", "spend"])
    pipeline = make_pipeline(c.Scaler(), c.KMeans(3)).set_output(transform="pandas").fit(frame)
    stored = c.from_data(json.loads(json.dumps(c.to_data(pipeline[-1]))))
    for model in (pipeline, stored, c.choose_k(c.KMeans(), frame, [3]).model):
        with pytest.raises(InputError, match="same order as they were in fit"):
            model.predict(frame[["spend", "age"]])
    assert np.array_equal(pipeline.predict(frame.to_numpy()), pipeline[-1].labels_)
