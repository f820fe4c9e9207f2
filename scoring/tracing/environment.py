"""What a runner loads before a test file: set-up files, `conftest.py` and plugins. It is read once for all tests."""

from dataclasses import field
from functools import partial

from scoring.common.classes import record
from scoring.facts.events import Check, Form, Unseen
from scoring.facts.site import Site
from scoring.facts.tests import TestFacts, Trait
from scoring.report import GapKind
from scoring.repository.modules import Module
from scoring.repository.repository import Repository
from scoring.syntax.queries import dotted
from scoring.tracing import naming
from scoring.tracing.extensions import extensions_used
from scoring.tracing.state import Log


@record
class Environment:
    modules: list[Module] = field(default_factory=list)
    checks: list[Check] = field(default_factory=list)  # made around every test
    gaps: list[Unseen] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)  # files and plugins
    unread_packages: list[str] = field(default_factory=list)
    traits: set[Trait] = field(default_factory=set)

    def add(self, log: Log) -> None:
        """What one hook or fixture does. A bare `raise` there guards the set-up, and checks no test."""
        stated = [one for one in log.checks if one.form is not Form.THROW and not (one.flaw or one.certainty)]
        # The callbacks that set-up hands out are stand-ins, unless they are tear-down or sound like a check.
        tears_down = any(call.callee.name in naming.ADD_TEAR_DOWN for call in log.calls)
        self.checks += [one for one in stated if tears_down or not one.deferred]
        gaps = (
            gap for gap in log.gaps if not gap.in_callback or naming.may_check(dotted(gap.site.node).split(".")[-1])
        )
        if gap := next(gaps, None):
            self._add_gap(gap.kind, gap.subject, gap.site)

    def add_unlowered(self, module: Module) -> None:
        """A top-level statement that was not understood may have declared a hook."""
        for node in module.unlowered[:1]:
            self._add_gap(GapKind.SYNTAX, node.label, Site(module, node))

    def _add_gap(self, kind: GapKind, subject: str, site: Site) -> None:
        is_unread = kind in (GapKind.SYNTAX, GapKind.BOUND)
        self.gaps.append(
            Unseen(GapKind.SET_UP, site.file, site, True) if is_unread else Unseen(kind, subject, site, True)
        )

    def surround(self, test: TestFacts, repository: Repository) -> None:
        test.ambient_checks = self.checks
        test.traits |= self.traits
        test.gaps += self.gaps
        test.gaps += [Unseen(GapKind.SET_UP, name, test.site, True) for name in (*self.unread, *self.unread_packages)]
        test.find_extensions = partial(extensions_used, self.modules, repository)
