"""The parts of the Case base page."""
