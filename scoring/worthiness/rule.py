"""What a rule is. Its module declares all that there is to know about it, as `RULE`."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import NamedTuple

from scoring.common.classes import record
from scoring.config import Config
from scoring.facts.events import Call, Check, Unseen
from scoring.facts.project import Project
from scoring.facts.site import Site
from scoring.facts.tests import TestFacts
from scoring.report import Axis, Edit, Evidence, Finding, GapKind, Strength, Verdict
from scoring.report.prose import Prose, say
from scoring.report.scores import Bearing
from scoring.repository.files import is_a_copy
from scoring.worthiness.intent import is_in_a_generated_file


@record
class Context:
    project: Project
    stands: Callable[[TestFacts], bool]  # whether another test runs, is sound and stays, so that it may be cited
    goes: Callable[[TestFacts], bool] = lambda test: False  # whether another test is proposed for deletion


class Tolerance(NamedTuple):
    """The gaps across which a rule's findings still hold."""

    anywhere: frozenset[GapKind] = frozenset()
    in_set_up: frozenset[GapKind] = frozenset()
    when_sealed: frozenset[GapKind] = frozenset()  # whatever they hide is then no code of the product's

    def obstacles(self, test: TestFacts) -> list[Unseen]:
        found = [gap for gap in test.gaps if not self._tolerates(gap.kind, gap.in_set_up)]
        if self.when_sealed and test.is_sealed():
            return [gap for gap in found if gap.kind not in self.when_sealed] or test.find_extensions(test)
        if found or not test.real_checks or self._tolerates(GapKind.SET_UP, in_set_up=True):
            return found
        return test.find_extensions(test)

    def _tolerates(self, kind: GapKind, in_set_up: bool) -> bool:
        return kind in self.anywhere or (in_set_up and kind in self.in_set_up)


# Syntax that was not understood may change what any line means, so no rule tolerates that.
UNFOLLOWED_CODE = frozenset(GapKind) - {GapKind.SYNTAX}
# For a claim about every check of the body. Set-up adds none to those, and nor does a value that is only read.
OUTSIDE_THE_BODY = Tolerance(anywhere=frozenset({GapKind.IMPORT}), in_set_up=UNFOLLOWED_CODE)
# For a claim about something that is there to see, whatever else happens.
ALL_UNFOLLOWED_CODE = Tolerance(anywhere=UNFOLLOWED_CODE)


@record
class Rule:
    id: str
    axis: Axis
    headline: str
    check: Callable[[TestFacts, Context], Iterable[Finding]]  # whatever the gaps; `judging` withholds
    tolerates: Tolerance = Tolerance()
    cannot_fail: bool = False  # the test, or the check in question; such findings are shown first
    deleted_beside_a_twin: bool = False  # nothing in the test can fail, so a sibling that checks makes it needless
    proves_a_twin: bool = False  # another test asserts the very same, so even a protected or valuable one may go
    asks_for_verdicts: bool = False  # of other tests, so it cannot run ahead of them
    bearing: Bearing = Bearing()
    only_advises: Callable[[TestFacts], bool] = lambda test: False

    def stamp(self, found: Finding, test: TestFacts, config: Config) -> Finding:
        may_be_meant = found.strength is Strength.ADVICE or self.only_advises(test)
        # The edit would not outlast the generator's next run, or the next copy.
        is_futile = (found.proposes is Verdict.DELETE and is_in_a_generated_file(test)) or is_a_copy(test.file)
        advises = (may_be_meant or is_futile) and not config.insists_on(self.id, test.file)
        return replace(found, rule=self.id, axis=self.axis, strength=Strength.ADVICE if advises else Strength.PROPOSAL)


def always(test: TestFacts) -> bool:
    return True


def finding(
    test: TestFacts,
    at: Check | Call | Site,
    rationale: Prose,
    *,
    proposes: Verdict = Verdict.FIX,
    citations: Iterable[Evidence] = (),
    cause: str | None = None,
    fix: Edit | None = None,
) -> Finding:
    site = at if isinstance(at, Site) else at.site
    inside = site if test.site.holds(site) else None if isinstance(at, Site) else at.anchor
    if inside is not None and inside is not site:
        site, citations = inside, (site.evidence, *citations)  # the reader starts at the test, then sees the helper
    return Finding("", (inside or test.site).line, site.evidence, rationale, proposes, tuple(citations), cause, fix)


def advised_if(may_be_meant: bool, found: Finding) -> Finding:
    """For a doubt that comes up while a rule checks. One that the test alone settles goes in `only_advises`."""
    return replace(found, strength=Strength.ADVICE) if may_be_meant else found


def place(test: TestFacts, site: Site) -> Prose:
    """`line 17`, or `line 4 of helpers.ts`."""
    return say(f"line {site.line}") if site.file == test.file else say(f"line {site.line} of {{}}", site.file)
