"""Sorts a test's checks into firm and loose. Every audit of a change needs this, so it reads only the facts."""

from scoring.facts.events import Check, Relation
from scoring.facts.tests import TestFacts
from scoring.facts.values import Computed, constant, is_computed_by
from scoring.report import Grip
from scoring.syntax.operators import Operator
from scoring.worthiness import intent


def grip_of(test: TestFacts) -> Grip:
    loose = [check for check in test.real_checks if is_loose(check)]
    return Grip(len(test.real_checks) - len(loose), tuple((check.anchor or check.site).evidence for check in loose))


def is_loose(check: Check) -> bool:
    relation, subject = check.relation, check.subject
    if check.negated:
        return relation is Relation.NULL
    if relation is Relation.TRUTHY:  # unless it is the answer to a question
        return type(subject) is not Computed and not intent.A_QUESTION.within(subject.name)
    if relation is Relation.INSTANCE:
        return all(kind.package == "" for kind in check.expected)
    if relation in (Relation.ABOVE, Relation.AT_LEAST):
        return [constant(limit) for limit in check.expected] == [0]
    return relation is Relation.DEFINED or is_computed_by(subject, Operator.TYPE_OF)
