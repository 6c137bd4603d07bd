"""The system's Chromium, under Playwright."""

import os
import shutil
from contextlib import contextmanager

from playwright.sync_api import sync_playwright


@contextmanager
def chromium():
    program = os.environ.get("CIGAR_BROWSER") or next(
        filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
    )
    assert program, "Chromium or Chrome must be on the PATH, or named by CIGAR_BROWSER."
    with sync_playwright() as playwright:
        # Where there is no graphics card, emulating one is slower than drawing without.
        plain = ["--disable-gpu-compositing", "--disable-gpu-rasterization"]
        yield playwright.chromium.launch(
            executable_path=program, args=["--disable-background-networking", *plain]
        )
