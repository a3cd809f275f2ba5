import os
import shutil

import pytest
from driving import chromium, find_browser, firefox, offline_page


@pytest.fixture(scope="module")
def browser(request):
    """Chromium, unless a module asks for others by name."""
    name = getattr(request, "param", "chromium")
    if (find_browser() if name == "chromium" else shutil.which("firefox-esr")) is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
    with {"chromium": chromium, "firefox": firefox}[name]() as browser:
        yield browser


@pytest.fixture
def page(browser):
    page = offline_page(browser)
    yield page
    page.context.close()
    assert page.faults == []
