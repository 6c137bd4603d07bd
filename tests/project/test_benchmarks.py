import ast
from pathlib import Path

FILES = sorted((Path(__file__).parents[2] / "benchmarks").rglob("*.py"))


def test_all_that_benchmarks_import_from_the_project_exists():
    """They cannot simply be imported, since their peers are not installed."""
    wanted = [
        (file.name, node.module, alias.name)
        for file in FILES
        for node in ast.walk(ast.parse(file.read_text("utf-8")))
        if isinstance(node, ast.ImportFrom) and node.module.startswith(("cigar_core", "harness"))
        for alias in node.names
    ]
    missing = [
        (file, module, name)
        for file, module, name in wanted
        if not hasattr(__import__(module, fromlist=[name]), name)
    ]
    assert len(wanted) > 100
    assert missing == []
