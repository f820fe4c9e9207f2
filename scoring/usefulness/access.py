"""Signs that a test is about who may do what, where no name or status says so."""

from collections import Counter

from scoring.facts.events import Effect, Relation
from scoring.facts.origin import HELPER, OBSERVED, PRODUCT
from scoring.report.prose import Prose, say
from scoring.usefulness import vocabulary as v
from scoring.usefulness.endpoints import texts_in
from scoring.usefulness.exercise import Exercise


def isolation(exercise: Exercise) -> Prose | None:
    """Many services answer 404, or leave a row out, rather than admit that another account's data exists."""
    hidden = exercise.expectation.statuses == {404}
    left_out = any(check.negated and check.relation is Relation.CONTAINS for check in exercise.checks)
    sent = [call for call in exercise.calls if call.effect is Effect.HTTP]
    if not sent or not (hidden or left_out):
        return None
    makers = (call.callee.name for call in exercise.test.calls if call.effect is None)
    made = Counter(name for name in makers if v.ACCOUNT_MAKERS.within(name))
    exists = any(value.origin & (PRODUCT | OBSERVED | HELPER) for call in sent for value in call.args)
    if made.total() < 2 or not (left_out or exists):
        return None
    return say("it makes several accounts ({}) and proves that data is hidden from one", next(iter(made)))


def rules_file(exercise: Exercise) -> str | None:
    """The file of access rules that the test loads into an emulator or a policy engine."""
    if Effect.READ_FILE not in exercise.test.effects:
        return None
    read = (value for call in exercise.test.calls if call.effect is Effect.READ_FILE for value in call.args)
    return next((path for path in texts_in(*read) if path.endswith(v.RULES_FILES)), None)
