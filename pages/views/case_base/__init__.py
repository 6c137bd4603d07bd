"""The tabs of the Case base page."""
