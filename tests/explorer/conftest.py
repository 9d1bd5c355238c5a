import warnings

import pytest
from explorer.driving import FIREFOX, browser_context, serving, settle
from explorer.tabs import Tab


@pytest.fixture(scope="module")
def downloads(tmp_path_factory):
    return tmp_path_factory.mktemp("downloads")


@pytest.fixture(scope="module")
def browser_and_address(downloads):
    with serving() as server, browser_context({"width": 1000, "height": 600}, downloads) as context:
        yield context, server.address
    assert all("not saved" in line for line in server.errors.splitlines())


@pytest.fixture
def visit(browser_and_address):
    (context, address), tabs, errors = browser_and_address, [], []

    def visit(pattern=None):
        tabs.append(tab := Tab(context.new_page()))
        tab.page.set_default_timeout(20_000)
        tab.page.on("pageerror", lambda error: errors.append(error))
        tab.page.on("console", lambda line: errors.append(line))
        tab.page.on("request", lambda sent: sent.url[:20] == address[:20] or errors.append(sent))
        tab.page.goto(address)
        settle(tab.page)
        if pattern is not None:
            with warnings.catch_warnings(action="ignore"):  # Golly need not be able to read it.
                tab.drop("given.mc", pattern.to_macrocell())
        return tab

    yield visit
    for tab in tabs:
        tab.page.close()
    # For a screenshot of Firefox, Playwright adds a style, which the page's policy refuses.
    assert [each for each in errors if not (FIREFOX and "inline style" in str(each))] == []
