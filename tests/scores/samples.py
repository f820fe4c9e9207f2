"""Requirement files and a project context for the tests to vary."""

from collections.abc import Sequence
from datetime import UTC, datetime

from scoring.config_file import parse_config
from scoring.risk.requirements.inputs import Failure
from scoring.risk.requirements.pull_request import Mention, evaluate_mention
from scoring.risk.requirements.record import Record

NOW = datetime(2026, 3, 1, 12, tzinfo=UTC)
CONFIG = """\
context:
  business_priorities:
    - {name: Lending, impact: 4, paths: ["src/loans/**"], keywords: [loan, borrow]}
    - {name: Appearance, impact: 1, paths: ["src/skin/**"], keywords: [banner]}
  related_functionalities: [Reservations, Catalogue]
  tech_stack: [Django, PostgreSQL, Tailwind]
  stability: {Reservations: unstable, Catalogue: stable}
"""
STORY = "As a reader I want this to work so that I can read on."
RULES = """\
- Security: only the reader sees it.
- Performance: it answers in a second.
- Accessibility: it works by keyboard.
- Compliance: no personal data is kept.
- Reliability: it survives a restart.
"""
PLAIN = "Scenario: Case {n}\n  Given {given}\n  When the reader asks\n  Then {then}\n"


def criteria(given: str = "a loan", then: str = "it is renewed", count: int = 5, form: str = PLAIN) -> str:
    return "\n".join(form.format(n=n, given=given, then=then) for n in range(1, count + 1))


def requirement(scenarios: str | None = None, rf_id: str = "RF-007", rules: str = RULES) -> str:
    return (
        f"# {rf_id}: Renewal\n\n## User Story\n{STORY}\n\n"
        f"## Acceptance Criteria\n{scenarios or criteria()}\n## Validation Rules\n{rules}"
    )


def path_of(rf_id: str, stamp: str = "20260301T090000") -> str:
    return f"specs/bdd_validation_{rf_id}_{stamp}.md"


def attempt(
    text: str | bytes, rf_id: str = "RF-007", config: str = CONFIG, history: Sequence[Record] = ()
) -> Record | Failure:
    content = text.encode() if isinstance(text, str) else text
    return evaluate_mention(Mention(rf_id, path_of(rf_id)), content, parse_config(config.encode()), history, NOW)


def evaluated(text: str | bytes, rf_id: str = "RF-007", config: str = CONFIG, history: Sequence[Record] = ()) -> Record:
    result = attempt(text, rf_id, config, history)
    assert isinstance(result, Record), result
    return result


def failed(text: str | bytes, config: str = CONFIG) -> Failure:
    result = attempt(text, config=config)
    assert isinstance(result, Failure), result
    return result
