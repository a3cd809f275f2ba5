import os

import pytest
from driving import chromium, find_browser, offline_page


@pytest.fixture(scope="module")
def browser():
    if find_browser() is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("chromium is not installed")
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser):
    page = offline_page(browser)
    yield page
    page.context.close()
    assert page.faults == []
