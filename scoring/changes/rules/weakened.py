"""`weakened-test`: a test accepts outcomes that it refused before, and refuses nothing new."""

from collections import Counter

from scoring.changes.comparison import Comparison
from scoring.changes.demands.demand import Bound, Demand, Kind
from scoring.changes.demands.order import Knowledge, is_number
from scoring.changes.demands.outcomes import now_passing
from scoring.changes.demands.subjects import CALLS, FOUND, LENGTH, RAISED, Subject, Symbol, digest
from scoring.changes.demands.terms import MOST_CHECKS, Term, Terms, terms_of
from scoring.changes.demands.witness import is_given_up
from scoring.changes.marks import marks_in, supplied, texts_sought, tokens
from scoring.changes.product.features import Fate, Features
from scoring.changes.rules.loss import RESTORE, Loss, edited_values, place, quote
from scoring.changes.rules.moves import Moves
from scoring.changes.rules.restated import is_restated
from scoring.changes.rules.rows import lost_rows
from scoring.common.classes import lazy
from scoring.facts.events import Call, Check, Flaw, Guard, Phase, Relation
from scoring.facts.origin import REAL, RECORD
from scoring.facts.site import Site
from scoring.facts.tests import TestFacts
from scoring.report import GapKind
from scoring.report.changes import WEAKENED, Side
from scoring.report.prose import Prose, join, say
from scoring.syntax import nodes as n
from scoring.syntax.queries import walk
from scoring.worthiness.intent import A_LOGGER

_ABOUT_WHAT_HAPPENED = (Relation.FAILS, Relation.RAISES, Relation.CALLED)
_WHY_DEAD = {
    Flaw.SWALLOWED: "its failure is caught and dropped",
    Flaw.ONLY_IN_CATCH: "it runs only if something is thrown, and nothing requires that",
    Flaw.UNREACHABLE: "a return comes before it",
    Flaw.NOT_AWAITED: "nothing waits for it",
}

Lost = dict[Term, list[Demand]]


class Weakening:
    """The difference between two versions of one test."""

    def __init__(self, old: TestFacts, new: TestFacts, comparison: Comparison, features: Features, moves: Moves):
        self._comparison, self._features, self._moves = comparison, features, moves
        self._old, self._new = terms_of(old, comparison.sides.base), terms_of(new, comparison.sides.head)

    def loss(self) -> Loss | None:
        old, new = self._old, self._new
        if max(len(old.test.checks), len(new.test.checks)) > MOST_CHECKS:
            return None
        lost = self._lost()
        has_lost = bool(lost) or old.rows.keys() != new.rows.keys()
        if not has_lost or self._may_refuse_more() or self._expects_otherwise(lost):
            return None
        gone = [term for term, demands in lost.items() if not self._gave_way(term, demands)]
        if gone and not self._is_still_there(gone):
            lost = {term: missed for term, missed in lost.items() if term not in gone}
        lost = {term: proven for term, missed in lost.items() if (proven := self._proven(missed))}
        lost = {term: missed for term, missed in lost.items() if not self._is_excused(term, missed)}
        return self._describe(lost) if lost else lost_rows(old, new, self._comparison, self._features)

    @lazy
    def _edited_calls(self) -> set[str]:
        """The sources that one version has in place of the other's, which differ only in their arguments."""
        old, new = ({one.subject[:2] for one in terms.demands(optional=True)} for terms in (self._old, self._new))
        went, came = Counter(outline for _, outline in old - new), Counter(outline for _, outline in new - old)
        return {source for source, outline in old ^ new if went[outline] == came[outline]}

    def _source_of(self, subject: Subject) -> str:
        return subject.outline if subject.source in self._edited_calls else subject.source

    @lazy
    def _kept(self) -> Knowledge:
        return Knowledge(self._new.demands(), self._source_of)

    def _lost(self) -> Lost:
        firm, lost = {term.wording for term in self._new.all if not term.excuse}, Lost()
        every = {term.wording for term in self._new.all}
        for term in self._old.own:
            if term.wording not in (every if term.excuse else firm) and not self._stands_as_written(term.check):
                known = Knowledge(self._new.demands(optional=True), self._source_of) if term.excuse else self._kept
                if missed := [one for one in term.demands if not one.incidental and not known.implies(one)]:
                    lost[term] = missed
        return lost

    @lazy
    def _written_now(self) -> dict[tuple[object, ...], Check]:
        return {_as_written(check, self._new): check for check in self._new.test.checks}

    def _stands_as_written(self, check: Check) -> bool:
        """Behind the same conditions, so only the reading of it differs. New steps may have made it always true."""
        now = self._written_now.get(_as_written(check, self._old))
        return now is not None and (now.certainty is None or self._old.test.signal == self._new.test.signal)

    def _may_refuse_more(self) -> bool:
        """It has a demand, a row, or code that was not followed, which the old one lacked."""
        old, new = self._old, self._new
        unseen = {(gap.kind, gap.subject) for gap in new.test.gaps if gap.kind != GapKind.IMPORT and not gap.in_set_up}
        if unseen - {(gap.kind, gap.subject) for gap in old.test.gaps} or new.rows.keys() - old.rows.keys():
            return True
        if _ways_out(new.test) > _ways_out(old.test):
            return True
        had, same = Knowledge(old.demands(optional=True), self._source_of), {term.wording for term in old.all}
        fresh = [term for term in new.own if term.wording not in same]
        added = (demand for term in fresh if not _runs_others(term.check, new.test) for demand in term.demands)
        return any(had.is_news(one) or self._is_of_a_new_call(one, had) for one in added)

    def _expects_otherwise(self, lost: Lost) -> bool:
        """A rewritten check wants another exact value, even if one that the test also wanted at some other moment."""
        missed = [one for demands in lost.values() for one in demands]
        is_denied = any(one.relation is Relation.RAISES and one.negated for one in self._rewritten)
        if is_denied and any(term.check.relation is Relation.FAILS for term in lost):
            return True  # a handler that failed the test said so too
        wanted_an_error = any(one.subject.is_error and one.kind is Kind.PRESENT for one in missed)
        if wanted_an_error and (is_denied or self._old.test.title != self._new.test.title):
            return True
        return any(map(self._stand_ins.denies, missed))

    def _is_of_a_new_call(self, demand: Demand, had: Knowledge) -> bool:
        """A limit belongs to the arguments that it was set for."""
        subject = demand.subject
        if subject.source in self._edited_calls:
            return isinstance(demand.operand, Bound) and demand.operand.limit not in (0, 1)
        known = self._old.actions | {one.subject.source for one in self._old.demands(optional=True)}
        return subject.outline.endswith(")") and subject.source not in known and not had.implies(demand)

    @lazy
    def _rewritten(self) -> list[Check]:
        """The new version's checks, dead ones too, that the old one did not have in that form."""
        had = {_standing(check, self._old) for check in self._old.test.checks}
        checks = (check for check in self._new.test.checks if check.phase is Phase.BODY and not check.incidental)
        found = [one for one in checks if one.relation is not Relation.FINDS and _standing(one, self._new) not in had]
        alike = [term.demands for term in self._old.own if not term.excuse]
        respelt = [term.check for term in self._new.own if term.demands in alike and not term.excuse]
        found = [one for one in found if one not in respelt]
        # One that only runs the others, such as a property's, has changed with them.
        return [one for one in found if not any(_encloses(one, other) for other in found)]

    def _is_excused(self, term: Term, demands: list[Demand]) -> bool:
        check = term.check
        is_a_limit = any(self._stand_ins.about(one.subject) for one in demands if one.kind is Kind.UNDER)  # on time
        if not check.origin & (REAL | RECORD) and check.relation not in _ABOUT_WHAT_HAPPENED and not is_a_limit:
            return True
        if check.deferred and check.anchor is None:
            return True  # it is in a fake that the product calls, and says which calls that has an answer for
        if self._takes_more_matches(demands):
            return True
        if self._went_with_its_platform(check) or self._only_lost_a_wording(check):
            return True
        if self._lost_its_input(check, demands) or self._features.changes_its_type(check):
            return True
        if self._was_restated(term, demands) or self._went_with_its_feature(check, demands):
            return True
        if self._gave_way(term, demands):
            return self._moves.kept(demands, self._old, self._new.test)
        return self._moves.took(term, demands, self._old, self._new.test)

    def _proven(self, missed: list[Demand]) -> list[Demand]:
        """Those that the test is shown to have given up."""
        firm = (one for one in missed if not (one.is_loose and self._rewritten) and not self._may_be_covered(one))
        return [one for one in firm if is_given_up(one, self._remaining(one))]

    def _may_be_covered(self, lost: Demand) -> bool:
        """Nothing stands in its place, and what holds its value is checked in a way that is not read."""
        if self._stand_ins.touches(lost.subject):
            return False
        holders = (one for holder in lost.subject.holders for one in self._kept.about(holder))
        return any(one.kind is Kind.OTHER or (one.asks(Kind.IS) and type(one.operand) is Symbol) for one in holders)

    def _remaining(self, lost: Demand) -> list[Demand]:
        """Of its value. Another exact value is one for another call or moment."""
        kept = self._kept.about(lost.subject, choices=True) + self._kept.within(lost.subject)
        return [one for one in kept if not Knowledge([one], self._source_of).denies(lost)]

    def _went_with_its_platform(self, check: Check) -> bool:
        """It was made only on some platform or version, and the test no longer asks for that one."""
        asked, still = self._old.circumstances, self._new.circumstances.values()
        return any(guard in asked and asked[guard] not in still for guard in check.guards)

    def _lost_its_input(self, check: Check, demands: list[Demand]) -> bool:
        """It read back a value, or a field, that the test no longer hands in."""
        sought = {word for text in texts_sought(check, self._old.test) for word in tokens(text) if not word.isdigit()}
        fields = {one.subject.path[-1].lower() for one in demands if one.subject.path and not is_number(one.operand)}
        return any(words and words <= self._withdrawn for words in (sought, fields))

    @lazy
    def _withdrawn(self) -> set[str]:
        return supplied(self._old.test) - supplied(self._new.test)

    def _takes_more_matches(self, demands: list[Demand]) -> bool:
        """A query for one element throws on a second, which a change to the product may well add on purpose."""
        of_a_query = all(one.subject.source.startswith(FOUND) and one.subject.path == (LENGTH,) for one in demands)
        still_finds = all(one.wish == (Kind.IS, 1, False) and self._kept.about(one.subject) for one in demands)
        return of_a_query and still_finds and self._features.alters_the_product()

    def _only_lost_a_wording(self, check: Check) -> bool:
        """It still wants the line to be logged, and no longer says in which words."""
        watched = check.subject_site.text if check.subject_site else ""
        is_logged = check.relation is Relation.CALLED and not check.negated and A_LOGGER.within(watched)
        still = (one for one in self._rewritten if one.relation is Relation.CALLED and not one.negated)
        return is_logged and any(one.subject.path == check.subject.path for one in still)

    def _went_with_its_feature(self, check: Check, demands: list[Demand]) -> bool:
        """A name that it used is gone, or a text that it looked for, and nothing is asked of that value any more."""
        if self._features.lost_code(one.definition for one in (check.subject, *check.expected)):
            return True
        if check.relation is Relation.RAISES or any(
            self._stand_ins.touches(one.subject._replace(path=())) for one in demands
        ):
            return False
        return any(self._features.gain_of(text) < 0 for text in texts_sought(check, self._old.test))

    def _was_restated(self, term: Term, demands: list[Demand]) -> bool:
        """No change of what the product does moves a tolerance, which is two limits, or a limit on time."""
        is_a_tolerance = sum(one.kind in (Kind.OVER, Kind.UNDER) for one in term.demands) > 1
        if is_a_tolerance or not term.check.origin & (REAL | RECORD):
            return False
        stand_ins = ((one, self._stand_ins.about(one.subject, choices=True)) for one in demands)
        return all(is_restated(*pair, self._old.test, self._features) for pair in stand_ins)

    @lazy
    def _keeps_its_steps(self) -> bool:
        old, new = ({*map(terms.namer.of_call, _steps(terms.test))} for terms in (self._old, self._new))
        return new <= old

    def _is_still_there(self, gone: list[Term]) -> bool:
        """What these checks were about. They share one fate, and may not hold in a scene that is set anew."""
        test, staying = self._old.test, marks_in(self._new.test)
        sought = (word for one in gone for text in texts_sought(one.check, test) for word in tokens(text))
        if not self._keeps_its_steps or not self._withdrawn.isdisjoint(sought):
            return False
        fates = {self._features.fate(test, [one.check], one.check.values, staying).fate for one in gone}
        return Fate.REMAINS in fates and Fate.WENT not in fates

    @lazy
    def _stand_ins(self) -> Knowledge:
        terms = (term for term in self._new.own if term.check in self._rewritten)
        return Knowledge((one for term in terms for one in term.demands), self._source_of)

    def _gave_way(self, term: Term, demands: list[Demand]) -> bool:
        """To a looser check of the same value, or to checks that hold nothing firmly, as against being taken out."""
        if term.check.relation is Relation.RAISES and _drops_errors(self._new.test) > _drops_errors(self._old.test):
            return True
        if not self._rewritten:
            return False
        subjects = [one.subject for one in demands if one.kind is not Kind.KEYS or one.subject.path[-2:-1] == (CALLS,)]
        # Where a call's other arguments are still checked, this one was only taken out.
        unchecked = (one for one in subjects if CALLS in one.path and not self._stand_ins.within(_call_of(one)))
        counts = [one._replace(path=(CALLS, LENGTH)) for one in unchecked]
        counts += [one._replace(path=()) for one in subjects if one.source.startswith((FOUND, RAISED))]
        if any(map(self._stand_ins.touches, (*subjects, *counts))):
            return True
        looked_at = (Demand(self._new.namer.subject(one.subject, one), Kind.PRESENT) for one in self._rewritten)
        if any(map(Knowledge(looked_at, self._source_of).about, subjects)):
            return True  # by a check that demands nothing of it
        live = (one for one in self._new.own if one.check in self._rewritten and not one.excuse)
        return self._keeps_its_steps and all(one.is_loose for one in live)

    def _describe(self, lost: Lost) -> Loss:
        old, rewritten = self._old.test, self._rewritten
        shown = (_as_changed(term.check, old, self._new.test) for term in lost)
        before = list({site.node: site for site in shown}.values())
        in_helper = not any(old.site.holds(site) for site in before)
        asked = {guard.site.shape for check in old.checks for guard in check.guards}
        excuses = (term.excuse for term in self._new.own if term.excuse and term.check in rewritten)
        guard = next((one for one in excuses if one.site.shape not in asked), None)
        dead = next((check for check in rewritten if check.flaw or check.certainty), None)
        cause = guard.site if guard else dead.flaw_site if dead else None
        after = self._in_their_place(lost, cause)
        essence = (*sorted({site.shape for site in before}), "", *sorted({check.site.shape for check in rewritten}))
        if quote(before) == quote(after):  # what changed is a value that the check names
            was, now = edited_values(before, old, after, self._new.test)
            before, after = [*was, *before], [*now, *after]
        return Loss(
            WEAKENED,
            old,
            self._new.test,
            place(after[0], Side.HEAD) if after else place(before[0], Side.BASE),
            quote(before),
            quote(sorted(after, key=lambda site: (site.file, site.node.start))),
            join([_reason(guard, dead, bool(rewritten), len(before), " in a helper" * in_helper), RESTORE]),
            essence,
            None if guard else self._outcome(lost),
            f"{before[0].file} {digest(guard.site.shape) if guard else digest(*essence)}",
        )

    def _in_their_place(self, lost: Lost, cause: Site | None) -> list[Site]:
        """The new checks of the values that lost, or all that the cause spoils."""
        missed = Knowledge((one for demands in lost.values() for one in demands), self._source_of)
        near = [term.check for term in self._new.own if any(missed.touches(one.subject) for one in term.demands)]
        quoted = [check for check in self._rewritten if check in near or cause] or self._rewritten
        return [*([cause] if cause else []), *(_as_changed(one, self._new.test, self._old.test) for one in quoted)]

    def _outcome(self, lost: Lost) -> Prose | None:
        missed = [(term, demand) for term, demands in lost.items() for demand in demands]
        missed.sort(key=lambda pair: pair[1].is_loose or pair[1].kind is Kind.KEYS)
        return next(filter(None, (now_passing(term, one, self._remaining(one)) for term, one in missed)), None)


def _as_changed(check: Check, test: TestFacts, other: TestFacts) -> Site:
    """A check of one version, or its call of the check's helper if that is what the other version lacks."""
    theirs = (one.anchor.shape for one in other.checks if one.anchor)
    if check.anchor and test.signal != other.signal and check.anchor.shape not in theirs:
        return check.anchor
    return _written(check)


def _written(check: Check) -> Site:
    """A forced failure says what it wants in its condition."""
    return check.guards[-1].site if check.relation is Relation.FAILS and check.guards else check.site


def _steps(test: TestFacts) -> list[Call]:
    """Its calls, less those that are part of a check or that only the language answers."""
    plain = {"", *test.idioms.standard_library}
    calls = (call for call in test.body_calls if call.effect or call.callee.package not in plain)
    return [call for call in calls if call.definition or not any(one.site.holds(call.site) for one in test.checks)]


def _ways_out(test: TestFacts) -> int:
    """What may end it and is not read as a check: a skip, a `throw`, and Python's `[only] = items`."""
    nodes = walk(test.site.node)
    throws = (type(one) is n.Raise or (type(one) is n.Assign and type(one.target) is n.Sequence) for one in nodes)
    return sum(throws) + sum(test.site.holds(one.site) for one in test.switches)


def _drops_errors(test: TestFacts) -> int:
    drops = test.idioms.drops_errors.match
    return sum(call.may_raise if call.definition else bool(drops(call.callee.path)) for call in test.body_calls)


def _call_of(part: Subject) -> Subject:
    return part._replace(path=part.path[: part.path.index(CALLS) + 2])


def _runs_others(check: Check, test: TestFacts) -> bool:
    """As a property's check does, whose demands are theirs."""
    return check.relation is Relation.TRUTHY and any(_encloses(check, other) for other in test.checks)


def _encloses(outer: Check, inner: Check) -> bool:
    return outer.site.node is not inner.site.node and outer.site.holds(inner.site)


def _standing(check: Check, terms: Terms) -> tuple[object, ...]:
    is_optional = bool(check.guards) and any(term.check is check and term.excuse for term in terms.all)
    return _written(check).shape, check.flaw, check.certainty, is_optional, *terms.namer.expectations(check)


def _as_written(check: Check, terms: Terms) -> tuple[object, ...]:
    conditions = tuple(guard.site.shape for guard in check.guards)
    return check.site.shape, check.relation, check.flaw, conditions, *terms.namer.expectations(check)


def _reason(guard: Guard | None, dead: Check | None, is_rewritten: bool, count: int, where: str) -> Prose:
    if guard:
        return say(f"A check{where} now runs only if {{}} allows it; otherwise the test passes.", guard.site.text)
    if dead and dead.flaw:
        return say(f"A check{where} no longer counts: {_WHY_DEAD.get(dead.flaw, 'as it is written, it cannot fail')}.")
    if dead:
        return say(f"A check{where} gave way to one that is always true.")
    if is_rewritten:
        return say(f"A check{where} accepts more than it did, and nothing stricter was added.")
    checks = f"A check{where} is" if count == 1 else f"{count} checks{where} are"
    return say(f"{checks} gone, and nothing that the change adds makes up for that.")
