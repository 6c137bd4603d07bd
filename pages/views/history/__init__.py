"""The tabs of the History page."""
