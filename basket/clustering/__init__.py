"""Clustering on arrays, with scikit-learn's conventions. Knows no database."""

from basket.clustering import scores
from basket.clustering.dbscan import DBSCAN
from basket.clustering.distances import Metric
from basket.clustering.fuzzy import FuzzyCMeans
from basket.clustering.gaussian import GaussianMixture
from basket.clustering.hdbscan import HDBSCAN
from basket.clustering.hierarchical import Hierarchical
from basket.clustering.kmeans import KMeans
from basket.clustering.kmedoids import KMedoids
from basket.clustering.naive_bayes import NaiveBayesMixture
from basket.clustering.pca import PCA
from basket.clustering.rfm import RFM
from basket.clustering.scaling import Scaler
from basket.clustering.selection import choose_k
from basket.clustering.storage import from_data, to_data
from basket.clustering.structure import find_structure
from basket.clustering.subsets import AttributeSearch

__all__ = [
    "DBSCAN",
    "HDBSCAN",
    "PCA",
    "RFM",
    "AttributeSearch",
    "FuzzyCMeans",
    "GaussianMixture",
    "Hierarchical",
    "KMeans",
    "KMedoids",
    "Metric",
    "NaiveBayesMixture",
    "Scaler",
    "choose_k",
    "find_structure",
    "from_data",
    "scores",
    "to_data",
]
