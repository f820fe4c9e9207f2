"""The five stages: validate the input, apply the standard, score, compare with history, and check the result."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import asdict
from datetime import datetime

from scoring.config import Config
from scoring.report.prose import Prose
from scoring.risk.calculator import probability_of_failure
from scoring.risk.rating import RaisedFlag, rate
from scoring.risk.requirements.document import Document, document_problems, read_document
from scoring.risk.requirements.history import history_notes
from scoring.risk.requirements.inputs import Handoff, InvalidInput, check_rf_id, context_problems, invalid
from scoring.risk.requirements.reach import Reach, find_reach
from scoring.risk.requirements.record import Justification, Quote, Record
from scoring.risk.requirements.self_check import faults

QUOTE_LIMIT = 120


def evaluate(
    handoff: Handoff, text: str, config: Config, history: Sequence[Record], now: datetime, unread: Sequence[str] = ()
) -> Record:
    """Raises InvalidInput when anything mandatory is missing. `unread` names history that could not be opened."""
    check_rf_id(handoff.rf_id)
    document = read_document(text)
    if problems := document_problems(document, handoff.rf_id, handoff.path) + context_problems(config.context):
        raise InvalidInput(*problems)
    record = _score(handoff, document, config, now)
    notes = history_notes(record, history)
    if unread:
        notes.append(f"Left out of the comparison, because they cannot be read: {', '.join(unread)}.")
    account = " ".join([record.justification.technical_justification, *notes])
    justification = record.justification.model_copy(update={"technical_justification": account})
    record = record.model_copy(update={"justification": justification})
    if found := faults(record, document, config.risk_standard):
        raise invalid("The evaluation failed its self-check", " ".join(found))
    return record


def _score(handoff: Handoff, document: Document, config: Config, now: datetime) -> Record:
    standard = config.risk_standard
    reach = find_reach(document, config.context, standard)
    raised = [RaisedFlag(flag, Prose("{}", (_cite(quote),))) for flag, quote in reach.flags]
    risk = rate(reach.impact, reach.complexity, standard, raised)
    stack_rules = [standard.cite(use.rule) for use in reach.stack[:1] if use.rule]
    return Record(
        rf_id=handoff.rf_id,
        evaluated_at=now,
        input_digest=_digest(handoff, document, config),
        title=document.title.text if document.title else handoff.rf_id,
        user_story=document.user_story,
        path=handoff.path,
        criteria=tuple(criterion.name for criterion in document.criteria),
        impact=reach.impact,
        complexity=reach.complexity,
        raw_score=risk.raw_score,
        severity_level=risk.severity_level,
        probability_of_failure=probability_of_failure(reach.complexity),
        standard=f"{standard.name} {standard.version}",
        priorities=tuple(priority.name for priority, _ in reach.priorities),
        stack=tuple(use.name for use in reach.stack),
        unstable=tuple(quote.subject for quote in reach.unstable),
        red_flags=tuple(dict.fromkeys(flag.name for flag, _ in reach.flags)),
        evidence=reach.quotes,
        justification=Justification(
            business_impact=_business_impact(reach),
            technical_debt_risk=_technical_debt(reach),
            standard_reference=(*risk.standard_references, *stack_rules),
            technical_justification=f"From {len(document.criteria)} acceptance criteria: "
            + risk.justification.render(str, str),
        ),
        handoff=handoff.payload,
    )


def _digest(handoff: Handoff, document: Document, config: Config) -> str:
    """Layout, line ends and refinement questions do not make a new input."""
    inputs = [
        handoff.rf_id,
        handoff.path,
        [line.text for line in document.lines if line.text],
        asdict(config.context),
        asdict(config.risk_standard),
    ]
    return "sha256:" + hashlib.sha256(json.dumps(inputs, sort_keys=True).encode()).hexdigest()


def _cite(quote: Quote) -> str:
    text = quote.text if len(quote.text) <= QUOTE_LIMIT else quote.text[: QUOTE_LIMIT - 1] + "…"
    return f'line {quote.line}: "{text}"'


def _business_impact(reach: Reach) -> str:
    if not reach.priorities:
        return f"Impact {reach.impact} of 5: its criteria and story name none of the project's business priorities."
    touched = (f"{priority.name} (impact {priority.impact}; {_cite(quote)})" for priority, quote in reach.priorities)
    return f"Impact {reach.impact} of 5, the highest of the business priorities that it touches: {', '.join(touched)}."


def _technical_debt(reach: Reach) -> str:
    parts = ", ".join(f"{use.name} at {use.complexity} ({_cite(use.quote)})" for use in reach.stack)
    stack = f"Parts of the stack that it touches: {parts}" if parts else "It names no part of the stack"
    unstable = ", ".join(f"{quote.subject} ({_cite(quote)})" for quote in reach.unstable)
    added = reach.complexity - reach.stack_complexity
    stability = (
        f"Unstable related functionalities add {added}: {unstable}."
        if unstable
        else "It touches no related functionality that is marked unstable."
    )
    return f"Complexity {reach.complexity} of 5. {stack}, which gives {reach.stack_complexity}. {stability}"
