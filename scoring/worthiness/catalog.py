"""The rules, in the order in which their findings decide a verdict."""

from scoring.report import Axis
from scoring.worthiness.rule import Rule
from scoring.worthiness.rules import (
    call_only,
    constant_value,
    contradicts_title,
    dead_assertion,
    i18n_key,
    internal_mock,
    loose_assertion,
    mock_echo,
    no_assertion,
    no_interaction_assertions,
    platform_output,
    private_access,
    redundant,
    tautology,
    tests_library,
    trivial_accessor,
    type_only,
    weak_assertion,
)

STRUCTURAL_RULES = (
    dead_assertion.RULE,
    tautology.RULE,
    no_assertion.RULE,
    mock_echo.RULE,
    weak_assertion.RULE,
    contradicts_title.RULE,
    loose_assertion.RULE,
    i18n_key.RULE,
    internal_mock.RULE,
    call_only.RULE,
    private_access.RULE,
    redundant.RULE,
    type_only.RULE,
    tests_library.RULE,
    constant_value.RULE,
    trivial_accessor.RULE,
    platform_output.RULE,
    no_interaction_assertions.RULE,
)
_OF_THE_SECOND_JUDGE = (
    Rule("judge-honesty", Axis.HONESTY, "a language model doubts that this test checks its claim", lambda *_: ()),
    Rule("judge-worthiness", Axis.WORTHINESS, "a language model doubts that this test adds anything", lambda *_: ()),
)
SURVIVES_BREAKS = Rule(
    "survives-breaks", Axis.HONESTY, "this test passes however the code that it runs is broken", lambda *_: ()
)
RULES = {rule.id: rule for rule in (*STRUCTURAL_RULES, *_OF_THE_SECOND_JUDGE, SURVIVES_BREAKS)}
MODEL_RULES = {rule.axis: rule.id for rule in _OF_THE_SECOND_JUDGE}
