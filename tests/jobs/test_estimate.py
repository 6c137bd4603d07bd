import time
from types import SimpleNamespace

from cigar_core.domains import make_settings
from cigar_core.jobs import estimate


def test_a_clock_that_does_not_move_within_a_probe_is_not_used_on_windows(monkeypatch):
    monkeypatch.setattr(time, "thread_time", lambda: 1.0)
    monkeypatch.setattr(estimate, "sys", SimpleNamespace(platform="win32"), raising=False)
    never_probed = make_settings({"domain": "circuits", "population": 17})
    assert estimate.estimate([never_probed], workers=1) > 0
