from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from tests.support.browsing import chromium
from tests.support.nukaloha import ghoul, joe

expect.set_options(timeout=20_000)


@pytest.fixture(scope="session")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="session", autouse=True)
def warm(api):
    """A busy machine is slow to start the server's worker, which yields to everything else."""
    api.http.post("/graphql", json={"query": '{ odds(notation: "1d2") { notation } }'}, timeout=120)


@pytest.fixture
def complaints():
    """The console's errors, among which are all violations of the content security policy."""
    return []


@pytest.fixture
def device(browser, api, complaints):
    """Opens a tab that shares nothing with the others. Whatever it does, it must leave no complaint."""
    with ExitStack() as contexts:

        def open_tab(**traits):
            context = contexts.enter_context(browser.new_context(base_url=api.url, **traits))
            context.on("console", lambda said: said.type == "error" and complaints.append(said.text))
            context.on("weberror", lambda thrown: complaints.append(str(thrown.error)))
            return context.new_page()

        yield open_tab
    assert complaints == []


@pytest.fixture
def page(device):
    return device()


@pytest.fixture
def table(api):
    """Joe, whom Mia plays, is about to shoot a ghoul. The next entry is number 6."""
    table = api.open(joe, ghoul, title="The cannery")
    table.seat("Mia", "Joe")
    table.send("start Joe")
    return table
