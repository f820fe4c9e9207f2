"""Runs the three rules over a change, and turns what they find into the report's findings."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import count

from scoring.changes.bare import risk_of
from scoring.changes.comparison import Comparison, tests_in
from scoring.changes.demands.subjects import digest
from scoring.changes.demands.terms import terms_of
from scoring.changes.excluded import exclusions
from scoring.changes.marks import values_in
from scoring.changes.product.features import Fate, Features
from scoring.changes.rules.disabled import is_called_retired, may_never_have_run_there, stop_of, switched_off
from scoring.changes.rules.dropped import Drop, misses_an_import
from scoring.changes.rules.escapes import new_escape
from scoring.changes.rules.hidden import hidden, left_out
from scoring.changes.rules.loss import Loss
from scoring.changes.rules.moves import Moves
from scoring.changes.rules.rows import muted_rows, passed_over
from scoring.changes.rules.weakened import Weakening
from scoring.facts.origin import HELPER, MAYBE_PRODUCT, OBSERVED, PRODUCT
from scoring.facts.project import Project
from scoring.facts.tests import TestFacts, Trait
from scoring.report.changes import DISABLED, DROPPED, ChangeFinding, Side, ranked
from scoring.verdicts.judge import silences

MANY = 4  # switches of one kind in a file, which then share a comment


def findings_in(comparison: Comparison) -> tuple[ChangeFinding, ...]:
    rules = _Rules(comparison)
    found = (*rules.of_pairs(), *rules.of_gone(), *rules.of_settings())
    losses = [loss for loss in found if rules.is_wanted(loss.rule, loss.old)]
    _share_comments(loss for loss in losses if loss.rule == DISABLED)
    # A switch that stops one test which is missed is reported with all that it stops.
    missed = {loss.cause or loss.at for loss in losses if loss.rule == DISABLED and rules.is_missed(loss)}
    losses = [loss for loss in losses if loss.rule != DISABLED or (loss.cause or loss.at) in missed]
    return ranked(map(rules.finding, losses))


def _share_comments(disabled: Iterable[Loss]) -> None:
    alike = defaultdict[tuple[str, str], list[Loss]](list)
    for loss in disabled:
        alike[loss.at.file, loss.rationale.template].append(loss)
    for (file, reason), group in alike.items():
        if len({loss.cause or loss.at for loss in group}) >= MANY:
            for loss in group:
                loss.cause = f"{file} {digest(reason)}"


class _Rules:
    def __init__(self, comparison: Comparison) -> None:
        self._comparison, self._base, self._head = comparison, comparison.sides.base, comparison.sides.head
        self._features, self._moves = Features(comparison), Moves(comparison)

    def is_wanted(self, rule: str, old: TestFacts) -> bool:
        """Only a silence from before the change counts, or the change could excuse itself."""
        return self._head.config.leaves_on(rule, old.file) and all(one.rule != rule for one in silences(old))

    def is_missed(self, switched: Loss) -> bool:
        """It guarded something. One that is called retired is as good as removed, so its feature must remain."""
        old = switched.old
        is_adrift = misses_an_import(old) and not any(one.origin & (PRODUCT | OBSERVED) for one in old.real_checks)
        may_check = bool(old.checks) or any(not gap.in_set_up for gap in old.gaps)
        if is_adrift or not may_check or not (old.gaps or old.origin & (MAYBE_PRODUCT | OBSERVED | HELPER)):
            return False
        if not is_called_retired(old, switched.at, self._head):
            return True
        return self._features.fate(old, old.real_checks, values_in(old), set()).fate is Fate.REMAINS

    def _ran(self, old: TestFacts) -> bool:
        is_collected = old.counts and not old.shadowed_by and not old.has(Trait.ON_REQUEST)
        return is_collected and not stop_of(old, self._base.tests(old.file), self._base)

    def of_pairs(self) -> Iterator[Loss]:
        comparison = self._comparison
        # A switch that is written in one test, as `.only` is, may stop the others of its file.
        switched = {test.file for test in comparison.fresh if test.switches}
        pairs = {new: old for new, old in comparison.was.items() if new.file in switched}
        pairs |= {new: old for old, new in comparison.pairs()}
        return filter(None, (self._compare(old, new) for new, old in pairs.items()))

    def _compare(self, old: TestFacts, new: TestFacts) -> Loss | None:
        self._head.work_on(new.file)
        if new.has(Trait.UNTRACED) or not self._ran(old):
            return None
        if stop := stop_of(new, self._head.tests(new.file), self._head) or new_escape(old, new, self._base, self._head):
            is_lost = self._features.lost_code(old.reached) or may_never_have_run_there(old, stop)
            return None if is_lost else switched_off(old, new, stop)
        loss = Weakening(old, new, self._comparison, self._features, self._moves).loss() or muted_rows(old, new)
        return loss or passed_over(terms_of(old, self._base), terms_of(new, self._head))

    def of_gone(self) -> Iterator[Loss]:
        heirs: set[TestFacts] = set()
        for old in self._comparison.gone:
            if not self._ran(old.test) or self._features.lost_code(old.test.reached):
                continue
            self._head.work_on(old.path or old.test.file)
            drop = Drop(old.test, self._comparison, self._features)
            if (heir := drop.succession.heir()) and heir not in heirs:
                heirs.add(heir)
                yield from filter(None, [self._compare(old.test, heir)])
            elif loss := hidden(old, self._comparison) or (self.is_wanted(DROPPED, old.test) and drop.loss()):
                yield loss

    def of_settings(self) -> Iterator[Loss]:
        for exclusion in exclusions(self._comparison.sides):
            for test in filter(exclusion.covers, tests_in(self._base, exclusion.path)):
                if self._ran(test) and test.origin & (PRODUCT | OBSERVED):  # or it is some real test's input
                    yield left_out(test, exclusion, self._head)

    def finding(self, loss: Loss) -> ChangeFinding:
        test, project = (loss.new, self._head) if loss.new else (loss.old, self._base)
        return ChangeFinding(
            rule=loss.rule,
            file=test.file,
            full_name=test.full_name,
            ordinal=_ordinal(test, project),
            side=Side.HEAD if loss.new else Side.BASE,
            start_line=test.site.line,
            end_line=test.site.end_line,
            signal=f"sha256:{digest(test.signal, *loss.essence)}",
            at=loss.at,
            before=loss.before,
            after=loss.after,
            rationale=loss.rationale,
            risk=risk_of(loss.old, self._base),
            now_passes=loss.now_passes,
            changed_code=self._features.changed_code(loss.old),
            cause=loss.cause,
        )


def _ordinal(test: TestFacts, project: Project) -> int:
    def number() -> dict[TestFacts, int]:
        counters = defaultdict[str, Iterator[int]](count)
        return {one: next(counters[one.full_name]) for one in project.tests(test.file)}

    return project.about(test.file, "ordinals", number)[test]
