import numpy as np
import pandas as pd
import pytest


@pytest.fixture(scope="session")
def iris(shared_data):
    table = pd.read_csv(shared_data / "clustering" / "iris.csv")
    return table.iloc[:, 1:5].to_numpy(), table["species"].to_numpy()


@pytest.fixture
def blobs():
    """Makes Gaussian blobs of unit spread: the points, and the blob of each."""

    def make(rows, columns=2, k=3, apart=10.0, seed=0):
        rng = np.random.default_rng(seed)
        truth = rng.integers(k, size=rows)
        return rng.normal(size=(k, columns))[truth] * apart + rng.normal(size=(rows, columns)), truth

    return make


@pytest.fixture
def rings():
    rng = np.random.default_rng(0)
    truth, angles = np.arange(1500) % 2, rng.uniform(0, 2 * np.pi, 1500)
    radii = 1 + 2 * truth + rng.normal(0, 0.05, 1500)
    return np.column_stack([radii * np.cos(angles), radii * np.sin(angles)]), truth


@pytest.fixture
def peak_megabytes():
    """Runs a call, and gives its result and the most memory that NumPy and Python held meanwhile."""
    import tracemalloc

    def measure(call):
        tracemalloc.start()
        try:
            return call(), tracemalloc.get_traced_memory()[1] / 1e6
        finally:
            tracemalloc.stop()

    return measure
