"""Runs after the other browser tests, and fails for any button that none of them has pressed."""

import ast
from pathlib import Path

PAGES = Path(__file__).parents[2] / "pages"
BUTTONS = {"button", "download_button", "form_submit_button", "offer_download", "popover"}


def labels_in_the_source():
    """Those that are written out in the call. The others count as soon as a page draws them."""
    for file in PAGES.rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            match node:
                case ast.Call(ast.Attribute(attr=name) | ast.Name(name), [ast.Constant(label), *_]):
                    yield from [label] * (name in BUTTONS)


def test_every_button_that_was_drawn_was_pressed_on_that_page(buttons):
    assert buttons["drawn"], "This needs the other browser tests: run all of tests/browser."
    assert sorted(buttons["drawn"] - buttons["pressed"]) == []


def test_every_button_in_the_source_was_pressed(buttons):
    labels = set(labels_in_the_source())
    assert "Delete for good" in labels
    assert sorted(labels - {label for _, label in buttons["pressed"]}) == []
