import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.report.pages import short_search, without_drawing

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@pytest.fixture(scope="module")
def window():
    """Tests open tabs in one window, as a window costs a second."""
    if not CHROMIUM:
        pytest.skip("Chromium is not installed, so no page was opened in a browser.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET).new_context(offline=True)


@pytest.fixture
def new_tab(window):
    """Each call opens one. After the test, only the window's first tab is left."""
    if not window.pages:
        window.new_page()
    yield window.new_page
    for tab in window.pages[1:]:
        tab.close()


@pytest.fixture
def undrawn():
    with without_drawing():
        yield


@pytest.fixture
def rough_handicap():
    with short_search():
        yield
