"""Small Go and Java tests, each under the rule that it breaks."""

from pathlib import Path
from random import Random

import pytest

from tests.engine.repo import report_on
from tests.engine.snippets import named_as, snippets

NAMES = sorted(path.name for path in (Path(__file__).parent / "cases").iterdir())
SNIPPETS = [one for name in NAMES for one in snippets(f"../../languages/cases/{name}")]


@pytest.mark.parametrize(("files", "rules"), SNIPPETS)
def test_a_snippet_breaks_the_rule_that_heads_it(files, rules):
    report = report_on(files)
    assert report.tests
    assert not report.skipped
    assert named_as(rules, [test.findings[0] for test in report.tests if test.findings]) == rules


def outcomes(files):
    return [(test.full_name, test.signal, [one.rule for one in test.findings]) for test in report_on(files).tests]


@pytest.mark.parametrize(("files", "rules"), Random(1).sample(SNIPPETS, 15))
def test_line_ends_a_byte_order_mark_and_comments_change_nothing(files, rules):
    saved = {
        path: b"\xef\xbb\xbf" + text.replace("{\n", "{ // note\n\n").replace("\n", "\r\n").encode()
        for path, text in files.items()
    }
    assert outcomes(saved) == outcomes(files)


@pytest.mark.parametrize("seed", range(60))
def test_a_test_with_a_hole_in_it_is_never_accused_where_it_does_not_parse(seed):
    chance = Random(seed)
    files = dict(chance.choice([one for one in SNIPPETS if not one.values[1]]).values[0])
    path, text = files.popitem()
    at = chance.randrange(text.rindex("import"), len(text))
    report = report_on(files | {path: text[:at] + chance.choice('({"@,') + text[at + chance.randrange(8) :]})
    assert [test.full_name for test in report.tests if test.findings and report.skipped] == []
