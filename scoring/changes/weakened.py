"""`weakened-test`: a test accepts outcomes that it refused before, and refuses nothing new."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from scoring.changes.comparison import Comparison
from scoring.changes.demand import Demand, Kind
from scoring.changes.features import Features, marks_of
from scoring.changes.loss import Loss, place, quote
from scoring.changes.order import Knowledge
from scoring.changes.outcomes import now_passing
from scoring.changes.rows import lost_rows
from scoring.changes.subjects import Subject, digest
from scoring.changes.terms import MOST_CHECKS, Term, Terms, terms_of
from scoring.common.classes import lazy
from scoring.facts.events import Check, Flaw, Phase, Relation
from scoring.facts.origin import PRODUCT, REAL, RECORD
from scoring.facts.site import Site
from scoring.facts.tests import TestFacts
from scoring.facts.values import ancestry
from scoring.report import GapKind
from scoring.report.changes import WEAKENED, Side
from scoring.report.prose import Prose, join, say
from scoring.syntax import nodes as n
from scoring.syntax.queries import last_name
from scoring.tracing import naming

_RESTORE = "Put back what it checked, unless this is meant."


def alike(old: Iterable[Demand], new: Iterable[Demand]) -> Callable[[Subject], str]:
    """A call that both versions make is only itself. One whose arguments changed is known by its outline."""
    shared = {demand.subject.source for demand in old} & {demand.subject.source for demand in new}
    return lambda subject: subject.source if subject.source in shared else subject.outline


class Gains:
    """What a change adds to its tests, where a check that one test lost may have gone."""

    def __init__(self, comparison: Comparison) -> None:
        self._comparison = comparison

    @lazy
    def terms(self) -> list[tuple[TestFacts, Term]]:
        comparison, sides, found = self._comparison, self._comparison.sides, []
        for test in comparison.fresh:
            old = comparison.was.get(test)
            had = Counter(term.wording for term in terms_of(old, sides.base).all) if old and old.counts else Counter()
            for term in terms_of(test, sides.head).all if test.counts else ():
                had[term.wording] -= 1
                if had[term.wording] < 0 and not term.excuse:
                    found.append((test, term))
        return found

    @lazy
    def _shapes(self) -> dict[str, set[TestFacts]]:
        found: dict[str, set[TestFacts]] = {}
        for test, term in self.terms:
            found.setdefault(term.wording[0], set()).add(test)
        return found

    def hold(self, term: Term, demands: Sequence[Demand], but: TestFacts | None) -> bool:
        if self._shapes.get(term.wording[0], set()) - {but}:
            return True
        outlines = {demand.subject.outline for demand in demands}
        gained = (demand for test, one in self.terms if test is not but for demand in one.demands)
        known = Knowledge((one for one in gained if one.subject.outline in outlines), lambda subject: subject.outline)
        return all(map(known.implies, demands))


class Weakening:
    """The difference between two versions of one test."""

    def __init__(self, old: TestFacts, new: TestFacts, comparison: Comparison, features: Features, gains: Gains):
        self._comparison, self._features, self._gains = comparison, features, gains
        self._old, self._new = terms_of(old, comparison.sides.base), terms_of(new, comparison.sides.head)
        self._source_of = alike(self._old.demands(optional=True), self._new.demands(optional=True))
        self._kept = Knowledge(self._new.demands(), self._source_of)

    def loss(self) -> Loss | None:
        old, new = self._old.test, self._new.test
        if max(len(old.checks), len(new.checks)) > MOST_CHECKS:
            return None
        lost = self._lost()
        if (not lost and self._old.rows.keys() == self._new.rows.keys()) or self._refuses_more():
            return None
        lost = [(term, demands) for term, demands in lost if not self._is_excused(term, demands)]
        if lost:
            return self._describe(lost)
        return lost_rows(self._old, self._new, self._comparison, self._features)

    def _lost(self) -> list[tuple[Term, list[Demand]]]:
        kept, anyhow = self._kept, Knowledge(self._new.demands(optional=True), self._source_of)
        same = {(term.wording, term.excuse is None) for term in self._new.all}
        found = []
        for term in self._old.own:
            if (term.wording, True) not in same and (term.wording, term.excuse is None) not in same:
                known = anyhow if term.excuse else kept
                missed = [demand for demand in term.demands if not demand.incidental and not known.implies(demand)]
                found += [(term, missed)] if missed else []
        return found

    def _refuses_more(self) -> bool:
        """Or it may: it has code that was not followed, or rows, which the old one lacked."""
        old, new = self._old, self._new
        gaps = {(gap.kind, gap.subject) for gap in old.test.gaps}
        if any((gap.kind, gap.subject) not in gaps for gap in new.test.gaps if _may_check(gap.kind, gap.in_set_up)):
            return True
        if new.rows.keys() - old.rows.keys():
            return True
        had, same = Knowledge(old.demands(optional=True), self._source_of), {term.wording for term in old.all}
        added = (demand for term in new.all if term.wording not in same for demand in term.demands)
        return any(had.contradicts(one) if one.is_loose else not had.implies(one) for one in added)

    @lazy
    def _rewritten(self) -> list[Check]:
        """The new version's checks, dead ones too, that the old one did not have in that form."""
        had = {_standing(check, self._old) for check in self._old.test.checks}
        checks = (check for check in self._new.test.checks if check.phase is Phase.BODY and not check.incidental)
        return [one for one in checks if _standing(one, self._new) not in had and one.relation is not Relation.FINDS]

    def _is_excused(self, term: Term, demands: list[Demand]) -> bool:
        old, check = self._old.test, term.check
        if not check.origin & (REAL | RECORD) and check.relation not in (Relation.FAILS, Relation.RAISES):
            return True
        if self._gains.hold(term, demands, but=self._new.test) or self._went_with_its_helper(check):
            return True
        if self._rewritten and (self._is_still_checked(demands) or not self._firm_rewrites):
            return False
        used = ancestry(*check.values)
        if self._features.lost_code(value.definition for value in used if value.definition):
            return True
        remaining = marks_of(value for one in self._new.own for value in one.check.values)
        return self._features.went(marks_of(check.values) - remaining, old) or self._features.is_stale(check, old)

    @lazy
    def _firm_rewrites(self) -> bool:
        rewritten = (term for term in self._new.own if term.check in self._rewritten and not term.excuse)
        return any(not demand.is_loose for term in rewritten for demand in term.demands)

    def _is_still_checked(self, demands: list[Demand]) -> bool:
        return any(self._kept.about(demand.subject) for demand in demands if demand.kind is not Kind.KEYS)

    def _went_with_its_helper(self, check: Check) -> bool:
        """A helper that does a step of the test checks that step, and the test no longer takes it."""
        anchor = check.anchor
        if check.direct or anchor is None or self._still_calls(anchor):
            return False
        acts = (call for call in self._old.test.calls if call.anchor and call.anchor.node is anchor.node)
        is_a_step = any(
            call.site.node is not anchor.node and (call.callee.origin & PRODUCT or call.effect) for call in acts
        )
        return is_a_step and not naming.may_check(_callee(anchor))

    def _still_calls(self, anchor: Site) -> bool:
        name, site = _callee(anchor), self._new.test.site
        return bool(name) and name in {
            site.module.source.text(t.start_byte, t.end_byte)
            for t in site.module.parsed.tokens(site.node.start, site.node.end)
        }

    def _describe(self, lost: list[tuple[Term, list[Demand]]]) -> Loss:
        old, new, (first, missed) = self._old.test, self._new.test, lost[0]
        before = [self._shown(term) for term, _ in lost]
        rewritten = self._rewritten
        hidden = next((term for term in self._new.own if term.excuse and term.check in rewritten), None)
        dead = next((check for check in rewritten if check.flaw or check.certainty), None)
        cause = hidden.excuse.site if hidden and hidden.excuse else dead.flaw_site if dead else None
        after = [*([cause] if cause else []), *(check.site for check in rewritten)]
        after.sort(key=lambda site: (site.file, site.node.start))
        in_helper = not any(old.site.holds(site) for site in before)
        essence = (*sorted({site.shape for site in before}), "", *sorted({check.site.shape for check in rewritten}))
        if hidden and hidden.excuse:
            reason = say("A check now runs only if {} allows it.", hidden.excuse.site.text)
            outcome: Prose | None = say("It now passes, unchecked, whenever that condition sends it the other way.")
        else:
            reason = _reason(dead, bool(rewritten), len(before), in_helper)
            outcomes = (
                now_passing(first, one, self._remaining(one)) for one in sorted(missed, key=lambda one: one.is_loose)
            )
            outcome = next(filter(None, outcomes), None)
        return Loss(
            WEAKENED,
            old,
            new,
            place(rewritten[0].site, Side.HEAD)
            if rewritten and not cause
            else place(cause, Side.HEAD)
            if cause
            else place(before[0], Side.BASE),
            quote(before),
            quote(after),
            join([reason, say(_RESTORE)]),
            essence,
            outcome,
            f"{before[0].file} {digest(*essence)}" if in_helper else None,
        )

    def _remaining(self, demand: Demand) -> list[Demand]:
        key = self._source_of(demand.subject), demand.subject.path
        return [one for one in self._new.demands() if (self._source_of(one.subject), one.subject.path) == key]

    def _shown(self, term: Term) -> Site:
        """The check, unless it is the test's call of its helper that changed."""
        check = term.check
        if check.relation is Relation.FAILS and check.guards:
            return check.guards[-1].site
        calls = {one.anchor.shape for one in self._new.test.checks if one.anchor}
        is_the_call = (
            check.anchor and check.anchor.shape not in calls and self._old.test.signal != self._new.test.signal
        )
        return check.anchor if check.anchor and is_the_call else check.site


def _callee(site: Site) -> str:
    return last_name(site.node.callee) if type(site.node) is n.Call else ""


def _may_check(kind: GapKind, in_set_up: bool) -> bool:
    return kind is not GapKind.IMPORT and not in_set_up


def _standing(check: Check, terms: Terms) -> tuple[object, ...]:
    excused = any(term.check is check and term.excuse for term in terms.all) if check.guards else False
    return check.site.shape, check.flaw, check.certainty, excused, *map(terms.namer.name, check.expected)


def _reason(dead: Check | None, is_rewritten: bool, count: int, in_helper: bool) -> Prose:
    where = " in a helper" if in_helper else ""
    if dead and dead.flaw:
        why = {
            Flaw.SWALLOWED: "its failure is caught and dropped",
            Flaw.ONLY_IN_CATCH: "it runs only if something is thrown, and nothing requires that",
            Flaw.UNREACHABLE: "a return comes before it",
            Flaw.NOT_AWAITED: "nothing waits for it",
        }
        return say(f"A check{where} no longer counts: {why.get(dead.flaw, 'as it is written, it cannot fail')}.")
    if dead:
        return say(f"A check{where} gave way to one that is always true.")
    if is_rewritten:
        return say(f"A check{where} now accepts more than it did, and nothing stricter took its place.")
    checks = "A check" + where + " is" if count == 1 else f"{count} checks{where} are"
    return say(f"{checks} gone, and no other that the change adds makes up for that.")
