"""Why a demand that a test has given up is no loss."""

from scoring.changes.demands.demand import Demand, Kind
from scoring.changes.demands.order import is_number
from scoring.changes.demands.subjects import FOUND, LENGTH
from scoring.changes.demands.terms import Term
from scoring.changes.marks import texts_sought, tokens
from scoring.changes.product.features import Features
from scoring.changes.rules.moves import Moves
from scoring.changes.rules.restated import is_restated
from scoring.changes.rules.rewrite import Rewrite
from scoring.facts.events import Check, Relation
from scoring.facts.origin import DEPENDENCY, HELPER, REAL, RECORD
from scoring.facts.values import Value
from scoring.worthiness.intent import A_LOGGER

_ABOUT_WHAT_HAPPENED = (Relation.FAILS, Relation.RAISES, Relation.CALLED)


class Excuses:
    def __init__(self, rewrite: Rewrite, features: Features, moves: Moves) -> None:
        self._rewrite, self._features, self._moves = rewrite, features, moves
        self._old, self._new = rewrite.old, rewrite.new

    def cover(self, term: Term, demands: list[Demand]) -> bool:
        check, stand_ins = term.check, self._rewrite.stand_ins
        is_a_limit = any(stand_ins.about(one.subject) for one in demands if one.kind is Kind.UNDER)  # on time
        if not check.origin & (REAL | RECORD) and check.relation not in _ABOUT_WHAT_HAPPENED and not is_a_limit:
            return True
        if check.relation is Relation.FAILS and check.guards and _is_about_the_machine(check.guards[-1].condition):
            return True
        if check.deferred and check.anchor is None:
            return True  # it is in a fake that the product calls, and says which calls that has an answer for
        if self._takes_more_matches(demands) or self._was_spelt_out(check):
            return True
        if self._went_with_its_platform(check) or self._only_lost_a_wording(check):
            return True
        if self._lost_its_input(check, demands) or self._features.changes_its_type(check):
            return True
        if self._was_restated(term, demands) or self._went_with_its_feature(check, demands):
            return True
        if self._rewrite.gave_way(term, demands):
            return self._moves.kept(demands, self._old, self._new.test)
        return self._moves.took(term, demands, self._old, self._new.test)

    def _was_spelt_out(self, check: Check) -> bool:
        """A function that is not read, as `assert_equal(a, b)` is not, gave way to a plain check of the same values."""
        if check.relation is not Relation.OTHER or not check.matcher.startswith("assert_"):
            return False
        given = list(map(self._old.namer.name, check.values))
        return any(list(map(self._new.namer.name, one.values)) == given for one in self._rewrite.rewritten)

    def _went_with_its_platform(self, check: Check) -> bool:
        """It was made only on some platform or version, and the test no longer asks for that one."""
        asked, still = self._old.circumstances, self._new.circumstances.values()
        return any(guard in asked and asked[guard] not in still for guard in check.guards)

    def _lost_its_input(self, check: Check, demands: list[Demand]) -> bool:
        """It read back a value, or a field, that the test no longer hands in."""
        sought = {word for text in texts_sought(check, self._old.test) for word in tokens(text) if not word.isdigit()}
        fields = {one.subject.path[-1].lower() for one in demands if one.subject.path and not is_number(one.operand)}
        return any(words and words <= self._rewrite.withdrawn for words in (sought, fields))

    def _takes_more_matches(self, demands: list[Demand]) -> bool:
        """A query for one element throws on a second, which a change to the product may well add on purpose."""
        of_a_query = all(one.subject.source.startswith(FOUND) and one.subject.path == (LENGTH,) for one in demands)
        still_finds = all(one.wish == (Kind.IS, 1, False) and self._rewrite.kept.about(one.subject) for one in demands)
        return of_a_query and still_finds and self._features.alters_the_product()

    def _only_lost_a_wording(self, check: Check) -> bool:
        """It still wants the line to be logged, and no longer says in which words."""
        watched = check.subject_site.text if check.subject_site else ""
        is_logged = check.relation is Relation.CALLED and not check.negated and A_LOGGER.within(watched)
        still = (one for one in self._rewrite.rewritten if one.relation is Relation.CALLED and not one.negated)
        return is_logged and any(one.subject.path == check.subject.path for one in still)

    def _went_with_its_feature(self, check: Check, demands: list[Demand]) -> bool:
        """A name that it used is gone, or a text that it looked for, and nothing is asked of that value any more."""
        if self._features.lost_code(one.definition for one in (check.subject, *check.expected)):
            return True
        if check.relation is Relation.RAISES or any(
            self._rewrite.stand_ins.touches(one.subject._replace(path=())) for one in demands
        ):
            return False
        return any(self._features.gain_of(text) < 0 for text in texts_sought(check, self._old.test))

    def _was_restated(self, term: Term, demands: list[Demand]) -> bool:
        """No change of what the product does moves a tolerance, which is two limits, or a limit on time."""
        is_a_tolerance = sum(one.kind in (Kind.OVER, Kind.UNDER) for one in term.demands) > 1
        if is_a_tolerance or not term.check.origin & (REAL | RECORD):
            return False
        stand_ins = ((one, self._rewrite.stand_ins.about(one.subject, choices=True)) for one in demands)
        return all(is_restated(*pair, self._old.test, self._features) for pair in stand_ins)


def _is_about_the_machine(condition: Value) -> bool:
    """Only the language and its libraries have a say in it, as with a variable of the environment."""
    return condition.origin & ~HELPER == DEPENDENCY
