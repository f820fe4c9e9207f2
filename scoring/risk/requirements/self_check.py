"""The last stage: an evaluation that does not hold together is not handed off."""

import re

from scoring.config.risk_standard import RiskStandard
from scoring.risk.calculator import BAND_STARTS, probability_of_failure, raw_score, severity_of
from scoring.risk.requirements.document import Document
from scoring.risk.requirements.record import Record


def faults(record: Record, document: Document, standard: RiskStandard) -> list[str]:
    fields = {**record.risk_metadata(), **record.justification.model_dump()}
    found = [f"{name} is empty." for name, value in fields.items() if not value]
    floors = [
        BAND_STARTS[flag.level]
        for flag in standard.flags
        if standard.cite(flag) in record.justification.standard_reference
    ]
    if record.raw_score != (expected := max([raw_score(record.impact, record.complexity), *floors])):
        found.append(f"raw_score is {record.raw_score}, and its inputs give {expected}.")
    if record.severity_level != severity_of(record.raw_score):
        found.append(f"{record.raw_score} is not in the band {record.severity_level}.")
    if record.probability_of_failure != probability_of_failure(record.complexity):
        found.append(f"{record.probability_of_failure} does not name complexity {record.complexity}.")
    known = standard.citations()
    found += [
        f"The standard has no {cited}." for cited in record.justification.standard_reference if cited not in known
    ]
    for quote in record.evidence:
        # A step may be wrapped over several lines, and a title may be gathered from a table's cells.
        below = " ".join(line.text for line in document.lines if line.number >= quote.line).replace("\\", "")
        if not all(word in below for word in re.findall(r"\w+", quote.text)):
            found.append(f"Line {quote.line} does not hold {quote.text!r}.")
    return found
