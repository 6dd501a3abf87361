"""Imports point one way."""

import ast
from pathlib import Path

PACKAGE = Path(__file__).parents[1] / "basket"
LAYERS = [
    {"__main__"},
    {"cli"},
    {"__init__"},
    {"api"},
    {"jobs", "demo"},
    {"report"},
    {"mine", "evaluation"},
    {"recommend", "changes", "groups", "segments"},
    {"judging"},
    {"mining"},
    {"load"},
    {"lines"},
    {"runs"},
    {"clustering"},
    {"db"},
    {"keywords"},
    {"settings"},
    {"errors"},
]
DEPTH = {name: depth for depth, layer in enumerate(LAYERS) for name in layer}


def imports():
    """Each import within the package, as (file, its folder, the imported folder)."""
    for file in PACKAGE.rglob("*.py"):
        own = file.relative_to(PACKAGE).parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom):
                modules = [f"{node.module}.{alias.name}" for alias in node.names]
            else:
                modules = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
            for module in modules:
                if module.startswith("basket.") and (imported := module.split(".")[1]) != own:
                    yield file.name, own, imported


def test_a_folder_imports_only_from_those_below_it():
    found = set(imports())
    assert ("mine.py", "mine", "mining") in found
    assert {edge for edge in found if DEPTH[edge[1]] >= DEPTH[edge[2]]} == set()


def test_clustering_knows_no_database():
    assert {imported for _, own, imported in imports() if own == "clustering"} == {"errors"}
