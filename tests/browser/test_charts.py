import pytest
from playwright.sync_api import expect

from cigar_core.library.example import find_example
from cigar_core.store import open_store
from tests.browser.actions import settle

COVERED = """chart => {
    const bar = chart.querySelector(".modebar").getBoundingClientRect();
    const above = chart.closest("[data-testid=stElementContainer]").previousElementSibling;
    const parts = chart.querySelectorAll(".legend, .colorbar, .main-svg text, .nsewdrag");
    return [...parts, ...(above ? [above] : [])]
        .filter(part => {
            const box = part.getBoundingClientRect();
            return box.width > 0 && (part.textContent.trim() || part.matches(".nsewdrag"))
                && box.left < bar.right && bar.left < box.right
                && box.top < bar.bottom && bar.top < box.bottom;
        })
        .map(part => part.textContent || "the plot");
}"""


@pytest.mark.parametrize(
    ("place", "count"),
    [
        ("results?id={example}", 4),
        ("results?id={example}&tab=solutions", 3),
        ("results?id={example}&tab=similarity", 4),
        ("explain?preset=parity5&tab=tree", 2),
        ("explain?preset=parity5&tab=schema", 2),
    ],
)
def test_on_a_phone_the_toolbar_covers_nothing(operator_at, server, place, count):
    example = find_example(open_store(server.home))
    page = operator_at(place.format(example=example.id), width=360, height=740)
    charts = page.locator(".js-plotly-plot:has(.modebar)")
    expect(charts).to_have_count(count)
    settle(page)
    assert [chart.evaluate(COVERED) for chart in charts.all()] == [[]] * count
