"""A finding has gone from the report. Was it cured, or did its test only slip out of sight?

A cure is a test that was judged again and is sound, or one that the pull request no longer holds.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from handlers.cases import Case
from handlers.proposals import NEW_SILENCE
from handlers.state import Audit, Tracked, Uncured
from scoring.report import Grip, Report, TestReport
from scoring.report.changes import CHANGE_RULES
from scoring.report.prose import Prose, say
from scoring.worthiness.catalog import MODEL_RULES

_FLAGGED = "the test is now flagged as {}"


@dataclass(frozen=True, slots=True)
class Push:
    """One audit beside the one before it."""

    before: Report
    audit: Audit
    standing: Sequence[Case]  # all that nobody has dismissed
    new: Sequence[Case]

    def why_uncured(self, finding: Tracked) -> Uncured | None:
        gates = self.audit.config.gate != "none" and (finding.pending or finding.uncured is not None)
        tests = self._tests_of(finding)
        for test in tests or (self._heirs(finding) if gates else []):
            if why := _out_of_sight(finding, test) or self._still_unsound(finding, test):
                return Uncured(why, (test.file, test.full_name))
            if any(silence.rule == finding.rule for silence in test.silences):
                why = say("a comment now turns off {} for the test", finding.rule)
                return Uncured(why, (test.file, test.full_name), silenced=True)
        if successor := self._successor(finding):
            return Uncured(say(_FLAGGED, successor.rule), (successor.file, successor.full_name))
        if self._unheard(finding):
            return Uncured(say("the second judge could not be asked again"), finding.test)
        if not tests and (file := self._unread_file(finding, strictly=gates)):
            return Uncured(say("{} could not be analysed", file), finding.test, unread_file=file)
        return None

    def _tests_of(self, finding: Tracked) -> list[TestReport]:
        """Every test that it could be about, so that a sound namesake cannot stand in for it."""
        file, name = finding.test
        named = [test for test in self.audit.report.tests if test.full_name == name]
        same = [test for test in named if test.file == file or test.signal == finding.signal]
        return same or [test for test in self._newcomers() if test.full_name == name]

    def _heirs(self, finding: Tracked) -> list[TestReport]:
        """A test that went as others came may only have been given another name."""
        return [] if finding.rule in (*CHANGE_RULES, NEW_SILENCE) else self._newcomers()

    def _newcomers(self) -> list[TestReport]:
        known = {(test.file, test.full_name) for test in self.before.tests}
        return [test for test in self.audit.report.tests if (test.file, test.full_name) not in known]

    def _still_unsound(self, finding: Tracked, test: TestReport) -> Prose | None:
        """Advice on style is no reason to hold a gate. Advice that the test cannot fail is."""
        if not finding.insisted_on:
            return None
        faults = (case for case in self.standing if case.proposal and case.proposal.test is test and test.findings)
        if fault := next((case for case in faults if case.cannot_fail or not case.advice), None):
            return say(_FLAGGED, fault.rule)
        if (
            test.grip
            and finding.rule not in (*CHANGE_RULES, NEW_SILENCE)
            and (check := test.grip.loose_cure(finding.grip or Grip()))
        ):
            return say("its new check, {}, passes for almost any result", check.quote)
        return None

    def _successor(self, finding: Tracked) -> Case | None:
        """Such as a weakened test that is then dropped, or given another name."""
        if not finding.insisted_on or finding.rule not in CHANGE_RULES:
            return None
        same_test = [case for case in self.standing if (case.file, case.full_name) == finding.test]
        renamed = [case for case in self.new if case.file == finding.test[0] or case.full_name == finding.test[1]]
        return next((case for case in (*same_test, *renamed) if case.rule in CHANGE_RULES), None)

    def _unheard(self, finding: Tracked) -> bool:
        hearing = self.audit.report.hearing
        return hearing is not None and finding.rule in MODEL_RULES.values() and finding.signal in hearing.unheard

    def _unread_file(self, finding: Tracked, *, strictly: bool) -> str | None:
        report = self.audit.report
        unread = {file.file for file in report.skipped}
        own = {finding.test[0], finding.at_file, finding.uncured.unread_file if finding.uncured else ""}
        if strictly and finding.insisted_on:  # it may have moved to one that could not be read
            own |= unread - {file.file for file in self.before.skipped}
        if not strictly:  # a file with one syntax error is listed although its other tests are judged
            for each in (report, self.before):
                unread -= {file.file for file in each.skipped} & {test.file for test in each.tests}
        return min(unread & own, default=None)


def _out_of_sight(finding: Tracked, test: TestReport) -> Prose | None:
    if finding.rule == NEW_SILENCE and not test.silences:
        return None
    if test.skipped:
        return say("the test is now skipped")
    return say("the test could not be judged again") if test.gaps or not test.judged else None
