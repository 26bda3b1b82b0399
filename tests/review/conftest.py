import shutil
import threading
from contextlib import ExitStack

import pytest

from guardrail.onboarding.approval import Desk
from guardrail.server import running
from guardrail.server.review.app import build_app
from guardrail.server.review.workspace import Workspace
from tests.review.handbook import DOCUMENT, POLICY


@pytest.fixture
def serve():
    """Serve the review of a folder on a loopback port, and give its address."""
    with ExitStack() as stack:

        def start(folder, reader=None):
            listener = stack.enter_context(running.listen("127.0.0.1", 0, keyed=False))
            work = Workspace(Desk(folder, "Dana"), reader)
            stack.callback(work.stop_lint)
            app = build_app(work, "secret", listener.getsockname()[1])
            server = running.server_for(app)
            thread = threading.Thread(target=server.run, args=([listener],))
            thread.start()
            stack.callback(thread.join)
            stack.callback(setattr, server, "should_exit", True)
            return f"{running.url_of(listener)}/secret/"

        yield start


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not installed")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser, serve):
    """Open the review of a folder. A script error or a request to elsewhere fails the test."""
    page, faults = browser.new_page(viewport={"width": 1400, "height": 860}), []
    page.set_default_timeout(20_000)
    page.on("pageerror", lambda error: faults.append(error))

    def open_page(folder, reader=None):
        address = serve(folder, reader)
        page.on("request", lambda r: r.url.startswith(address) or faults.append(r.url))
        page.goto(address)
        page.wait_for_selector("section.item.selected")
        return page

    yield open_page
    page.close()
    assert not faults


@pytest.fixture
def draft(make_policy):
    return make_policy(POLICY, approved=False, documents={"handbook.md": DOCUMENT})


@pytest.fixture
def enforced(run, draft):
    return lambda: run("check", draft, "--claim", "eligible").code != 2
