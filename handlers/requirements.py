"""The requirements that a pull request adds, changes or names."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from handlers.ports import Comparison, Pull, PullContext
from handlers.text import requirement
from scoring.config import Config
from scoring.risk.requirements.inputs import rf_id_in_name
from scoring.risk.requirements.pull_request import evaluate_mention, find_requirements, inherit_impact
from scoring.risk.requirements.record import Record


@dataclass(frozen=True, slots=True)
class Evaluated:
    config: Config  # with the impact that tests inherit
    records: tuple[Record, ...] = ()
    sections: tuple[str, ...] = ()
    files: tuple[str, ...] = ()  # every requirement file at the head


def named_in(text: str, files: Sequence[str]) -> tuple[str, ...]:
    """An edit of the title or description calls for a new audit only if it changes these."""
    return tuple(mention.rf_id for mention in find_requirements(files, (), text))


def evaluate(context: PullContext, pull: Pull, comparison: Comparison, config: Config) -> Evaluated:
    files = tuple(path for path in comparison.head.paths if path[-3:].lower() == ".md" and rf_id_in_name(path))
    changed = [change.path for change in comparison.changes if change.path]
    mentions = find_requirements(files, changed, pull.text)
    if not mentions:
        return Evaluated(config, files=files)
    contents = comparison.head.read([mention.path for mention in mentions if mention.path])
    history, now = context.store.requirement_records(), datetime.fromtimestamp(context.now, UTC)
    records, sections = [], []
    for mention in mentions:
        outcome = evaluate_mention(mention, contents[mention.path] if mention.path else None, config, history, now)
        if isinstance(outcome, Record):
            context.store.add_requirement_record(outcome)
            history.append(outcome)
            records.append(outcome)
            sections.append(requirement.evaluation(outcome))
        else:
            sections.append(requirement.failure(mention.rf_id, outcome))
    return Evaluated(inherit_impact(config, records, changed), tuple(records), (requirement.section(sections),), files)
