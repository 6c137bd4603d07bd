from playwright.sync_api import expect

from cigar_core.library.example import find_example, prepare_example
from cigar_core.store import open_store
from harness.processes import Server


def test_the_home_page_opens_before_the_example_is_ready(browser, home):
    store, server = open_store(home), Server(home)
    prepare_example(store)
    with browser.new_page() as page:
        try:
            # Holding its lock keeps the worker away, as compiling does on a real first start.
            with store.lock(find_example(store).id):
                server.start(wait_for_example=False)
                page.goto(server.url)
                expect(page.get_by_text("Getting ready")).to_be_visible()
                expect(page.get_by_role("button", name="Run experiment")).to_be_enabled()
            expect(page.get_by_text("Memory helped")).to_be_visible(timeout=240_000)
        finally:
            server.kill()
