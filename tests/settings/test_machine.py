import pytest

from cigar_core.settings import machine


@pytest.mark.parametrize(
    ("limit", "processes"),
    [(None, 8), ("max", 8), (2**63 - 4096, 8), (2**31, 4), (2**30, 1), (2**28, 1)],
)
def test_a_containers_memory_bounds_the_processes(tmp_path, monkeypatch, limit, processes):
    monkeypatch.setattr(machine, "MEMORY_LIMITS", [tmp_path / "missing", tmp_path / "limit"])
    monkeypatch.setattr(machine, "available_cores", lambda: 8)
    if limit:
        (tmp_path / "limit").write_text(f"{limit}\n")
    assert machine.affordable_processes() == processes
