"""The HTML report, in a real browser."""

import pytest

from bot.formats import Format, Outcome, Scope, render
from scoring.audit import audit
from scoring.config import Config
from scoring.snapshot import MemorySnapshot, Unreadable
from tests.browser import chromium
from tests.cli.shop import IMPORT, PRICES, hollow, idle, sound

SLIP = "\n\ndef test_forgets_the_word():\n    discounted(100, 30) == 70\n"
TESTS = {
    "tests/till/test_till.py": IMPORT + sound("test_takes_a_tenth_off") + hollow("test_hollow") + SLIP,
    "tests/misc/test_misc.py": "".join(idle(f"test_sorts_{number}", number) for number in range(2, 6)),
}


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    files = {path: text.encode() for path, text in {"prices.py": PRICES, **TESTS}.items()}
    snapshot = MemorySnapshot(files | {"tests/test_link.py": Unreadable("a symbolic link")})
    found = audit(snapshot, sorted([*TESTS, "tests/test_link.py"]), Config())
    scope = Scope(("tests/",), origin=lambda: ("acme/shop", "commit 0123abc"))
    file = tmp_path_factory.mktemp("report") / "report.html"
    file.write_text(render(Format.HTML, Outcome(found, Config(), snapshot, scope=scope)))
    return file.as_uri()


def listed(page):
    """How many findings and tests are on show."""
    return [page.locator(f"#{name} .items > :visible").count() for name in ("findings", "tests")]


def test_a_reader_filters_shares_and_goes_back(report):
    """One visit, since each worker that got a part of it would start a browser of its own."""
    with chromium() as browser:
        page, faults = browser.new_page(), []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: faults.append(message.text))
        page.goto(report)
        assert all(part in page.inner_text("header") for part in ("acme/shop", "0123abc", "tests/", "not analysed"))
        assert (listed(page), page.inner_text("#findings .count")) == ([3, 7], "3, on 6 tests")
        assert page.inner_text("#findings ins").strip() == "assert discounted(100, 30) == 70"

        page.click('aside a[href="#rule=tests-library"]')
        assert listed(page) == [1, 4]
        page.click('aside a:has-text("tests/till/")')
        page.reload()
        assert listed(page) == [0, 0]
        assert page.is_visible("text=No finding matches these filters.")
        page.go_back()
        page.wait_for_selector("#findings article:visible")
        assert listed(page) == [1, 4]

        page.click("#clear")
        page.fill("#search", "off TENTH")
        assert listed(page) == [0, 1]
        page.fill("#search", "no sign")
        assert listed(page) == [0, 0]

        page.click("#clear")
        page.click('#findings a[href="#explain=tautology"]')
        assert "Every assertion is true" in page.inner_text("dialog")
        page.keyboard.press("Escape")
        page.click('#tests a:text("tautology")')
        address = page.url
        page.goto("about:blank")
        page.set_viewport_size({"width": 360, "height": 700})
        page.goto(address)
        assert page.inner_text(".target .name") == "test_hollow"

        page.click("#facets summary")
        assert page.evaluate("document.querySelector('.map table').getBoundingClientRect().right") <= 360
        assert (page.evaluate("document.documentElement.scrollWidth"), faults) == (360, [])
