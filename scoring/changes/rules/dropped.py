"""`dropped-test`: a test is gone, the code that it tested remains, and no other test took over.

A successor may be written in any terms, so not to find one shows little. The evidence is something that the product
still has and only this test tried, or a worked example that was cut out and left a gap.
"""

from collections.abc import Iterator

from scoring.changes.comparison import Comparison
from scoring.changes.demands.terms import terms_of
from scoring.changes.marks import (
    members_needed,
    options_in_title,
    supplied,
    texts_sought_by,
    tokens,
    values_in,
)
from scoring.changes.product.features import Evidence, Fate, Features, is_staged
from scoring.changes.product.outcomes import spelt_out
from scoring.changes.product.tested import near
from scoring.changes.rules.loss import MOST_LINES, RESTORE, Loss, opening, place, quote, shortened
from scoring.changes.rules.remaining import Remaining
from scoring.changes.rules.successors import Succession
from scoring.common.classes import lazy
from scoring.common.words import words
from scoring.facts.events import Check, Effect, Relation
from scoring.facts.origin import MAYBE_PRODUCT, MOCK, OBSERVED, PRODUCT, RECORD
from scoring.facts.tests import TestFacts, Trait
from scoring.facts.values import Mock, Value, chain
from scoring.report import Action, GapKind, Verdict
from scoring.report.changes import DROPPED, Side
from scoring.report.prose import Prose, join, say
from scoring.repository.modules import Definition
from scoring.usefulness.exercise import Exercise
from scoring.usefulness.footprint import footprint
from scoring.usefulness.handlers import handler_of
from scoring.verdicts.judge import Judge
from scoring.worthiness.catalog import RULES

MOST_STEPS = 8  # calls, in a worked example
_ON_A_PAGE = (Effect.RENDER, Effect.BROWSER)


class Drop:
    """A test that the change has under no name, text or place that pairing knows."""

    def __init__(self, test: TestFacts, comparison: Comparison, features: Features) -> None:
        self._test, self._comparison, self._features = test, comparison, features
        self._base, self._head = comparison.sides.base, comparison.sides.head
        self._now = comparison.sides.new_paths.get(test.file)
        self.succession = Succession(test, comparison, features)

    def loss(self) -> Loss | None:
        test = self._test
        if not self._was_about_the_product() or self.succession.lives_on():
            return None
        reason = self._reason()
        if not reason or self._was_worthless():
            return None
        before = quote([test.site])
        if test.site.end_line - test.site.line >= MOST_LINES:
            head = next((line.strip() for line in test.site.text.split("\n") if test.title in line), opening(test.site))
            before = f"{shortened([head])}\n…\n{quote(check.anchor or check.site for check in test.real_checks)}"
        at, rationale = place(test.site, Side.BASE), join([say("The test is gone."), reason, RESTORE])
        return Loss(DROPPED, test, None, at, before, "", rationale, (), cause=test.file)

    def _reason(self) -> Prose | None:
        """From the evidence that holds whatever else changed, to that which needs the code to be at rest."""
        if reason := self._untried_option() or self._unexpected_outcome():
            return reason
        if self._evidence.fate in (Fate.WENT, Fate.UNKNOWN):
            return None
        return self._unnamed() or ((self._unsought() or self._gap()) if self._evidence.fate is Fate.REMAINS else None)

    def _untried_option(self) -> Prose | None:
        """One that it was named after, if the function still takes it and no test names it now."""
        for option in () if self._test.effects else sorted(options_in_title(self._test)):
            calls = (call.definition for call in self._test.body_calls if option in call.keywords)
            taker = next(filter(None, map(self._comparison.sides.successor, filter(None, calls))), None)
            if taker and option in self._head.code(taker).parameters and not self._remaining.files_with(option):
                return say("{} still takes {}, and no test gives that now.", taker.full_name, option)
        return None

    def _unexpected_outcome(self) -> Prose | None:
        """One that its own code still spells out, and that no test of that code expects now."""
        test, features = self._test, self._features
        is_reworded = any(features.gain_of(text) < 0 for text in texts_sought_by(test))
        if is_reworded or self._comparison.reshuffles or features.is_sweeping:
            return None
        for code in self._code_now():
            outcomes = spelt_out(test, map(self._head.code, footprint(code, self._head).parts))
            telling = (
                one for one in outcomes if " " in one or (not _is_a_word(one) and test.effects.isdisjoint(_ON_A_PAGE))
            )
            if outcome := next(filter(self._remaining.lack, telling), None):
                return say("{} still has the outcome {}, and no test expects that now.", code.full_name, outcome)
        return None

    def _code_now(self) -> Iterator[Definition]:
        """A handler is found by its route again, since it may have no name of its own."""
        exercise = self._exercise
        found = [handler_of(one.endpoint, self._head, self._test.file) for one in exercise.requests[-1:]]
        return filter(None, found or (self._comparison.sides.successor(one.definition) for one in exercise.subjects))

    def _unnamed(self) -> Prose | None:
        """Its code, if no test names that now."""
        subject = self._subject
        is_code = subject and (subject.is_code or subject.is_class)
        if subject and is_code and not any(map(self._remaining.name, (subject, *near(subject, self._base)))):
            return say("{} is still here, and no test names it now.", subject.full_name)
        return None

    def _unsought(self) -> Prose | None:
        """A phrase that it looked for, if the code still has it and no test does."""
        if self._now and self._test.effects:
            return None  # a page has the texts of all its states, and may no longer come to the one that was tested
        is_superseded = not self._now and not self._test.is_black_box
        is_done_over = self._comparison.reshuffles and self._remaining.include_a_new_one()
        if is_staged(self._test) and (is_superseded or is_done_over):
            return None  # another suite of its code may stage the same in other words
        phrase = next((one for one in sorted(self._evidence.witnesses) if not self._remaining.files_with(one)), None)
        return say("The code still has {}, and no test looks for that now.", phrase) if phrase else None

    def _gap(self) -> Prose | None:
        if not self._evidence.witnesses and not self._test.effects.isdisjoint(_ON_A_PAGE):
            return None  # a page outlives its parts
        subject, succession = self._subject, self.succession
        is_cut_out = succession.left_a_gap() or (subject is not None and succession.was_overwritten(subject))
        if not is_cut_out or self._remaining.include_a_new_one() or succession.has_a_twin():
            return None
        still = say("{} is still here", subject.full_name) if subject else say("What it drove is still here")
        if self._is_a_worked_example():
            return join([still, say("and no other test was found to take over.")], ", ")
        outcome = self._sole_outcome()
        return join([still, say("and no other test of it looks for {}.", outcome)], ", ") if outcome else None

    def _is_a_worked_example(self) -> bool:
        """A few calls with values that it spells out. What a longer or a staged test is about cannot be told."""
        test = self._test
        is_plain = not test.effects and not any(one.origin & (MOCK | RECORD) for one in test.real_checks)
        is_short = len(test.body_calls) <= MOST_STEPS and not test.has(Trait.PARAMETRISED)
        has_input = any(value.literals() for call in test.body_calls if call.definition for value in call.given)
        return is_plain and is_short and has_input and self._subject is not None and not self._subject.is_class

    def _sole_outcome(self) -> str | None:
        """A text, status, error or member that it looked for, which the code still has and its other tests do not."""
        test = self._test
        sought = texts_sought_by(test) | {
            member.name for check in test.real_checks for member in _fields_and_mocks(check)
        }
        kept = (mark for mark in sorted(sought) if self._features.still_has(mark, test))
        return next(filter(self._remaining.lack, kept), None)

    def _was_about_the_product(self) -> bool:
        test = self._test
        is_its_own = not test.has(Trait.BORROWED, Trait.OVERRIDES)
        is_firm = not all(term.is_loose for term in terms_of(test, self._base).own)
        return is_firm and bool(test.origin & (PRODUCT | OBSERVED)) and is_its_own and not misses_an_import(test)

    def _was_worthless(self) -> bool:
        """It could not fail, it ran no logic, or an audit would have said that it can go."""
        report = Judge(self._base).report(self._test)
        doomed = any(one.proposes is Verdict.DELETE or RULES[one.rule].cannot_fail for one in report.findings)
        exercise = self._exercise
        only_reads = bool(exercise.subjects) and all(map(exercise.only_stores, exercise.subjects))
        return doomed or only_reads or _runs_no_logic(self._test) or report.action is Action.REVIEW

    @lazy
    def _evidence(self) -> Evidence:
        test = self._test
        return self._features.fate(test, test.real_checks, values_in(test), self._comparison.marks_staying(self._now))

    @lazy
    def _exercise(self) -> Exercise:
        return Exercise(self._test, self._base)

    @lazy
    def _subject(self) -> Definition | None:
        """The code that it is scored by, or else what it checks or calls."""
        checked = (link.definition for check in self._test.real_checks for link in chain(check.subject))
        called = (call.definition for call in reversed(self._test.body_calls))
        scored = (one.definition for one in self._exercise.subjects if one.definition in self._test.reached)
        found = list(filter(None, (*scored, *checked, *called, *self._test.reached)))
        titled = (one for one in found if one.top.name in self._test.full_name)  # as against a wrapper of it
        return next(titled, None) or next(iter(found), None)

    @lazy
    def _remaining(self) -> Remaining:
        return Remaining(self._test, self._subject, self._comparison, self.succession)


def misses_an_import(test: TestFacts) -> bool:
    """One that it names in a text, too, is of a module that it writes itself."""
    missing = (tokens(gap.subject) for gap in test.gaps if gap.kind is GapKind.IMPORT)
    return not test.is_black_box and not all(supplied(test).issuperset(words) for words in missing)


def _is_a_word(outcome: str) -> bool:
    """A plain one, which the code may have by chance. A status or a name such as `TooHeavy` is none."""
    return outcome.isalpha() and len(words(outcome).split()) == 1


def _fields_and_mocks(check: Check) -> list[Value]:
    return [one for one in members_needed(check) if type(one) is Mock or not _is_code(one)]


def _is_code(value: Value) -> bool:
    return value.definition is not None and value.definition.is_code


def _runs_no_logic(test: TestFacts) -> bool:
    """It reads constants, or the fields of objects that it only makes."""
    acts = (call for call in test.calls if call.callee.origin & MAYBE_PRODUCT)
    only_makes = all(call.definition and call.definition.is_class for call in acts)
    is_computed = any(_is_code(link) for one in test.checks for link in chain(one.subject))
    is_refused = any(one.relation in (Relation.RAISES, Relation.CALLED) for one in test.checks)
    return only_makes and not (test.effects or is_computed or is_refused)
