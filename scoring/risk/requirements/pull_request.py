"""The requirements that a pull request changes or names, and what its tests inherit from them."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from scoring.common.words import stems
from scoring.config import BusinessPriority, Config, matches
from scoring.risk.requirements.document import names_rf_id, read_document
from scoring.risk.requirements.evaluation import evaluate
from scoring.risk.requirements.history import content_words
from scoring.risk.requirements.inputs import Failure, InvalidInput, decode, handoff_for, rf_id_in_name, rf_key
from scoring.risk.requirements.markdown import without_comments
from scoring.risk.requirements.record import Record
from scoring.snapshot import Unreadable

MENTION_LIMIT = 20
_LAYOUT_WORDS = frozenset(stems("src lib app index main util helper component page route view model service test"))


@dataclass(frozen=True, slots=True)
class Mention:
    rf_id: str
    path: str | None  # None when the repository has no file for it


def find_requirements(paths: Collection[str], changed: Collection[str], text: str) -> list[Mention]:
    """One for each RF-ID: the file that the change touches, or else the newest."""
    files = [Mention(rf_id, path) for path in paths if path[-3:].lower() == ".md" and (rf_id := rf_id_in_name(path))]
    if not files:
        return []  # where no requirements are kept, "RF-1" means something else
    touched = set(changed)
    files.sort(key=lambda file: (file.path in touched, re.sub(r"\D", "", _timestamp(file)), file.path))
    newest = {rf_key(file.rf_id): file for file in files}
    text = without_comments(text)  # a template's own example is no mention
    found = {
        key: file
        for key, file in newest.items()
        if file.path in touched or (re.match(r"[A-Za-z].*\d", file.rf_id) and names_rf_id(text, file.rf_id))
    }
    for rf_id in re.findall(r"\bRF-[0-9]{1,9}\b(?![.-]\d)", text):
        found.setdefault(rf_key(rf_id), Mention(rf_id, None))
    ordered = sorted(found.values(), key=lambda file: (file.path not in touched, not file.path, rf_key(file.rf_id)))
    return ordered[:MENTION_LIMIT]


def _timestamp(file: Mention) -> str:
    return (file.path or "").rpartition("/")[2].partition(file.rf_id)[2]


def evaluate_mention(
    mention: Mention, content: bytes | Unreadable | None, config: Config, history: Sequence[Record], now: datetime
) -> Record | Failure:
    """The hand-off is made from the file. An input that `history` already holds gives that record again."""
    if mention.path is None or content is None:
        name = f"bdd_validation_{mention.rf_id}_TIMESTAMP.md"
        return Failure("The requirement file was not found", f"The repository has no {name}.")
    if isinstance(content, Unreadable):
        return Failure("The requirement file cannot be read", f"{mention.path}: {content.reason}.")
    try:
        text = decode(content, "The requirement file")
        handoff = handoff_for(mention.rf_id, read_document(text).user_story, mention.path)
        record = evaluate(handoff, text, config, history, now)
    except InvalidInput as error:
        return error.failure
    return next((earlier for earlier in history if earlier.input_digest == record.input_digest), record)


def inherit_impact(config: Config, records: Sequence[Record], changed: Collection[str]) -> Config:
    """Each requirement becomes a priority over its code.

    That is the code of the priorities that it touches, and changed files outside every priority whose name or folder
    it mentions.
    """
    priorities = config.context.business_priorities
    unclaimed = [path for path in changed if not any(matches(priority.paths, path) for priority in priorities)]
    inherited = []
    for record in records:
        touched = [priority for priority in priorities if priority.name in record.priorities]
        keywords = tuple(keyword for priority in touched for keyword in priority.keywords)
        # With no priority, its impact is only a default, which must not replace what the code says.
        words = content_words(record).union(*map(stems, keywords)) - _LAYOUT_WORDS if touched else set()
        own = [
            path for path in unclaimed if words.intersection(stems(" ".join(path.rpartition(".")[0].split("/")[-2:])))
        ]
        paths = (*(glob for priority in touched for glob in priority.paths), *map(_literal_glob, own))
        if paths or keywords:
            inherited.append(BusinessPriority(name=record.rf_id, impact=record.impact, paths=paths, keywords=keywords))
    context = replace(config.context, business_priorities=(*inherited, *priorities))
    return replace(config, context=context)


def _literal_glob(path: str) -> str:
    return "/" + re.sub(r"([\\\[\]*? ])", r"\\\1", path)
