import pytest

from tests.engine.repo import report_on
from tests.engine.snippets import every_snippet, named_as


@pytest.mark.parametrize(("files", "rules"), every_snippet())
def test_the_last_test_of_each_snippet_gets_its_verdict(files, rules):
    report = report_on(files)
    last = [test for test in report.tests if test.file == list(files)[-1]][-1]
    assert (named_as(rules, last.findings[:1]), report.skipped) == (rules, ())
