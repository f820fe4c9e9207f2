"""What a change does to the suite, and what `prove` found, in every format."""

import json
from dataclasses import replace

import pytest

from bot.cli.gate import FailOn, fails
from bot.formats import Format, Outcome, render
from scoring.audit import audit_change
from scoring.config import Config
from scoring.report import Report
from scoring.report.proof import Break, NotReached, ProofRun, Unguarded, UnguardedKind
from scoring.snapshot import Change, MemorySnapshot
from tests.cli.shop import IMPORT, PRICES, sound

LOOSE = IMPORT + "\n\ndef test_old():\n    assert discounted(100, 10) > 0\n"
BILLING = (
    "def charge_card(card, amount):\n    if amount > card.limit:\n        raise ValueError\n    card.pay(amount)\n"
)


@pytest.fixture(scope="module")
def eased():
    raising = "\n\ndef test_too_much():\n    with pytest.raises(ValueError):\n        discounted(1, 101)\n"
    base = {"prices.py": PRICES, "test_prices.py": "import pytest\n" + IMPORT + sound("test_old") + raising}
    head = {"prices.py": PRICES.replace("/ 100", "/ 1000"), "test_prices.py": LOOSE, "billing.py": BILLING}
    before, after = (MemorySnapshot({path: text.encode() for path, text in side.items()}) for side in (base, head))
    changes = [Change(path, path if path in base else None) for path in head]
    return Outcome(audit_change(after, before, changes, Config()), Config(), after, "main")


@pytest.fixture(scope="module")
def proved():
    unguarded = tuple(
        Unguarded(UnguardedKind.SURVIVED, Break("a.py", n, n, f"if n + {n} == 9:", "if False:\x1b", "condition"), 2, 5)
        for n in range(1, 8)
    )
    run = ProofRun("abc", breaks=9, caught=2, not_reached=(NotReached("b.py", 1, 2, "the budget ran out"),))
    return Outcome(Report(unguarded=unguarded, proof_run=run), Config(), MemorySnapshot({}), "main")


@pytest.mark.parametrize("output_format", list(Format))
def test_every_format_quotes_the_change_and_names_the_bare_function(eased, output_format):
    out = render(output_format, eased).replace("&gt;", ">")

    assert all(part in out for part in ("weakened-test", "10) == 90", "10) > 0", "dropped-test", "charge_card"))


@pytest.mark.parametrize("output_format", ["text", "github", "sarif", "prompt", "verdicts", "markdown"])
def test_no_band_stands_beside_a_test(eased, output_format):
    assert "REMOVE" not in render(Format(output_format), eased).partition("<details>")[0]


def test_a_dropped_test_is_listed_once_and_annotates_no_line_of_the_head(eased):
    (annotation,) = (line for line in render(Format.GITHUB, eased).splitlines() if "dropped-test" in line)

    assert annotation.startswith("::warning file=test_prices.py,title=")
    assert render(Format.TEXT, eased).count("Tests removed") == 0


def test_a_weakened_test_fails_review_but_not_fix_and_shows_in_a_replay(shop, testworth):
    shop.write({"tests/test_prices.py": LOOSE})
    statuses = [testworth("audit", "--fail-on", level).status for level in ("fix", "review")]
    shop.commit()

    assert statuses == [0, 1]
    assert testworth("replay", "--last", "1").out.endswith("    1  weakened-test\n")


@pytest.mark.parametrize("output_format", list(Format))
def test_every_format_shows_a_break_and_what_was_not_reached(proved, output_format):
    out = render(output_format, proved)

    assert all(part in out for part in ("if n + 1 == 9:", "if False:", "the budget ran out"))
    assert "\x1b" not in out
    assert ("n + 7" in out) is (output_format not in (Format.TEXT, Format.MARKDOWN, Format.GITHUB))


def test_an_unguarded_line_fails_only_the_last_levels(proved):
    assert [level for level in FailOn if fails(proved.report, level)] == [FailOn.UNGUARDED, FailOn.ANY]
    assert "unguarded" not in json.loads(render(Format.JSON, replace(proved, report=Report())))
