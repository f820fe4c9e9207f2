"""Comparing an evaluation with earlier ones."""

from collections.abc import Sequence

from scoring.common.words import stems
from scoring.report.scores import Severity
from scoring.risk.requirements.inputs import rf_key
from scoring.risk.requirements.record import Record

SIMILAR_WORDING = 0.4  # the share of their words that two requirements have in common
NOTE_LIMIT = 3
_FILLER = frozenset(
    stems(
        "a an the as i want to so that of in on for with and or is are be it my their they can not no by at from user"
    )
)


def history_notes(record: Record, history: Sequence[Record]) -> list[str]:
    """Deviations from similar requirements, then areas that keep scoring high."""
    latest = {rf_key(earlier.rf_id): earlier for earlier in sorted(history, key=lambda each: each.evaluated_at)}
    recent_first = sorted(latest.values(), key=lambda each: each.evaluated_at, reverse=True)
    similar = [(earlier, why) for earlier in recent_first if (why := _likeness(record, earlier))]
    similar.sort(key=lambda pair: rf_key(pair[0].rf_id) != rf_key(record.rf_id))
    deviating = [(earlier, why) for earlier, why in similar if earlier.severity_level != record.severity_level]
    notes = [_deviation(record, earlier, why) for earlier, why in deviating[:NOTE_LIMIT]]
    if len(deviating) > NOTE_LIMIT:
        notes.append(f"Similar requirements with another level, besides these: {len(deviating) - NOTE_LIMIT}.")
    if not similar:
        notes.append("History: no similar requirement was evaluated before.")
    elif not deviating:
        notes.append(f"History: the level agrees with {_names([earlier for earlier, _ in similar])}.")
    return notes + _patterns(list({**latest, rf_key(record.rf_id): record}.values()), record)


def content_words(record: Record) -> set[str]:
    return {word for text in (record.user_story, *record.criteria) for word in stems(text) if word.isalpha()} - _FILLER


def _likeness(record: Record, earlier: Record) -> str | None:
    if rf_key(earlier.rf_id) == rf_key(record.rf_id):
        return "the same requirement"
    if shared := [area for area in _areas(record) if area in _areas(earlier)]:
        return f"also touches {shared[0]}"
    ours, theirs = content_words(record), content_words(earlier)
    if ours and (share := len(ours & theirs) / len(ours | theirs)) >= SIMILAR_WORDING:
        return f"{share:.0%} of the wording is shared"
    return None


def _areas(record: Record) -> list[str]:
    return list(dict.fromkeys((*record.priorities, *record.unstable, *record.red_flags)))


def _deviation(record: Record, earlier: Record, why: str) -> str:
    def listed(names: Sequence[str]) -> str:
        return ", ".join(names) or "none"

    def impact(of: Record) -> str:
        return f"{of.impact} (priorities: {listed(of.priorities)})"

    def complexity(of: Record) -> str:
        return f"{of.complexity} (stack: {listed(of.stack)}; unstable: {listed(of.unstable)})"

    causes = []
    if record.impact != earlier.impact:
        causes.append(f"impact is {impact(record)} and was {impact(earlier)}")
    if record.complexity != earlier.complexity:
        causes.append(f"complexity is {complexity(record)} and was {complexity(earlier)}")
    if record.red_flags != earlier.red_flags:
        causes.append(f"red flags are {listed(record.red_flags)} and were {listed(earlier.red_flags)}")
    if record.standard != earlier.standard:
        causes.append(f"the standard is {record.standard} and was {earlier.standard}")
    return (
        f"Deviation from {earlier.rf_id} ({why}), which was {earlier.severity_level} at {earlier.raw_score} on "
        f"{earlier.evaluated_at:%Y-%m-%d}: this one is {record.severity_level} because "
        f"{', and '.join(causes) or 'the floor of a red flag has changed'}."
    )


def _patterns(records: Sequence[Record], record: Record) -> list[str]:
    notes = []
    reported = set()
    for area in _areas(record):
        within = [each for each in records if area in _areas(each)]
        high = [each for each in within if each.severity_level in (Severity.HIGH, Severity.CRITICAL)]
        if len(high) > 1 and (names := _names(high)) not in reported:
            reported.add(names)
            notes.append(
                f"Pattern: repeated high risk in {area}, where {len(high)} of {len(within)} requirements "
                f"are High or Critical ({names})."
            )
    return notes


def _names(records: Sequence[Record]) -> str:
    names = sorted((record.rf_id for record in records), key=rf_key)
    return ", ".join(names[:10]) + (f" and {len(names) - 10} more" if len(names) > 10 else "")
